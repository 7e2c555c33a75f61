"""All the values of one text."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from paraphrase.text.language import ENGLISH
from paraphrase.text.values import literals
from paraphrase.text.values.dates import blanked, dates
from paraphrase.text.values.numerals import LETTER, any_of
from paraphrase.text.values.quantities import quantities
from paraphrase.text.values.value import Hedge, Value

CACHED_TEXTS = 4_096
HEDGE_REACH = 24  # characters

_HEDGES: dict[Hedge, tuple[str, str]] = {  # what may stand before a value, and what after
    "about": (
        "about,around,roughly,approximately,approx.,approx,nearly,almost,some,close to,near,estimated,estimated at,"
        "circa,ca.,c.,~,≈,etwa,rund,ungefähr,knapp,environ,près de,unos,unas,cerca de,alrededor de,aproximadamente,"
        "ongeveer,około,около,примерно,约,約,약",
        "or so,odd,ish,or thereabouts,approximately,environ,左右",
    ),
    "over": (
        "over,above,more than,greater than,higher than,longer than,older than,exceeding,exceeds,exceed,exceeded,"
        "in excess of,upwards of,beyond,after,>",
        "plus",
    ),
    "under": ("under,below,less than,fewer than,lower than,shorter than,younger than,before,prior to,<", "short"),
    "at least": (
        "at least,minimum of,minimum,no less than,no fewer than,not less than,≥,>=",
        "or more,or over,or older,or above,or higher,or greater,or later,and over,and older,and above,and up,minimum,+",
    ),
    "at most": (
        "at most,up to,upto,maximum of,maximum,no more than,not more than,not exceed,not exceeding,"
        "as many as,as much as,≤,<=",
        "or less,or fewer,or under,or younger,or below,or lower,or earlier,and under,and younger,at most,maximum",
    ),
}
_BEFORE, _AFTER = ({words: hedge for hedge, sides in _HEDGES.items() for words in sides[n].split(",")} for n in (0, 1))
_HEDGE_BEFORE = re.compile(rf"(?<!{LETTER})({any_of(_BEFORE)})(?:\s(?:the\sage\sof|age))?\s?$")
_HEDGE_AFTER = re.compile(rf"(?:\s\w+)??[\s-]?({any_of(_AFTER)})(?!{LETTER}|\s?\d)")


@lru_cache(CACHED_TEXTS)
def values(text: str, language: str = ENGLISH) -> tuple[Value, ...]:
    """In order, and never overlapping. Every digit of the text is in one of them."""
    found: list[Value] = []
    plain = unread = _plain(text)
    for find in _finders(language):
        # An operator is known by its operands, which are blanked out by then.
        for value in list(find(plain if find is literals.operators else unread)):
            if "\0" not in unread[value.start : value.end]:
                found.append(value._replace(text=text[value.start : value.end], hedge=_hedge(text, value)))
                unread = blanked(unread, value.start, value.end)
    return tuple(sorted(found, key=lambda value: value.start))


def _finders(language: str) -> list[Callable[[str], Iterable[Value]]]:
    """Each reads only what those before it have left."""
    first, last = [literals.exact_literals], [literals.labels, literals.codes, literals.operators]
    if language == ENGLISH:
        return [*first, dates, literals.phone_numbers, quantities, *last]
    from paraphrase.text.values.foreign import reader  # Babel is loaded only for a text that needs it

    return [*first, reader(language).dates, literals.phone_numbers, reader(language).quantities, *last]


def _plain(text: str) -> str:
    """The text, letter for letter, with the digits of every script as 0 to 9."""
    if text.isascii():
        return text
    # Matching without regard to case takes these for i, s and k, and `lower` does not always.
    return re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub("[İıſ\N{KELVIN SIGN}]", "x", text))


def _hedge(text: str, value: Value) -> Hedge:
    before, after = text[max(0, value.start - HEDGE_REACH) : value.start], text[value.end : value.end + HEDGE_REACH]
    if found := _HEDGE_BEFORE.search(before.lower()):
        return _BEFORE.get(found[1], "")
    found = _HEDGE_AFTER.match(after.lower())
    return _AFTER.get(found[1], "") if found else ""
