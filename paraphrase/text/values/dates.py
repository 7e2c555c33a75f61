"""Find dates and times, keeping only the fields that were written.

dateparser's search fills in the others, reads "we may" as a date, and takes 40 ms a sentence.
"""

import re
from collections.abc import Callable, Iterator

from paraphrase.text.values.numerals import LETTER, ORDINAL_WORDS, SMALL_WORDS, whole_number
from paraphrase.text.values.value import Moment, Value

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SHORT_NAMES = (*(name[:3].lower() for name in MONTHS), *_WEEKDAYS)
_NOON = 12 * 60

_FULL_MONTH = "|".join(name for name in MONTHS if name not in ("March", "May"))
_MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)})\b|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b(?:\.(?=,?\s\d))?)"
_DAY = rf"(?P<day>(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?\b(?![.,:]\d\d\d?\b|\s?%)|{ORDINAL_WORDS})"
_YEAR = r"(?P<year>(?:1[0-9]|2[01])\d\d)\b"
_NO_VERB = r"(?!(?-i:may|march)\s(?!\d{4}))"  # "5 may apply"
_HOUR = rf"(?P<hour>[01]?\d|2[0-4]|{SMALL_WORDS})"
_HALF_OF_DAY = r"(?P<half>[ap]\.m\b\.?|[ap]\.?m\b|in\sthe\s(?:morning|afternoon|evening)|at\snight|noon|midnight)"
_TO_LATER_HOUR = r"\s?(?:[-–]|to|and|until)\s?\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b"


def _date(found: dict[str, str]) -> list[Moment]:
    month = _SHORT_NAMES.index(found["month"][:3].lower()) + 1 if "month" in found else None
    day, year = (whole_number(found[field]) if field in found else None for field in ("day", "year"))
    return [Moment(year, month, day)]


def _date_in_figures(found: dict[str, str]) -> list[Moment]:
    year, first, second = int(found["year"]), int(found["first"]), int(found["second"])
    if year < 100:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    orders = [(first, second)] if "iso" in found else [(second, first), (first, second)]
    return [Moment(year, month, day) for month, day in dict.fromkeys(orders) if 1 <= month <= 12 and 1 <= day <= 31]


def _weekday(found: dict[str, str]) -> list[Moment]:
    return [Moment(weekday=_WEEKDAYS.index(found["weekday"][:3].lower()))]


def time_of_day(found: dict[str, str]) -> list[Moment]:
    hour, half = whole_number(found.get("hour", "12")), found.get("half", "").lower()
    minutes = whole_number(found.get("minutes", "0"))
    if lead := found.get("lead", "").lower():
        minutes = {"half": 30, "quarter": 15}.get(lead) or whole_number(lead)
        minutes *= -1 if found["way"].lower() == "to" else 1
    morning, evening = (Moment(minute=(hour % 12 * 60 + minutes + start) % (2 * _NOON)) for start in (0, _NOON))
    if hour > 12 or (not half and found["hour"].startswith("0")):
        return [evening if 12 < hour < 24 else morning]
    if half.endswith("night"):
        return [evening if 6 <= hour < 12 else morning]
    if half:
        return [morning if half.endswith("morning") or half[0] == "a" else evening]
    if "clock" in found and hour == 12:  # on a 24-hour clock
        return [evening]
    return [morning, evening]


Form = tuple[re.Pattern[str], Callable[[dict[str, str]], list[Moment]]]


def forms(*entries: tuple[str, Callable[[dict[str, str]], list[Moment]]]) -> list[Form]:
    start = rf"(?<!{LETTER})(?<![\d_$£€])(?<!\d[.,:/])"
    return [(re.compile(start + pattern, re.IGNORECASE), read) for pattern, read in entries]


