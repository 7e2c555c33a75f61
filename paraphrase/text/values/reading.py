"""All the values of one text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from paraphrase.text.values.dates import blanked, dates
from paraphrase.text.values.numerals import any_of
from paraphrase.text.values.quantities import quantities
from paraphrase.text.values.value import Code, Hedge, Value

CACHED_TEXTS = 4_096
HEDGE_REACH = 24  # characters

_HEDGES: dict[Hedge, tuple[str, str]] = {  # what may stand before a value, and what after
    "about": ("about,around,roughly,approximately,approx.,nearly,almost,some,close to,estimated,circa,~", "or so,odd"),
    "over": ("over,above,more than,greater than,longer than,older than,exceeding,exceeds,exceed,after,past,>", "plus"),
    "under": ("under,below,less than,fewer than,younger than,before,prior to,<", "short"),
    "at least": (
        "at least,minimum of,no less than,no fewer than,not less than,≥",
        "or more,or over,or older,or above,or higher,or later,and over,and older,and above,and up,+",
    ),
    "at most": (
        "at most,up to,maximum of,no more than,not more than,as many as,as much as,≤",
        "or less,or fewer,or under,or younger,or below,or lower,or earlier,and under,and younger,at most",
    ),
}
_BEFORE, _AFTER = ({words: hedge for hedge, sides in _HEDGES.items() for words in sides[n].split(",")} for n in (0, 1))
_HEDGE_BEFORE = re.compile(rf"(?<!\w)({any_of(_BEFORE)})(?:\s(?:the\sage\sof|the|age))?\s?$")
_HEDGE_AFTER = re.compile(rf"(?:\s\w+)??[\s-]?({any_of(_AFTER)})(?!\w)")

_PHONE = re.compile(
    r"(?<![\w.,-])(?:(?:\+\d{1,3}|\(\d{2,5}\)|0\d{2,4})(?:[ -]\d{2,7}){2,4}|\d{2,4}(?:-\d{3,4}){2,3})\b"
)
_LINK = re.compile(r"(?:https?://|www\.|(?<!\S)@)\S+")
_CODE = re.compile(r"\w+(?:[-.,:/]\w+)*")


@lru_cache(CACHED_TEXTS)
def values(text: str) -> tuple[Value, ...]:
    """In order, and never overlapping."""
    found: list[Value] = []
    # Matching without regard to case takes these for i and s, and `lower` does not.
    unread = _LINK.sub(lambda link: "\0" * len(link[0]), re.sub("[İıſ]", "x", text))
    for find in (dates, _phone_numbers, quantities, _codes):
        for value in list(find(unread)):
            if "\0" in unread[value.start : value.end]:
                continue
            found.append(value._replace(text=text[value.start : value.end], hedge=_hedge(text, value)))
            unread = blanked(unread, value.start, value.end)
    return tuple(sorted(found, key=lambda value: value.start))


def _phone_numbers(text: str) -> Iterator[Value]:
    for match in _PHONE.finditer(text):
        yield Value(match[0], *match.span(), (Code(re.sub(r"\D", "", match[0])),))


def _codes(text: str) -> Iterator[Value]:
    """Whatever else holds a digit."""
    for match in _CODE.finditer(text) if re.search(r"\d", text) else ():
        if re.search(r"\d", match[0]):
            yield Value(match[0], *match.span(), (Code(re.sub(r"(?<=\D)-|-(?=\D)", "", match[0].lower())),))


def _hedge(text: str, value: Value) -> Hedge:
    before, after = text[max(0, value.start - HEDGE_REACH) : value.start], text[value.end : value.end + HEDGE_REACH]
    if found := _HEDGE_BEFORE.search(before.lower()):
        return _BEFORE.get(found[1], "")
    found = _HEDGE_AFTER.match(after.lower())
    return _AFTER.get(found[1], "") if found else ""
