"""Whether two values that differ are plainly given for one thing. In doubt they are not, and the models decide."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from paraphrase.text.values.units import COUNT, SHARE, UNREAD
from paraphrase.text.values.value import Agreement, Literal, Quantity, Value, agreement
from paraphrase.text.vocabulary import STOP_WORDS

NEAR_WORDS = 3  # on each side of a value
STEM_LETTERS = 4

_PERIOD = (
    r"(?:\b(?:an?|per|each|every)\s|/)(minute|hour|day|week|month|quarter|year|annum)\b"
    r"|(?<!\bkm)(?:\bper\s|/)(min|hr?|wk|mo|yr)\b"
    r"|\b(hour|dai|week|month|quarter|year|annual)(?:ly|(?<=annual))\b"
)
_FRAMES = re.compile(rf"{_PERIOD}|\b(utc|gmt|bst|ces?t|[ecmp][sd]?t|a[ew][sd]t)\b")
_PERIOD_AFTER = re.compile(rf"(?: (?!(?:for|in|after|within|over)\b)\w+){{0,2}}? ?(?:{_PERIOD})")
_SAME_FRAME = {"dai": "day", "annum": "year", "annual": "year"}
_SAME_FRAME |= {"min": "minute", "h": "hour", "hr": "hour", "wk": "week", "mo": "month", "yr": "year"}
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W\d\u2e80-\ud7ff]+")  # a Chinese character counts as a word
_CLAUSE_END = re.compile(r"[.!?;,](?:\s|$)|[\n。；，]|\b(?:and|but|while|whereas)\b")


class Setting(NamedTuple):
    """The stems of the words around a value."""

    before: str
    after: str
    near: frozenset[str]  # without stop words
    in_clause: frozenset[str]  # those of `near` that no comma, stop or "and" parts from it

    @property
    def neighbours(self) -> tuple[str, str]:
        return self.before, self.after

    def has_same_words(self, other: "Setting") -> bool:
        return self.neighbours == other.neighbours and self.near == other.near

    def likeness(self, other: "Setting") -> int:
        return (self.before == other.before) + (self.after == other.after) + len(self.near & other.near)

    def fit(self, other: "Setting") -> tuple[int, int]:
        """For choosing between two places. The value's own clause says most about what it is a value of."""
        return len(self.in_clause & other.in_clause), self.likeness(other)

    def touches(self, other: "Setting") -> bool:
        """Whether both values have the same two neighbours, or one that is more than a linking word."""
        return self.neighbours == other.neighbours or bool({*self.neighbours} & {*other.neighbours} & self.near)

    def is_same_place(self, other: "Setting") -> bool:
        return self.has_same_words(other) or (
            bool(self.in_clause) and self.before == other.before and self.in_clause == other.in_clause
        )


class ReadText:
    """A text with its values, and where each stands."""

    def __init__(self, text: str, language: str, values: Sequence[Value]) -> None:
        self.text, self.language, self.values = text, language, values
        letters = list(text)
        for value in values:
            letters[value.start : value.end] = "0" * len(value.text)
        self.without_values = "".join(letters)
        self._words = [(word.start(), word[0].lower()) for word in _WORD.finditer(self.without_values)]
        self._content = [(start, word) for start, word in self._words if word not in STOP_WORDS]
        self._clause_ends = [end.start() for end in _CLAUSE_END.finditer(self.without_values)]
        self._settings: dict[Value, Setting] = {}

    @property
    def words(self) -> list[str]:
        return [word for _, word in self._words]

    @property
    def stems(self) -> set[str]:
        return {word[:STEM_LETTERS] for _, word in self._content}

    @property
    def frames(self) -> set[str]:
        """The periods and time zones that it names."""
        return {_frame(found) for found in _FRAMES.finditer(self.text.lower())}

    def period(self, value: Value) -> str | None:
        """Such as "month" for the 10 in "£10 a month" or "10 visits monthly"."""
        found = _PERIOD_AFTER.match(self.text[value.end :].lower())
        return _frame(found) if found else None

    def setting(self, value: Value) -> Setting:
        if value not in self._settings:
            before, after = (stem for _, stem in _around(value, self._words, 1))
            near = [(start, stem) for start, stem in _around(value, self._content, NEAR_WORDS) if stem]
            clause = bisect_left(self._clause_ends, value.start)
            own = frozenset(stem for start, stem in near if bisect_left(self._clause_ends, start) == clause)
            self._settings[value] = Setting(before, after, frozenset(stem for _, stem in near), own)
        return self._settings[value]


