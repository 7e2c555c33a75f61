"""The spellings of units and currencies, and their exact sizes. A name is read in any case, and a symbol in its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from paraphrase.text.values.numerals import LETTER


class Unit(NamedTuple):
    """An amount in this unit is `amount * size + zero` in the base unit of its dimension."""

    dimension: str
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)


COUNT, ORDINAL, SHARE = Unit("count"), Unit("ordinal"), Unit("percent")
UNREAD = Unit("unread")  # a word of another language, which may be any unit or none
CELSIUS = Unit("temperature")
FAHRENHEIT = Unit("temperature", Fraction(5, 9), Fraction(-160, 9))
FOOT, INCH = Unit("length", Fraction("0.3048")), Unit("length", Fraction("0.0254"))

LONGEST_SPELLING = 5  # words and signs

_OFTEN_NO_UNIT = {"b", "B", "F", "H", "J", "VA", "eV", "bps"}  # unless they have a prefix
_PREFIXES = {"n": ("nano", -9), "µ": ("micro", -6), "m": ("milli", -3), "c": ("centi", -2), "d": ("deci", -1)}
_PREFIXES |= {"p": ("pico", -12), "": ("", 0), "k": ("kilo", 3), "M": ("mega", 6), "G": ("giga", 9), "T": ("tera", 12)}

# In both tables a name may take an "s", and "_" stands for a space.
_METRIC = (  # dimension, size, symbols, names, prefixes
    ("length", "1", "m", "metre meter", "nµmck"),
    ("mass", "1", "g", "gram gramme", "nµmk"),
    ("time", "1", "s", "second", "nµm"),
    ("volume", "0.001", "l L", "litre liter", "µmcd"),
    ("power", "1", "W", "watt", "µmkMGT"),
    ("energy", "1", "J", "joule", "mkMG"),
    ("energy", "3600", "Wh", "watt_hour", "mkMGT"),
    ("voltage", "1", "V", "volt", "µmkM"),
    ("current", "1", "A", "amp ampere", "µmk"),
    ("charge", "1", "Ah", "amp_hour", "m"),
    ("resistance", "1", "Ω", "ohm", "mkM"),
    ("capacitance", "1", "F", "farad", "pnµm"),
    ("inductance", "1", "H", "henry", "nµm"),
    ("apparent power", "1", "VA", "", "kM"),
    ("force", "1", "N", "newton", "mkM"),
    ("energy", "1.602176634e-19", "eV", "electronvolt", "mkMGT"),
    ("equivalent dose", "1", "Sv", "sievert", "µm"),
    ("absorbed dose", "1", "Gy", "", "mc"),
    ("equivalents", "1", "Eq", "", "m"),
    ("frequency", "1", "Hz", "hertz", "mkMGT"),
    ("pressure", "1", "Pa", "pascal", "mkMG"),
    ("amount", "1", "mol", "mole", "nµm"),
    ("data", "1", "b bit", "bit", "kMGT"),
    ("data", "8", "B", "byte", "kMGT"),
    ("data/time", "1", "bps", "", "kMGT"),
    ("data/time", "8", "Bps", "", "kMGT"),
)
_OTHERS = {  # for each dimension, the names of each size. A name that stands twice has two readings.
    "length": {"0.0254": "inch inches", "0.3048": "ft foot feet", "0.9144": "yd yard", "1609.344": "mi mile"},
    "time": {
        "1": "sec",
        "60": "min minute",
        "3600": "hr hour",
        "86400": "day calendar_day",
        "604800": "wk week",
        "1209600": "fortnight",
        "2629800": "month calendar_month",
        "31557600": "yr year",
        "315576000": "decade",
        "3155760000": "century centuries",
    },
    "working time": {"1": "business_day working_day workday work_day"},
    "mass": {
        "0.000001": "mcg",
        "1000": "kgs kilo",
        "1000000": "ton tonne metric_ton",
        "907184.74": "ton short_ton",
        "1016046.9088": "ton long_ton",
        "28.349523125": "oz ounce",
        "453.59237": "lb pound",
        "6350.29318": "stone",
    },
    "volume": {
        "0.000001": "cc",
        "0.00000492892159375": "tsp teaspoon",
        "0.00001478676478125": "tbsp tablespoon",
        "0.0000295735295625": "oz ounce fl_oz fluid_ounce",
        "0.0002365882365": "cup",
        "0.000473176473": "pint us_pint",
        "0.00056826125": "pint imperial_pint",
        "0.000946352946": "quart",
        "0.003785411784": "gal gallon us_gallon",
        "0.00454609": "gal gallon imperial_gallon",
    },
    "area": {"4046.8564224": "acre", "10000": "ha hectare"},
    "length/time": {"0.44704": "mph", "5/18": "kph kmh", "463/900": "kn knot"},
    "energy": {"4184": "kcal kilocalorie calorie"},  # as on food
    "pressure": {"6894.757293168": "psi", "100000": "bar", "100": "mbar millibar hpa"},
    "international unit": {"1": "iu"},
    "torque": {"1": "n·m n_m newton_metre newton_meter", "1.3558179483": "ft_lb lb_ft foot_pound"},
    "decibel": {"1": "db decibel"},
    "decibel-milliwatt": {"1": "dbm"},
    "angle": {"1": "degree °"},
    "percent": {"1": "% ％ percent per_cent pct", "0.1": "‰"},
    "percentage point": {"1": "percentage_point", "0.01": "bp basis_point"},
    "USD": {"1": "$ dollar buck us$ usd us_dollar u.s._dollar", "0.01": "¢ cent"},
    "CAD": {"1": "$ dollar c$ ca$ cad canadian_dollar", "0.01": "¢ cent"},
    "AUD": {"1": "$ dollar a$ au$ aud australian_dollar", "0.01": "¢ cent"},
    "GBP": {"1": "£ gbp pound quid pound_sterling pounds_sterling british_pound", "0.01": "p pence penny"},
    "EUR": {"1": "€ eur euro", "0.01": "cent euro_cent"},
    "JPY": {"1": "¥ jpy yen"},
    "CNY": {"1": "¥ cny rmb yuan"},
    "INR": {"1": "₹ inr rs rupee"},
    "CHF": {"1": "chf franc swiss_franc"},
}
_TEMPERATURES = {
    CELSIUS: "°c ℃ celsius centigrade degree_c degree_celsius degree_centigrade degree °",
    FAHRENHEIT: "°f ℉ fahrenheit degree_f degree_fahrenheit degree °",
}
CURRENCY_SIGNS = "$ us$ c$ ca$ a$ au$ £ € ¥ ₹ usd cad aud gbp eur jpy cny rmb inr rs chf"

Table = dict[str, tuple[Unit, ...]]


def _names() -> Iterator[tuple[str, Unit]]:
    for dimension, sizes in _OTHERS.items():
        for size, names in sizes.items():
            yield from ((name, Unit(dimension, Fraction(size))) for name in names.split())
    for unit, names in _TEMPERATURES.items():
        for name in names.split():
            yield from ((form, unit) for form in (name, name.replace("degree_", "degrees_")))
    for dimension, size, _, names, prefixes in _METRIC:
        for prefix, name in product(["", *prefixes], names.split()):
            yield from ((_PREFIXES[prefix][0] + name, unit) for unit in _prefixed(dimension, size, prefix))


def _symbols() -> Iterator[tuple[str, Unit]]:
    for dimension, size, symbols, _, prefixes in _METRIC:
        for prefix, symbol in product(["", *prefixes], symbols.split()):
            if prefix + symbol not in _OFTEN_NO_UNIT:
                yield from ((prefix + symbol, unit) for unit in _prefixed(dimension, size, prefix))
    yield from (("KB", unit) for unit in _prefixed("data", "8", "k"))
    yield from ((f"{prefix}iB", Unit("data", Fraction(8 * 1024**n))) for n, prefix in enumerate("KMGT", 1))
    yield from ((f"{prefix}M", unit) for prefix in "nµm" for unit in _prefixed("molarity", "1", prefix))
    for dimension, size, symbols, _, prefixes in _METRIC:  # "ug", for want of a µ key
        for symbol in symbols.split() if "µ" in prefixes and dimension != "time" else ():
            yield f"u{symbol}", _prefixed(dimension, size, "µ")[0]
    yield "Nm", Unit("torque")
    yield "h", Unit("time", Fraction(3600))


def _prefixed(dimension: str, size: str, prefix: str) -> list[Unit]:
    """A gigabyte may be 1,000 megabytes or 1,024."""
    power = _PREFIXES[prefix][1]
    factors = [Fraction(10) ** power]
    if (dimension, size) == ("data", "8") and power:
        factors.append(Fraction(1024 ** (power // 3)))
    return [Unit(dimension, Fraction(size) * factor) for factor in factors]


def _table(entries: list[tuple[str, Unit]]) -> Table:
    """Each spelling with all the units that it can mean, and the squares and cubes of the lengths."""
    found: defaultdict[str, list[Unit]] = defaultdict(list)
    for spelling, unit in entries:
        forms = [(spelling, unit)]
        if unit.dimension == "length":
            area, volume = Unit("area", unit.size**2), Unit("volume", unit.size**3)
            forms += [(form.format(spelling), area) for form in ("square_{}", "sq_{}", "{}²", "{}2")]
            forms += [(form.format(spelling), volume) for form in ("cubic_{}", "{}³", "{}3")]
        for form, meaning in forms:
            if meaning not in found[form := form.replace("_", " ")]:
                found[form].append(meaning)
    return {spelling: tuple(meanings) for spelling, meanings in found.items()}


NAMES = _table([(name + ending, unit) for name, unit in _names() for ending in ("", "s") if name + ending != "ps"])
SYMBOLS = _table(list(_symbols()))
# "5 KG" has one reading, and "5 mw" two. A single letter in the wrong case is no unit, as in "5G".
_IN_ANY_CASE = _table([(symbol.lower(), unit) for symbol, unit in _symbols()])
_IN_ANY_CASE = {symbol: units for symbol, units in _IN_ANY_CASE.items() if len(symbol) > 1 or symbol in "vw"}
# These are as often a slip for the small unit as they are the large one.
SYMBOLS |= {
    slip: (*SYMBOLS[small], SYMBOLS[small][0]._replace(size=SYMBOLS[small][0].size * 10**9))
    for slip, small in {"Mg": "mg", "ML": "mL", "Ml": "ml", "Mm": "mm", "Ms": "ms", "MA": "mA"}.items()
}
CASED_SYMBOLS = {
    lower
    for symbol in SYMBOLS
    if len(symbol) > 1 and set(_IN_ANY_CASE[lower := symbol.lower()]) != set(SYMBOLS[symbol])
} | {"μm", "t"}  # with a Greek mu; a teaspoon or a tablespoon

_TOKEN = re.compile(rf"(?:{LETTER})+[23]?|\S")
_PER = re.compile(r"/|\sper\s|\san?\s")
_LOOKALIKES = str.maketrans("μ\N{OHM SIGN}º˚-", "µΩ°° ")


def unit_at(text: str, start: int, names: Table = NAMES) -> tuple[tuple[Unit, ...], int]:
    """What the unit that begins here can mean, and where it ends. A rate such as "mg/kg" or "km per hour" is one."""
    units, end = _longest_spelling(text, start, names)
    if units and (per := _PER.match(text, end)):
        below, rate_end = _longest_spelling(text, per.end(), names)
        if rates := tuple(_rate(*both) for both in product(units, below) if _is_rate(*both, per[0])):
            return rates, rate_end
    return units, end


def _longest_spelling(text: str, start: int, names: Table) -> tuple[tuple[Unit, ...], int]:
    for token in reversed(list(islice(_TOKEN.finditer(text, start), LONGEST_SPELLING))):
        end = token.end()
        spelling = re.sub(r"\s", " ", text[start:end].translate(_LOOKALIKES)).replace("° ", "°")
        units = SYMBOLS.get(spelling) or names.get(spelling.lower()) or _IN_ANY_CASE.get(spelling.lower())
        if units and not _runs_on(spelling, text[start - 1 : start], text[end : end + 2]):
            return units, end
    return (), start


def _runs_on(spelling: str, before: str, after: str) -> bool:
    """Whether it belongs to what follows, as in "2 $5 notes", "5 p.m.", "3 T-shirts" or "5 v 3"."""
    if spelling[-1] in "$£€":
        return after.lstrip()[:1].isdigit()
    is_lone_letter = len(spelling) == 1 and spelling.isalpha() and before.isspace()
    return after[:1].isdigit() or (is_lone_letter and (spelling in "vwP" or bool(re.match(r"[.'’-]\w", after))))


def _is_rate(above: Unit, below: Unit, link: str) -> bool:
    """Not "5 mg a day", which another text will call "5 mg daily"."""
    if below.dimension == "time":
        return above.dimension in ("length", "data") and below.size <= 3600
    return link in ("/", " per ") and {above.dimension, below.dimension} <= {"mass", "volume", "amount", "area"}


def _rate(above: Unit, below: Unit) -> Unit:
    return Unit(f"{above.dimension}/{below.dimension}", above.size / below.size)


def as_change(unit: Unit) -> Unit:
    """A rise of 2 °C is a rise of 3.6 °F, though 2 °C is 35.6 °F."""
    return Unit("temperature change", unit.size) if unit.dimension == "temperature" else unit
