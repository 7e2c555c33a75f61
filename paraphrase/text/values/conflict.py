"""Whether two values that differ are plainly given for one thing. In doubt they are not, and the models decide."""

import math
import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.values.reading import values
from paraphrase.text.values.units import COUNT, ORDINAL, SHARE
from paraphrase.text.values.value import Agreement, Code, Quantity, Value, agreement
from paraphrase.text.vocabulary import STOP_WORDS

NEAR_WORDS = 3  # on each side of a value
STEM_LETTERS = 4

_FRAMES = re.compile(
    r"(?:\b(?:an?|per|each|every)\s|/)(hour|day|week|month|quarter|year|annum)\b"
    r"|\b(hour|dai|week|month|quarter|year|annual)(?:ly|(?<=annual))\b|\b(utc|gmt|bst|ces?t|[ecmp][sd]?t|a[ew][sd]t)\b"
)
_SAME_FRAME = {"dai": "day", "annum": "year", "annual": "year"}


class Setting(NamedTuple):
    """The stems of the words around a value."""

    before: str
    after: str
    near: frozenset[str]

    def likeness(self, other: "Setting") -> int:
        return (self.before == other.before) + (self.after == other.after) + len(self.near & other.near)

    def touches(self, other: "Setting") -> bool:
        """Whether both values have the same two neighbours, or one that is more than a linking word."""
        return self[:2] == other[:2] or bool({*self[:2]} & {*other[:2]} & self.near)


@lru_cache(64)
def settings(text: str) -> dict[Value, Setting]:
    inside = {place for value in values(text) for place in range(value.start, value.end)}
    words = [(word.start(), word[0].lower()) for word in re.finditer(r"[^\W\d]+", text) if word.start() not in inside]
    content = [(start, word) for start, word in words if word not in STOP_WORDS]

    def around(value: Value, among: list[tuple[int, str]], reach: int) -> list[str]:
        place = bisect_left(among, (value.start, ""))
        stems = (among[n][1] if 0 <= n < len(among) else "" for n in range(place - reach, place + reach))
        return [stem[:STEM_LETTERS] for stem in stems]

    def setting(value: Value) -> Setting:
        before, after = around(value, words, 1)
        return Setting(before, after, frozenset(around(value, content, NEAR_WORDS)) - {""})

    return {value: setting(value) for value in values(text)}


def is_conflict(pair: Pair, a: Value, b: Value, *, has_rival: bool, is_alone: bool) -> bool:
    """`has_rival`: either could be set against a third value instead. `is_alone`: all the other values agree."""
    here, there = settings(pair.a)[a], settings(pair.b)[b]
    frames = [_frames(text) for text in pair]
    if all(frames) and frames[0] != frames[1]:
        return False
    if _is_echoed(a, b, pair.b) or _is_echoed(b, a, pair.a) or _follows_by_arithmetic(pair, a, b):
        return here == there
    likeness, touches = here.likeness(there), here.touches(there)
    if a.is_doubtful or b.is_doubtful:
        return likeness >= 2 and (touches or (is_alone and _is_measure(a) and _is_measure(b)))
    if _is_measure(a) and _is_measure(b):
        return likeness >= (4 if has_rival and not touches else 2 if has_rival else 0 if is_alone else 1)
    are_written_alike = a.text[0].isdigit() == b.text[0].isdigit()
    return (touches and likeness >= 2) or (are_written_alike and not has_rival and likeness >= (1 if is_alone else 2))


def _is_measure(value: Value) -> bool:
    """Whether it says what it is a value of, as a price or a date does and a bare count does not."""
    reading = value.likeliest
    return reading.unit not in (COUNT, ORDINAL) if isinstance(reading, Quantity) else not isinstance(reading, Code)


def _frames(text: str) -> set[str]:
    """Periods and time zones: £10 a month is £120 a year, and 3 pm EST is 8 pm GMT."""
    words = ("".join(groups) for groups in _FRAMES.findall(text.lower()))
    return {_SAME_FRAME.get(word, word) for word in words}


def _is_echoed(value: Value, counterpart: Value, other_text: str) -> bool:
    """Whether the other text has this value too, if only as the bare figure in "from 26 weeks to 14"."""
    if value.text in re.findall(r"[\d.,]+", counterpart.text):
        return True
    return any(
        agreement(value, other) == Agreement.EQUAL
        or value.text in re.findall(r"[\d.,]+", other.text)
        or (not (_is_measure(value) and _is_measure(other)) and _amount(value) == _amount(other))
        for other in values(other_text)
        if other != counterpart
    )


def _follows_by_arithmetic(pair: Pair, a: Value, b: Value) -> bool:
    """As in "up by $2 to $12" and "from $10 to $12", "70% passed" and "30% failed", or "down 3%" and "-3%"."""
    x, y = _amount(a), _amount(b)
    given = [_amount(value) for text in pair for value in values(text) if value not in (a, b)]
    unit = a.likeliest.unit if isinstance(a.likeliest, Quantity) else None
    if (unit in (SHARE, COUNT) and x == -y) or (unit == SHARE and round(x + y, 1) == 100):
        return True
    return any(math.isclose(*sides) for z in given for sides in ((x + y, z), (abs(x - y), z), (x * z, y), (y * z, x)))


def _amount(value: Value) -> float:
    return value.likeliest.amount if isinstance(value.likeliest, Quantity) else math.nan