def _frame(found: re.Match[str]) -> str:
    word = "".join(found.groups(""))
    return _SAME_FRAME.get(word, word)


def _around(value: Value, words: list[tuple[int, str]], reach: int) -> list[tuple[int, str]]:
    place = bisect_left(words, (value.start, ""))
    found = (words[n] if 0 <= n < len(words) else (0, "") for n in range(place - reach, place + reach))
    return [(start, word[:STEM_LETTERS]) for start, word in found]


def is_conflict(first: ReadText, a: Value, second: ReadText, b: Value, *, has_rival: bool, is_alone: bool) -> bool:
    """`has_rival`: either could be set against a third value instead. `is_alone`: all the other values agree."""
    here, there = first.setting(a), second.setting(b)
    likeness, touches = here.likeness(there), here.touches(there)
    is_repeated = _is_also_in(a, b, second) or _is_also_in(b, a, first)
    if first.language != second.language:  # no word around them can be compared
        is_plain = a.is_measure or b.is_measure or not (a.is_spelt or b.is_spelt)
        return is_plain and not (has_rival or is_repeated) and (is_alone or (a.is_measure and b.is_measure))
    if is_repeated:
        return here.is_same_place(there)
    if a.is_literal and b.is_literal:
        is_like = _shape(a) == _shape(b) != "operator" and not has_rival and likeness >= (1 if is_alone else 2)
        return is_like or here.neighbours == there.neighbours or (touches and likeness >= 3 and not has_rival)
    if first.frames and second.frames and first.frames != second.frames:
        return False  # £10 a month is £120 a year, and 3 pm EST is 8 pm GMT
    if _may_be_misread(first, a, second, b) or _may_be_misread(second, b, first, a):
        return False
    if _follows_by_arithmetic(a, b, [*first.values, *second.values]):
        return here.has_same_words(there)
    if a.is_doubtful or b.is_doubtful:
        return likeness >= 2 and (touches or (is_alone and a.is_measure and b.is_measure))
    if a.is_measure and b.is_measure:
        if has_rival:
            return likeness >= (2 if touches else 4)
        return likeness >= (0 if is_alone else 1)
    return (touches and likeness >= 2) or (
        a.is_spelt == b.is_spelt and not has_rival and likeness >= (1 if is_alone else 2)
    )


def _shape(value: Value) -> str:
    """The same for A320 and B747, and for any two addresses."""
    reading = value.likeliest
    if isinstance(reading, Literal) and reading.kind == "name":
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", reading.characters))
    return reading.kind if isinstance(reading, Literal) else ""


def _may_be_misread(own: ReadText, value: Value, other: ReadText, counterpart: Value) -> bool:
    """Whether it may be negative, as a loss in brackets and "moins 18" are, or in a unit that is not known."""
    here, there = value.likeliest, counterpart.likeliest
    if not (isinstance(here, Quantity) and isinstance(there, Quantity)):
        return False
    if here.amount == -there.amount > 0:
        before, after = own.text[: value.start], own.text[value.end :]
        return (before.endswith("(") and after.startswith(")")) or before.endswith(("minus ", "moins ", "menos "))
    if here.unit not in (COUNT, UNREAD) or own.setting(value).after == other.setting(counterpart).after:
        return False
    is_prefixed = 1000 * min(here.amount, there.amount) == max(here.amount, there.amount)
    return is_prefixed or (here.unit == UNREAD and counterpart.is_measure)


def _is_also_in(value: Value, counterpart: Value, other: ReadText) -> bool:
    """Whether the other text has this value too, if only as the bare figure in "from 26 weeks to 14"."""
    return any(agreement(value, each) >= Agreement.ALIKE for each in other.values if each != counterpart)


def _follows_by_arithmetic(a: Value, b: Value, values: Sequence[Value]) -> bool:
    """As in "up by $2 to $12" and "from $10 to $12", "70% passed" and "30% failed", or "down 3%" and "-3%"."""
    if not (isinstance(a.likeliest, Quantity) and isinstance(b.likeliest, Quantity)):
        return False
    x, y, both = a.likeliest.amount, b.likeliest.amount, {a.likeliest.unit, b.likeliest.unit}
    if (both in ({SHARE}, {COUNT}) and x == -y) or (both == {SHARE} and x + y == 100):
        return True
    given = (
        value.likeliest.amount for value in values if value not in (a, b) and isinstance(value.likeliest, Quantity)
    )
    return x != y and any(z in (x + y, abs(x - y)) or x * z == y or y * z == x for z in given)
