"""Find figures and dates in a language other than English. Babel knows its separators, months, scales and units."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache

from babel import Locale
from babel.dates import get_month_names
from babel.numbers import format_compact_decimal, get_currency_name, get_decimal_symbol, get_group_symbol
from babel.units import format_unit
from text_to_num import alpha2digit

from paraphrase.text.language import UNKNOWN
from paraphrase.text.values import dates, numerals
from paraphrase.text.values.numerals import LETTER, MINUS, POWER, any_of
from paraphrase.text.values.quantities import as_one
from paraphrase.text.values.units import CURRENCY_SIGNS, NAMES, UNREAD, Table, Unit, unit_at
from paraphrase.text.values.value import Literal, Moment, Quantity, Reading, Value

BUDDHIST_ERA = 543  # years by which a Thai date is ahead

# As the Unicode CLDR names them. Pounds, ounces and tons are left out, since their size depends on the country.
_UNITS = """duration-second duration-minute duration-hour duration-day duration-week duration-month duration-year
    length-millimeter length-centimeter length-meter length-kilometer length-mile length-foot length-inch
    mass-microgram mass-milligram mass-gram mass-kilogram mass-tonne volume-milliliter volume-liter concentr-percent"""
_SHARED = {*CURRENCY_SIGNS.split(), "euro", "euros", "dollar", "dollars", "min"}
_PLURAL_FORMS = (1, 2, 5, 1.5)
_ENDINGS = ("", "n", "en", "s")  # of cases that the CLDR's patterns lack, as in "14 Tagen"
_DIFFERS_BY_COUNTRY = ("es", UNKNOWN)  # Spain writes 1,5 and Mexico 1.5
_BEFORE_A_UNIT = re.compile(r"(?<!\d)\s(?:de\s|d['’])|[\s-]")  # "2 millions d'euros"
_ORDINAL_ENDING = r"(?:er|re|e|ème|º|ª|te[nr]?|st|nd|rd|th)"


@cache
def reader(language: str) -> "Reader":
    return Reader(language)


class Reader:
    def __init__(self, language: str) -> None:
        self._language = language
        self._locale = Locale.parse("en" if language == UNKNOWN else language)
        self._months = self._month_names()
        self._scales = self._scale_words()
        self._units = self._unit_names()
        month, year = rf"(?P<month>{any_of(self._months)})(?!{LETTER})\.?", r"(?P<year>(?:1\d|2[01])\d\d)(?!\d)"
        day, of = r"(?P<day>[0-2]?\d|3[01])(?!\d)", r"\s(?:del?\s)?"
        self._date_forms = dates.forms(
            (rf"{year}\s?[年년](?:\s?(?P<month>\d\d?)\s?[月월](?:\s?{day}\s?[日일号])?)?", self._date),
            (rf"(?P<month>\d\d?)\s?[月월](?:\s?{day}\s?[日일号])?", self._date),
            (rf"{day}(?:\.|er|º)?{of}{month}(?:,?{of}{year})?", self._date),
            (rf"{month},?{of}{year}", self._date),
            (r"พ\.ศ\.\s?(?P<year>2[45]\d\d)", lambda found: [Moment(int(found["year"]) - BUDDHIST_ERA)]),
            (r"(?P<half>午[前後])?(?P<hour>[01]?\d|2[0-4])時(?!間)(?:(?P<minutes>[0-5]?\d)分|(?P<thirty>半))?", _time),
        )
        # Chinese and Japanese put no space before a unit, so `unit_at` cannot see where it ends.
        unspaced = [name for name in self._units if name.isalpha() and not re.search(LETTER, name)]
        self._figure = re.compile(
            rf"(?<!{LETTER})(?<![\d_])(?<!\d[.,:/])(?!(?<=[a-z]-)\d)(?P<minus>{MINUS}|マイナス|氷点下|零下)?"
            rf"(?:(?P<sign>{any_of(CURRENCY_SIGNS.split())})\s?)?"
            r"(?P<numeral>[1-9]\d{0,2}(?:[\s'’.,]\d{3}){1,4}(?:[.,]\d{1,9})?|(?:0|[1-9]\d{0,11})(?:[.,]\d{1,9})?)"
            rf"(?![.,:/]?\d)(?:{POWER})?(?:\s?(?P<scale>{any_of(self._scales)})(?!{LETTER})|{_ORDINAL_ENDING}\b)?"
            rf"(?:\s?(?P<unspaced>{any_of(unspaced or ['%'])})(?P<half>半(?!{LETTER}|[年月日分]))?)?",
            re.IGNORECASE,
        )

    def dates(self, text: str) -> Iterator[Value]:
        return dates.read_forms(text, [*dates.IN_FIGURES, *self._date_forms, *dates.CLOCK])

    def quantities(self, text: str) -> list[Value]:
        found: list[Value] = []
        end = 0
        for match in self._figure.finditer(text):
            if match.start() < end:
                continue
            units, end = self._unit(match)
            runs_on = text[end - 1].isdigit() and re.match(LETTER, text[end : end + 1])
            if not runs_on and (readings := tuple(self._readings(match, units))):
                found.append(Value(text[match.start() : end], match.start(), end, readings))
                if len(found) > 1 and (total := _run_together(found[-2], found[-1], text)):
                    found[-2:] = [total]
        return found

    def spelt_out(self, text: str) -> set[Fraction]:
        """The numbers that the text writes in words, in the languages that text2num reads."""
        with suppress(ValueError):
            figures = alpha2digit(re.sub(r"\d", " ", text), self._language, threshold=0)
            return {Fraction(number) for number in re.findall(r"\d{1,12}", figures)}
        return set()

    def _unit(self, match: re.Match[str]) -> tuple[tuple[Unit, ...], int]:
        if written := match["sign"] or match["unspaced"]:
            return NAMES.get(written.lower()) or self._units[written], match.end()
        gap = _BEFORE_A_UNIT.match(match.string, match.end())
        units, end = unit_at(match.string, gap.end() if gap else match.end(), self._units)
        is_year = _is_year(match) and units == NAMES["year"]  # "2005 года"
        return (units, end) if units and not is_year else ((), match.end())

    def _readings(self, match: re.Match[str], units: tuple[Unit, ...]) -> Iterator[Reading]:
        numeral, is_bare = match["numeral"], match[0] == match["numeral"] and not units
        if is_bare and _is_year(match):
            yield from (Moment(year=int(numeral)), Literal("digits", numeral))
            return
        if is_bare and re.fullmatch(r"\d+\.\d\d?", numeral) and get_decimal_symbol(self._locale) == ",":
            yield Literal("number", numeral)  # where the decimal sign is a comma, 3.10 is a version
        scale = self._scales.get(" ".join((match["scale"] or "").lower().split()), 1)
        for decimal in self._decimals(numeral):
            amount, step = numerals.raised(*numerals.of_decimal(decimal), match)
            amount += Fraction(1, 2) if match["half"] else 0
            amount *= -scale if match["minus"] else scale
            yield from (Quantity(amount, step * scale, unit) for unit in units or [UNREAD])
        if is_bare and re.fullmatch(r"\d+\.\d\d?", numeral):
            yield Literal("number", numeral)

    def _decimals(self, numeral: str) -> list[str]:
        """Each way to read it, with a decimal point and no grouping. Only a form such as 1.500 needs the language."""
        parts = re.split(r"[\s'’.,]", numeral)
        signs = re.findall(r"[\s'’.,]", numeral)
        grouped, decimal = "".join(parts), f"{''.join(parts[:-1])}.{parts[-1]}"
        if not signs or signs[-1] not in ".," or (signs.count(signs[-1]) > 1 and len(parts[-1]) == 3):
            return [grouped]
        if len(signs) > 1 or not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", numeral):
            return [decimal]
        if self._language not in _DIFFERS_BY_COUNTRY:
            if signs[0] == get_decimal_symbol(self._locale):
                return [decimal]
            if signs[0] == get_group_symbol(self._locale):
                return [grouped]
        return [grouped, decimal]

    def _date(self, found: dict[str, str]) -> list[Moment]:
        year, day = (int(found[field]) if field in found else None for field in ("year", "day"))
        month = " ".join(found.get("month", "").lower().split())
        return [Moment(year, int(month) if month.isdigit() else self._months.get(month), day)]

    def _month_names(self) -> dict[str, int]:
        return {
            name.lower().rstrip("."): number
            for width in ("wide", "abbreviated")
            for context in ("format", "stand-alone")
            for number, name in get_month_names(width, context, self._locale).items()
        }

    def _scale_words(self) -> dict[str, int]:
        """Such as "Millionen", "Mrd." and "万". A lone Latin letter is left out, since it may be a unit."""
        found = {}
        for power in range(3, 13):
            for number in (1, 2, 5):
                for length in ("long", "short"):
                    written = format_compact_decimal(number * 10**power, format_type=length, locale=self._locale)
                    word = re.fullmatch(rf"{number}\s?(\D+)", " ".join(written.lower().split()))
                    if word and not re.fullmatch("[a-z]", word[1]):
                        found[word[1]] = found[word[1].rstrip(".")] = 10**power
        return found or {"million": 10**6}

    def _unit_names(self) -> Table:
        """Also the signs and the currencies that every language shares with English."""
        found = {name: units for name, units in NAMES.items() if not name[0].isalpha() or name in _SHARED}
        found |= {"k€": (Unit("EUR", Fraction(10**3)),), "m€": (Unit("EUR", Fraction(10**6)),)}
        for unit in _UNITS.split():
            for number in _PLURAL_FORMS:
                for length in ("long", "short"):
                    written = format_unit(number, unit, length, locale=self._locale)
                    name = " ".join(re.sub(r"\d[.,٫]?", "", written).lower().split()).rstrip(".")
                    if name and (length == "long" or not name.isascii()):
                        endings = _ENDINGS if len(name) > 2 else ("",)
                        found |= {name + ending: NAMES[unit.partition("-")[2]] for ending in endings}
        for currency in ("EUR", "USD", "GBP", "JPY", "CNY", "INR", "CHF"):
            for number in _PLURAL_FORMS:
                name = get_currency_name(currency, number, self._locale).lower().replace("-", " ")
                found.setdefault(name, NAMES[currency.lower()])
        return found


def _time(found: dict[str, str]) -> list[Moment]:
    half = {"午前": "am", "午後": "pm"}.get(found.get("half", ""), "")
    return dates.time_of_day(found | {"half": half} | ({"minutes": "30"} if "thirty" in found else {}))


def _run_together(large: Value, small: Value, text: str) -> Value | None:
    """Two figures as one, where they are like "1万5000円" or "12€50". Failing that, as in English."""
    first, second, whole = large.likeliest, small.likeliest, text[large.start : small.end]
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        return None
    if re.fullmatch(r"\d+€\d\d", whole):
        total = Quantity(first.amount + second.amount / 100, Fraction(1, 100), NAMES["€"][0])
    elif large.end == small.start and first.unit == UNREAD and 0 < second.amount < first.step:
        total = second._replace(amount=first.amount + second.amount)
    else:
        return as_one(large, small, text)
    return Value(whole, large.start, small.end, (total,))


def _is_year(match: re.Match[str]) -> bool:
    return bool(re.fullmatch(r"1\d{3}|20\d\d", match[0]))
