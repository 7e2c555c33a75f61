"""Find counts, sums of money, shares and measures."""

import re
import unicodedata
from collections.abc import Iterator

from paraphrase.text.values import units
from paraphrase.text.values.numerals import (
    FIGURES,
    ORDINAL_WORDS,
    SMALL_WORDS,
    WORDS,
    amount_and_step,
    any_of,
    whole_number,
)
from paraphrase.text.values.units import COUNT, CURRENCY_SIGNS, HUNDREDTHS, ORDINAL, SHARE, UNITS
from paraphrase.text.values.value import Code, Interpretation, Moment, Quantity, Value

_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_SCALES |= {"billion": 1e9, "trillion": 1e12, "k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}

_UNIT = rf"(?:{any_of(UNITS | HUNDREDTHS)}(?!(?<=\w)\w|(?<=[$£€])\s?\d|(?<=\s\w)[.'’-]\w))"
_SCALE = any_of(scale for scale in _SCALES if len(scale) > 1)
_PART = any_of(_PARTS)
_WHOLE = rf"(?:\d{{1,4}}|{SMALL_WORDS})"
_LONG_UNIT = (
    rf"(?=[a-z]{{3}})(?!second|foot(?!\sand)|degree|bar|stone|knot){_UNIT}"  # those that "a" makes a quantity of
)
_QUANTITY = re.compile(
    rf"""
    (?<!\w)(?<!\d[.,:/])(?!(?<=[a-z]-)\d)
    (?P<minus>(?<![^\s(])[-−](?=[\d$£€])|minus\s)?
    (?:(?P<sign>{any_of(CURRENCY_SIGNS)})\s?(?=\.?\d))?
    (?:
        (?P<some>{_WHOLE})\s(?:in|out\sof)\s(?:every\s)?(?P<all>(?!\d{{4}}){FIGURES}|{WORDS})(?![\s-]?{_UNIT})
      | (?:(?P<whole>\d{{1,4}})\s??)?(?P<fraction>[¼-¾⅐-⅞]|(?<!\d)[1-7]/[2-8](?![\d/]))
      | (?:(?P<parts>a|{SMALL_WORDS})[\s-]|(?=half|quarter\sof\sa))(?P<part>{_PART})s?\b
        (?:(?:\sof)?\san?(?=\s(?:{_UNIT}|{_SCALE})))?
      | (?P<nth>\d{{1,9}}(?:st|nd|rd|th)|{ORDINAL_WORDS})
      | (?P<times>twice|thrice|once(?=\s(?:a|an|per|every|daily|weekly|monthly)\b))
      | (?P<numeral>{FIGURES}|{WORDS})(?P<half>[\s-]and[\s-]a[\s-]half)?
      | an?(?=\s(?:{_LONG_UNIT}|dozen))
    )
    (?(nth)|
        (?:[\s-]?(?P<scale>{_SCALE}|(?<=\d)k|(?(sign)[mb]|m(?=\s{_LONG_UNIT})))\b)?
        (?:\stimes\b|x\b|(?(sign)|[\s-]?(?P<unit>{_UNIT}|(?<=\d)in\b)(?:\sand\sa\s(?P<and_part>half|quarter))?))?
    )
    (?!(?<=\w)\w)
    (?!(?<=\d)\s(?:mil\b|mil[jh]|mill?i?[oóa][nr]|mio\b|mrd\b|тыс|мл[нр]))  # another language's thousand or million
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_A_PERIOD = re.compile(
    r"\b(?:in|for|within|after|than|about|of|to|takes?|took|lasts?|lasted|is|was|have|has)\s$"
)
_BEFORE_A_YEAR = re.compile(r"\b(?:in|since|until|during|before|after|year|fiscal)\s$", re.IGNORECASE)
_COUNTED = re.compile(r"\s(?:people|staff|men|women|children|(?!was|has|its|his|as|is|this)[a-z]+s)\b")
_RANGE = re.compile(r"\s?(?:[-–—]|to|or|and|by|[x×])\s?")


def quantities(text: str) -> list[Value]:
    """In order. A range is two values, and "1 hour 30 minutes" is one."""
    found: list[Value] = []
    last = None
    for match in _QUANTITY.finditer(text):
        if not (readings := tuple(_readings(match))):
            continue
        value = Value(match[0], *match.span(), readings, tuple(_guesses(match, readings)))
        if last and (both := _sum(found[-1], value, text)):
            found[-1] = both
        elif last and _is_range(last, match):
            found[-1] = found[-1]._replace(readings=tuple(_readings(last, match)) + found[-1].readings)
            found.append(value._replace(readings=tuple(_readings(match, last)) + readings))
        elif not (last and _is_rate(last, match)):
            found.append(value)
        last = match
    return found


def _readings(match: re.Match[str], other_end: re.Match[str] | None = None) -> Iterator[Interpretation]:
    """An end of a range may take its scale and unit from the other end, as in "$5 to 10 million"."""
    if not (number := _number(match)) or re.fullmatch(r"\d+0s", match[0]):  # the 1990s are no seconds
        return
    spelling, scale = match["sign"] or match["unit"], match["scale"]
    if other_end:
        spelling = spelling or other_end["sign"] or other_end["unit"]
        scale = scale or (other_end["scale"] if other_end.start() > match.start() and number[0] < 1000 else None)
    spelling = re.sub(r"[\s-]", " ", (spelling or "").lower())
    spelling = "inch" if spelling == "in" else spelling
    amount, step = (part * _SCALES.get((scale or "").lower(), 1) for part in number)
    amount *= -1 if match["minus"] else 1
    if match["nth"]:
        yield Quantity(amount, 1, ORDINAL)
    elif spelling:
        yield from (Quantity(amount, step, unit) for unit in UNITS.get(spelling, ()))
        yield from (Quantity(amount / 100, step / 100, unit) for unit in HUNDREDTHS.get(spelling, ()))
        if spelling == "m" and " " not in match[0]:
            yield Quantity(amount * 1e6, step * 1e6, COUNT)
    elif not scale and (match["some"] or match["part"] or (match["fraction"] and not match["whole"])):
        yield Quantity(100 * amount, 10, SHARE)
        yield Quantity(amount, step, COUNT)
    elif _is_year(match):
        yield Moment(year=int(amount))
        yield Code(match[0])
    else:
        yield Quantity(amount, 1 if match[0].isdigit() else step, COUNT)
        if match[0].isdigit() and len(match[0]) > 3:
            yield Code(match[0])


def _guesses(match: re.Match[str], readings: tuple[Interpretation, ...]) -> Iterator[Interpretation]:
    """In much of the world 1.500 is fifteen hundred, and a gigabyte may be 1,024 megabytes."""
    for reading in readings:
        if isinstance(reading, Quantity) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match["numeral"] or ""):
            yield Quantity(reading.amount * 1000, reading.step * 1000, reading.unit)
        if isinstance(reading, Quantity) and reading.unit.endswith("byte"):
            yield reading._replace(amount=reading.amount * 1.024)


def _number(match: re.Match[str]) -> tuple[float, float] | None:
    """The amount and the step, before any scale."""
    extra = 0.5 if match["half"] else 1 / _PARTS[match["and_part"].lower()] if match["and_part"] else 0
    if numeral := match["numeral"] or match["nth"]:
        found = amount_and_step(re.sub(r"(?<=\d)[a-zA-Z]+", "", numeral))
        return found and (found[0] + extra, 0.1 if extra else found[1])
    if match["some"]:
        some, everyone = whole_number(match["some"]), whole_number(match["all"])
        return (some / everyone, 0.01) if some < everyone else None
    if fraction := match["fraction"]:
        above, below = re.split("[/⁄]", unicodedata.normalize("NFKC", fraction))
        return int(match["whole"] or 0) + int(above) / int(below), 0.01
    if match["part"]:
        return _part(match)
    return _TIMES.get((match["times"] or "").lower(), 1) + extra, 1


def _part(match: re.Match[str]) -> tuple[float, float] | None:
    """Not "a third attempt", "the second half" or "sales fell for three quarters"."""
    part, before, after = match["part"].lower(), match.string[: match.start()], match.string[match.end() :]
    is_share = after.startswith(" of ") or before.endswith(" by ") or "-" in match[0] or part == "half"
    is_of_unit = (match["unit"] or match["scale"]) and (part == "quarter" or " of " in match[0])
    if not (is_share or is_of_unit) or before.endswith(("first ", "second ", "-")):
        return None
    return (whole_number(match["parts"] or "1") or 1) / _PARTS[part], 0.01


def _is_year(match: re.Match[str]) -> bool:
    if not re.fullmatch(r"1\d{3}|20\d\d", match[0]):
        return False
    is_announced = _BEFORE_A_YEAR.search(match.string, max(0, match.start() - 8), match.start())
    return bool(is_announced or not _COUNTED.match(match.string, match.end()))


def _is_range(low: re.Match[str], high: re.Match[str]) -> bool:
    between = low.string[low.end() : high.start()]
    if not (low["numeral"] and high["numeral"] and _RANGE.fullmatch(between)) or low["unit"] or _is_year(low):
        return False
    return "and" not in between or low.string[: low.start()].lower().endswith("between ")


def _is_rate(last: re.Match[str], match: re.Match[str]) -> bool:
    """Whether this is the "a day" of "two tablets a day", which is no length of time."""
    between = match.string[last.end() : match.start()]
    is_bare = re.fullmatch(r"an?\s\w+", match[0]) and match["unit"]
    return bool(is_bare and re.fullmatch(r"(?:\s\w+){0,2}\s", between) and not _BEFORE_A_PERIOD.search(between))


def _sum(large: Value, small: Value, text: str) -> Value | None:
    """Two values as one, where they are like "5 ft 10 inches" or "2 hours and 5 minutes"."""
    first, second = large.likeliest, small.likeliest
    if text[large.end : small.start] not in (" ", ", ", " and ") or not isinstance(first, Quantity):
        return None
    if not isinstance(second, Quantity):
        return None
    unit = "inch" if (first.unit, second.unit) == ("foot", COUNT) else second.unit
    factor, _ = units.conversion(first.unit, unit) or (0, 0)
    if factor <= max(1, second.amount):
        return None
    total = Quantity(first.amount * factor + second.amount, second.step, unit)
    return Value(text[large.start : small.end], large.start, small.end, (total,))
