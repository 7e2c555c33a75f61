"""A value in a text, and how far two values agree."""

import math
import re
from enum import IntEnum
from itertools import product
from typing import Literal, NamedTuple

from paraphrase.text.values import units

ROUNDING = 0.1  # the most that a rounding moves a figure, as a share of it
HEDGED = 0.2  # the same, where a word such as "about" or "over" announces it
CONVERTED = 0.02  # the same, between units such as miles and kilometres, in which no figure is exact

Hedge = Literal["", "about", "over", "at least", "under", "at most"]


class Agreement(IntEnum):
    UNRELATED = 0  # such as a price and a weight
    DIFFERENT = 1
    AMBIGUOUS = 2  # equal in one way of reading a date, and not in the other
    CLOSE = 3  # one is a rounding of the other, or a part of it
    EQUAL = 4


class Quantity(NamedTuple):
    amount: float
    step: float  # the place of the last digit that counts: 0.1 for "4.2"
    unit: str


class Moment(NamedTuple):
    """As much of a date or a time as was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    minute: int | None = None  # of the day


class Code(NamedTuple):
    """Digits that name something and measure nothing, as in "A320" or "2.4.1"."""

    characters: str


Interpretation = Quantity | Moment | Code


class Value(NamedTuple):
    """`text` is the whole text from `start` to `end`. "5 pounds" has two readings, and "03/04/2025" only guesses."""

    text: str
    start: int
    end: int
    readings: tuple[Interpretation, ...]
    guesses: tuple[Interpretation, ...] = ()  # enough to rule out a conflict, but not to make two values equal
    hedge: Hedge = ""

    @property
    def spelling(self) -> str:
        return " ".join(self.text.lower().split())

    @property
    def likeliest(self) -> Interpretation:
        return (self.readings + self.guesses)[0]

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be no value at all, as in "one of them" or "at first"."""
        return bool(re.fullmatch(r"an? \w+|half|one|once|first|second", self.spelling))

    @property
    def is_date(self) -> bool:
        return isinstance(self.likeliest, Moment)


def agreement(a: Value, b: Value) -> Agreement:
    """The best that any of their readings allows."""
    if not a.readings and (a.readings, a.guesses) == (b.readings, b.guesses):
        return Agreement.EQUAL

    def best(these: tuple[Interpretation, ...], those: tuple[Interpretation, ...]) -> Agreement:
        return max(
            (_agreement(x, y, {a.hedge, b.hedge}) for x, y in product(these, those)), default=Agreement.UNRELATED
        )

    found = best(a.readings, b.readings)
    if found >= Agreement.CLOSE or not (a.guesses or b.guesses):
        return found
    guessed = best(a.readings + a.guesses, b.readings + b.guesses)
    return min(guessed, Agreement.CLOSE if a.readings and b.readings else Agreement.AMBIGUOUS)


def _agreement(a: Interpretation, b: Interpretation, hedges: set[Hedge]) -> Agreement:
    if isinstance(a, Quantity) and isinstance(b, Quantity):
        return max(_of_quantities(a, b, hedges), _of_quantities(b, a, hedges))
    if isinstance(a, Moment) and isinstance(b, Moment):
        return _of_moments(a, b, hedges)
    if isinstance(a, Code) and isinstance(b, Code):
        shapes = {re.sub(r"\d+", "0", code.characters) for code in (a, b)}
        return Agreement.EQUAL if a == b else Agreement.DIFFERENT if len(shapes) == 1 else Agreement.UNRELATED
    return Agreement.UNRELATED


def _of_quantities(rough: Quantity, exact: Quantity, hedges: set[Hedge]) -> Agreement:
    """Taking the first for the rougher of the two."""
    if not (rates := units.conversion(exact.unit, rough.unit)):
        is_swapped = rough.amount == exact.amount and units.are_rivals(rough.unit, exact.unit)
        return Agreement.DIFFERENT if is_swapped else Agreement.UNRELATED
    factor, offset = rates
    amount = exact.amount * factor + offset
    if math.isclose(amount, rough.amount, rel_tol=1e-12, abs_tol=1e-12):
        return Agreement.EQUAL
    gap, size = abs(rough.amount - amount), max(abs(rough.amount), abs(amount))
    rounds = -0.499 <= (rough.amount - amount) / rough.step <= 0.501
    if not any(math.isclose(ratio, round(ratio)) for ratio in (factor, 1 / factor)):
        is_near = gap <= CONVERTED * size or (rounds and (offset or gap <= 2 * CONVERTED * size))
        if is_near and not units.is_time(rough.unit):  # 30 days are not quite a month
            return Agreement.EQUAL
        if gap <= ROUNDING * size:
            return Agreement.CLOSE
    if len(hedges) == 2 and (gap <= HEDGED * size or (gap == 1 and not hedges <= {"", "about"})):
        return Agreement.CLOSE  # "under 3" is "2 at most"
    most = HEDGED if "about" in hedges else ROUNDING
    is_rounding = rounds and rough.step > exact.step * factor and gap <= most * size
    return Agreement.CLOSE if is_rounding else Agreement.DIFFERENT


def _of_moments(a: Moment, b: Moment, hedges: set[Hedge]) -> Agreement:
    gaps = [abs(x - y) for x, y in zip(a, b, strict=True) if x is not None and y is not None]
    if not gaps:
        return Agreement.UNRELATED
    if not any(gaps):
        return Agreement.EQUAL if a == b else Agreement.CLOSE
    if len(hedges) == 2 and hedges & {"over", "under"}:  # "before 1 May" is "by 30 April"
        return Agreement.CLOSE
    return Agreement.DIFFERENT