IN_FIGURES = forms(
    (rf"{_YEAR}(?P<iso>[-/.])(?P<first>\d\d?)(?P=iso)(?P<second>\d\d?)(?:T(?=\d)|\b)", _date_in_figures),
    (rf"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2{_YEAR}", _date_in_figures),
    (r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)\b", _date_in_figures),
)
CLOCK = forms((r"(?P<hour>[01]?\d|2[0-4])(?P<clock>:)(?P<minutes>[0-5]\d)(?::00)?(?![\d:.]?\d)", time_of_day))
_IN_ENGLISH = forms(
    (rf"(?:the\s(?=\S+\sof))?{_DAY}(?:\s(?:day\s)?of\s|[\s-]?{_NO_VERB}){_MONTH}(?:(?:\s?,)?[\s-]{_YEAR})?", _date),
    (rf"(?!(?-i:may)\s[a-z]){_MONTH}\s(?:the\s)?{_DAY}(?:\s?,?\s?{_YEAR})?", _date),
    (rf"{_MONTH}(?:\s?,|\sof)?\s{_YEAR}", _date),
    (rf"(?P<month>{_FULL_MONTH}|(?<=[a-z,][\s-])(?-i:March|May))\b", _date),
    (
        r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day(?=s?\b)|(?-i:Mon|Tues?|Wed|Thu|Thurs|Fri)\b)",
        _weekday,
    ),
    (
        rf"(?:a\s)?(?P<lead>half|quarter|(?:\d\d?|{SMALL_WORDS})(?=\s(?:minutes\s)?past))\s(?:minutes\s)?"
        rf"(?P<way>past|to)\s(?:{_HOUR}\b(?![.,]\d)|(?=noon|midnight))(?:\s?{_HALF_OF_DAY})?",
        time_of_day,
    ),
    (
        rf"{_HOUR}(?:[:.\s-](?P<minutes>[0-5]\d|{SMALL_WORDS})(?::00)?)?(?:\so['’]clock)?\s?{_HALF_OF_DAY}",
        time_of_day,
    ),
)
_HOURS = forms(
    (rf"{_HOUR}(?:\so['’]clock|(?={_TO_LATER_HOUR}))", time_of_day),
    (r"(?P<half>noon|midday|midnight)\b", time_of_day),
)
_THROUGH = r"\s?(?:[-–]|to|and|or|through|until)\s?(?:the\s)?"
_FIRST_DAY = re.compile(rf"(?<![\w\0.,:/$£€-]){_DAY}{_THROUGH}$", re.IGNORECASE)
_LAST_DAY = re.compile(rf"{_THROUGH}{_DAY}(?=\s?[,.;)]|$|\s(?:in|at|on|for|trip|this|next)\b)", re.IGNORECASE)
_ANY = re.compile(rf"\d|noon|mid|clock|past|quarter|in the|at night|[ap]\.?m\b|\b(?:{'|'.join(_SHORT_NAMES)})")


def dates(text: str) -> Iterator[Value]:
    if _ANY.search(text.lower()):
        yield from read_forms(text, [*IN_FIGURES, *_IN_ENGLISH, *CLOCK, *_HOURS])


def read_forms(text: str, fullest_first: list[Form]) -> Iterator[Value]:
    """Each is blanked out once it is found, so that no shorter form finds a part of it."""
    for pattern, read in fullest_first:
        for match in pattern.finditer(text):
            if readings := read({field: part for field, part in match.groupdict().items() if part}):
                for value in (Value(match[0], *match.span(), tuple(readings)), *_other_end(match, readings)):
                    yield value
                    text = blanked(text, value.start, value.end)


def _other_end(date: re.Match[str], readings: list[Moment]) -> Iterator[Value]:
    """The day without a month in "4 to 9 June" or "June 4-9"."""
    if not date.groupdict().get("day"):
        return
    if date.start("day") < date.start("month"):
        other = _FIRST_DAY.search(date.string, max(0, date.start() - 24), date.start())
    else:
        other = _LAST_DAY.match(date.string, date.end())
    if other:
        yield Value(other["day"], *other.span("day"), (readings[0]._replace(day=whole_number(other["day"])),))


def ambiguity(value: Value) -> str:
    """A sentence on a date that reads two ways, such as 03/04/2025. Empty for any other value."""
    moments = [reading for reading in value.readings if isinstance(reading, Moment)]
    ways = [f"{day} {MONTHS[month - 1]} {year}" for year, month, day, *_ in moments if month]
    return f"{value.text} is ambiguous: it may be {' or '.join(ways)}." if len(ways) > 1 else ""


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\0" * (end - start) + text[end:]
