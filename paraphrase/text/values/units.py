"""The spellings of units and currencies, and their conversion.

pint converts, but does not choose the spellings: to it "a", "in", "are" and "point" are all units.
"""

from functools import cache
from typing import Any

COUNT, ORDINAL, SHARE, BUSINESS_DAY = "", "ordinal", "percent", "business_day"


def _spellings(table: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """Each spelling with all the units that it can mean. "(s)" is an optional plural, and "_" a space."""
    found: dict[str, tuple[str, ...]] = {}
    for unit, spellings in table.items():
        for spelling in spellings.split():
            for form in {spelling.replace("(s)", ending).replace("_", " ") for ending in ("", "s")}:
                found[form] = (*found.get(form, ()), unit)
    return found


_LENGTHS = {
    "nanometer": "nm nanometre(s) nanometer(s)",
    "millimeter": "mm millimetre(s) millimeter(s)",
    "centimeter": "cm centimetre(s) centimeter(s)",
    "meter": "m metre(s) meter(s)",
    "kilometer": "km(s) kilometre(s) kilometer(s)",
    "inch": "inch inches",
    "foot": "ft foot feet",
    "yard": "yd(s) yard(s)",
    "mile": "mi mile(s)",
}
_TIMES = {
    "millisecond": "ms millisecond(s)",
    "second": "s sec(s) second(s)",
    "minute": "min(s) minute(s)",
    "hour": "h hr(s) hour(s)",
    "day": "day(s) calendar_day(s)",
    "week": "wk(s) week(s)",
    "fortnight": "fortnight(s)",
    "month": "month(s) calendar_month(s)",
    "year": "yr(s) year(s)",
    "decayear": "decade(s)",  # pint's decade is a factor of ten
    "century": "century centuries",
}
_OTHERS = {
    "microgram": "µg μg mcg microgram(s)",
    "milligram": "mg milligram(s)",
    "gram": "g gram(s) gramme(s)",
    "kilogram": "kg(s) kilo(s) kilogram(s) kilogramme(s)",
    "metric_ton": "tonne(s) ton(s) metric_ton(s)",
    "short_ton": "ton(s)",
    "ounce": "oz ounce(s)",
    "pound": "lb(s) pound(s)",
    "stone": "stone",
    "milliliter": "ml cc millilitre(s) milliliter(s)",
    "centiliter": "cl centilitre(s) centiliter(s)",
    "liter": "l litre(s) liter(s)",
    "teaspoon": "tsp teaspoon(s)",
    "tablespoon": "tbsp tablespoon(s)",
    "fluid_ounce": "fl_oz fluid_ounce(s) oz ounce(s)",
    "cup": "cup(s)",
    "pint": "pint(s)",
    "imperial_pint": "pint(s)",
    "quart": "quart(s)",
    "gallon": "gal gallon(s)",
    "imperial_gallon": "gal gallon(s)",
    "acre": "acre(s)",
    "hectare": "ha hectare(s)",
    "mile/hour": "mph mile(s)_per_hour mile(s)_an_hour",
    "kilometer/hour": "km/h kph kmh km_per_hour km_an_hour kilometre(s)_per_hour kilometer(s)_per_hour "
    "kilometre(s)_an_hour kilometer(s)_an_hour",
    "meter/second": "m/s metre(s)_per_second meter(s)_per_second",
    "knot": "knot(s)",
    "degC": "°c ºc ℃ c celsius centigrade degree(s)_c degree(s)_celsius degree(s)_centigrade degree(s) °",
    "degF": "°f ºf ℉ f fahrenheit degree(s)_f degree(s)_fahrenheit degree(s) °",
    "kilobyte": "kb kilobyte(s)",
    "megabyte": "mb megabyte(s)",
    "gigabyte": "gb gigabyte(s)",
    "terabyte": "tb terabyte(s)",
    "megabit/second": "mbps mbit/s megabit(s)_per_second",
    "gigabit/second": "gbps gbit/s gigabit(s)_per_second",
    "watt": "w watt(s)",
    "kilowatt": "kw kilowatt(s)",
    "megawatt": "mw megawatt(s)",
    "gigawatt": "gw gigawatt(s)",
    "watt_hour": "wh watt_hour(s)",
    "kilowatt_hour": "kwh kilowatt_hour(s)",
    "megawatt_hour": "mwh megawatt_hour(s)",
    "kilocalorie": "kcal kilocalorie(s) calorie(s)",
    "kilojoule": "kj kilojoule(s)",
    "volt": "v volt(s)",
    "ampere": "amp(s) ampere(s)",
    "milliampere": "ma milliamp(s)",
    "kilovolt": "kv kilovolt(s)",
    "milliampere_hour": "mah",
    "hertz": "hz hertz",
    "kilohertz": "khz kilohertz",
    "megahertz": "mhz megahertz",
    "gigahertz": "ghz gigahertz",
    "psi": "psi",
    "bar": "bar",
    "kilopascal": "kpa kilopascal(s)",
}
_AREAS_AND_VOLUMES = {
    f"{unit}**{power}": " ".join(form.format(spelling) for spelling in spellings.split() for form in forms)
    for unit, spellings in _LENGTHS.items()
    for power, forms in ((2, ("square_{}", "sq_{}", "{}²", "{}2")), (3, ("cubic_{}", "{}³", "{}3")))
}
_MEASURES = _LENGTHS | _TIMES | _OTHERS | _AREAS_AND_VOLUMES
_CURRENCIES = {
    "USD": "$ dollar(s) buck(s) us$ usd us_dollar(s) u.s._dollar(s)",
    "CAD": "$ dollar(s) c$ ca$ cad canadian_dollar(s)",
    "AUD": "$ dollar(s) a$ au$ aud australian_dollar(s)",
    "GBP": "£ gbp pound(s) quid pound(s)_sterling british_pound(s)",
    "EUR": "€ eur euro(s)",
    "JPY": "¥ jpy yen",
    "CNY": "¥ cny rmb yuan",
    "INR": "₹ inr rs rupee(s)",
    "CHF": "chf franc(s) swiss_franc(s)",
}
_UNCONVERTED = {
    SHARE: "% percent per_cent pct",
    "percentage_point": "percentage_point(s)",
    BUSINESS_DAY: "business_day(s) working_day(s) workday(s) work_day(s)",
}

UNITS = _spellings(_MEASURES | _CURRENCIES | _UNCONVERTED)
CURRENCY_SIGNS = [sign for sign in _spellings(_CURRENCIES) if len(sign) <= 3 and sign != "yen"]  # before a figure
HUNDREDTHS = _spellings(
    {
        "USD": "¢ cent(s)",
        "EUR": "cent(s) euro_cent(s)",
        "GBP": "p pence penny",
        "percentage_point": "bp(s) basis_point(s)",
    }
)


def is_time(unit: str) -> bool:
    return unit in _TIMES


def are_rivals(unit: str, other: str) -> bool:
    """Whether one figure in these two units, which have no rate between them, is two values for one thing."""
    return {unit, other} <= _CURRENCIES.keys() or {unit, other} == {"day", BUSINESS_DAY}


@cache
def conversion(unit: str, to: str) -> tuple[float, float] | None:
    """The factor and the offset that turn one unit into another; None if they measure different things."""
    if unit == to:
        return 1.0, 0.0
    if unit not in _MEASURES or to not in _MEASURES or is_time(unit) != is_time(to):
        return None
    zero, one = (_registry().Quantity(amount, unit) for amount in (0.0, 1.0))
    if not one.is_compatible_with(to):
        return None
    return one.m_as(to) - zero.m_as(to), zero.m_as(to)


@cache
def _registry() -> Any:
    """It takes a second to load, so it waits for the first pair with two different units."""
    import pint

    return pint.UnitRegistry()
