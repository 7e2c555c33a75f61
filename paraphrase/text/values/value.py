"""A value in a text, and how far two values agree."""

import re
import typing
from enum import IntEnum
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from paraphrase.text.values.units import COUNT, ORDINAL, SHARE, UNREAD, Unit, as_change

# The most that two figures may lie apart and still be close, as a share of the larger.
ROUNDED = 0.1
HEDGED = 0.2  # where the text announces a bound, or a round figure
CONVERTED = 0.02  # between units such as miles and kilometres, in which no figure is exact

_SELDOM_COUNTS = {
    "number": r"(\.0)+$",  # version 2.0
    "code": r"^\./|(?<=\w)/$|\s(?=[=+*<>(),])|(?<=[=+*<>(),])\s",  # ./setup.sh, logs/ and `x = 1`
    "name": r"(?<=^[cf]y)20(?=\d\d$)|(?<=^24)[x/](?=7$)",  # FY2025 and 24x7
}

Hedge = typing.Literal["", "about", "over", "at least", "under", "at most"]


class Agreement(IntEnum):
    UNRELATED = 0  # such as a price and a weight
    DIFFERENT = 1
    AMBIGUOUS = 2  # equal or close in one reading, and different in another
    CLOSE = 3  # a rounding that the text announces or a conversion forces, or a part of a date
    ALIKE = 4  # one figure, of which one text says more: "$80" and "USD 80", "18" and "18 years"
    EQUAL = 5  # in every reading


class Quantity(NamedTuple):
    amount: Fraction
    step: Fraction  # the place of the last digit that counts: 0.1 for "4.2"
    unit: Unit

    @classmethod
    def whole(cls, number: int) -> "Quantity":
        return cls(Fraction(number), Fraction(1), COUNT)


class Moment(NamedTuple):
    """As much of a date or a time as was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    minute: int | None = None  # of the day


class Literal(NamedTuple):
    """Only literals of one kind are set against each other. `characters` leaves out whatever does not count.

    A name is a product code such as "A320", and a number is that of a version or a clause.
    """

    kind: typing.Literal["code", "operator", "mark", "address", "name", "number", "digits"]
    characters: str


Reading = Quantity | Moment | Literal


class Value(NamedTuple):
    """`text` is the whole text from `start` to `end`. "5 pounds" has two readings, of which the likelier is first."""

    text: str
    start: int
    end: int
    readings: tuple[Reading, ...]
    hedge: Hedge = ""

    def __hash__(self) -> int:
        return hash((self.text, self.start))  # a fraction is slow to hash

    @property
    def likeliest(self) -> Reading:
        return self.readings[0]

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be no value at all, as in "one of them" or "at first"."""
        return bool(re.fullmatch(r"an? \w+|half|zero|one|once|first|second", self.text.lower()))

    @property
    def is_spelt(self) -> bool:
        """Whether it is written in words."""
        return not self.is_literal and not re.search(r"\d", self.text)

    @property
    def is_date(self) -> bool:
        return isinstance(self.likeliest, Moment)

    @property
    def is_literal(self) -> bool:
        return isinstance(self.likeliest, Literal)

    @property
    def is_measure(self) -> bool:
        """Whether it says what it is a value of, as a price or a date does and a bare count does not."""
        reading = self.likeliest
        return reading.unit not in (COUNT, ORDINAL, UNREAD) if isinstance(reading, Quantity) else self.is_date

    @property
    def amount(self) -> Fraction | None:
        """The figure as it was written, without its unit. A lone year is one too."""
        for reading in self.readings:
            if isinstance(reading, Quantity):
                return reading.amount
            if isinstance(reading, Moment) and reading.year and reading == Moment(reading.year):
                return Fraction(reading.year)
        return None


def agreement(a: Value, b: Value) -> Agreement:
    """Over all the ways to read the two. Swapping them changes nothing."""
    if a.readings == b.readings:
        return Agreement.EQUAL
    found = {_agreement(x, y, a.hedge, b.hedge) for x, y in _ways_to_read(a, b)} - {Agreement.UNRELATED}
    if not found:
        return _by_figure_alone(a, b)
    if found == {Agreement.EQUAL}:
        says_more = a.amount == b.amount and _units(a) != _units(b) and SHARE not in _units(a)
        return Agreement.ALIKE if says_more or a.is_literal or b.is_literal else Agreement.EQUAL
    if Agreement.EQUAL in found and a.is_literal and b.is_literal:
        return Agreement.ALIKE  # a URL without its scheme
    if len(found) == 1 or max(found) == Agreement.CLOSE:
        return max(found)
    return Agreement.AMBIGUOUS


def _ways_to_read(a: Value, b: Value) -> list[tuple[Reading, Reading]]:
    """One spelling is read in one way: a gallon is not imperial in one text and American in the other."""
    if a.is_literal and b.is_literal:
        return [(x, y) for x, y in product(a.readings, b.readings) if isinstance(x, Literal) and isinstance(y, Literal)]
    if _units(a) == _units(b) and [*map(type, a.readings)] == [*map(type, b.readings)]:
        return list(zip(a.readings, b.readings, strict=True))
    return list(product(a.readings, b.readings))


def _units(value: Value) -> list[Unit]:
    return [reading.unit for reading in value.readings if isinstance(reading, Quantity)]


def _by_figure_alone(a: Value, b: Value) -> Agreement:
    """For values that measure different things, or of which one does not say what it measures."""
    if a.amount is None or b.amount is None:
        return Agreement.UNRELATED
    is_unread = UNREAD in _units(a) + _units(b)
    if a.amount != b.amount:
        if not is_unread or a.is_date or b.is_date:
            return Agreement.UNRELATED
        amounts = [{each.amount for each in value.readings if isinstance(each, Quantity)} for value in (a, b)]
        return Agreement.AMBIGUOUS if amounts[0] & amounts[1] else Agreement.DIFFERENT
    if not (a.is_measure and b.is_measure) or a.is_date or b.is_date:
        return Agreement.ALIKE
    if {_units(value)[0].dimension for value in (a, b)} == {"percent", "percentage point"}:
        return Agreement.AMBIGUOUS  # the first is often written for the second
    numerators = {_units(value)[0].dimension.partition("/")[0] for value in (a, b)}
    is_rate_of_other = len(numerators) == 1 and ("/" in _units(a)[0].dimension) != ("/" in _units(b)[0].dimension)
    return Agreement.AMBIGUOUS if is_rate_of_other else Agreement.DIFFERENT


def _agreement(a: Reading, b: Reading, hedge_a: Hedge, hedge_b: Hedge) -> Agreement:
    if isinstance(a, Quantity) and isinstance(b, Quantity):
        return _of_quantities(a, b, hedge_a, hedge_b)
    if isinstance(a, Moment) and isinstance(b, Moment):
        return _of_moments(a, b, {hedge_a, hedge_b})
    if isinstance(a, Literal) and isinstance(b, Literal) and a.kind == b.kind:
        return _of_literals(a, b)
    return Agreement.UNRELATED


def _of_quantities(a: Quantity, b: Quantity, hedge_a: Hedge, hedge_b: Hedge) -> Agreement:
    changes = a._replace(unit=as_change(a.unit)), b._replace(unit=as_change(b.unit))
    if changes[0].unit.dimension != changes[1].unit.dimension:
        return Agreement.UNRELATED
    if a.unit.dimension != b.unit.dimension:  # only one text says that the temperature is a change
        a, b = changes
    if _in_unit(a, b.unit) == b.amount:
        return Agreement.EQUAL
    if _is_rounding(a, b, hedge_a, hedge_b) or _is_rounding(b, a, hedge_b, hedge_a):
        return Agreement.CLOSE
    may_be_change = _in_unit(changes[0], changes[1].unit) == b.amount
    return Agreement.AMBIGUOUS if may_be_change else Agreement.DIFFERENT


def _in_unit(quantity: Quantity, unit: Unit) -> Fraction:
    if quantity.unit == unit:
        return quantity.amount
    return (quantity.amount * quantity.unit.size + quantity.unit.zero - unit.zero) / unit.size


def _is_rounding(rough: Quantity, exact: Quantity, hedge: Hedge, other_hedge: Hedge) -> bool:
    """Two unequal figures differ, unless the text hedges the rough one or no exact figure could be written."""
    amount = _in_unit(exact, rough.unit)
    gap = abs(rough.amount - amount)
    share = gap / max(abs(rough.amount), abs(amount))
    rounds = gap <= rough.step / 2
    ratio = rough.unit.size / exact.unit.size
    if ratio.denominator != 1 and ratio.numerator != 1:
        is_calendar = rough.unit.dimension == "time"  # a month is 30 days, or four weeks
        if share <= CONVERTED or (share <= ROUNDED and (rounds or is_calendar)):
            return True
    if amount.denominator % 3 == 0 and rounds and share <= ROUNDED:  # a third is 33%
        return True
    if hedge == "about":
        return share <= ROUNDED or (rounds and share <= HEDGED)
    if not hedge or hedge == other_hedge:
        return False
    if gap == 1 and other_hedge:  # "under 3" is "2 at most"
        return True
    is_within_bound = amount > rough.amount if hedge in ("over", "at least") else amount < rough.amount
    return is_within_bound and share <= HEDGED


def _of_moments(a: Moment, b: Moment, hedges: set[Hedge]) -> Agreement:
    gaps = [abs(x - y) for x, y in zip(a, b, strict=True) if x is not None and y is not None]
    if not gaps:
        return Agreement.UNRELATED
    if not any(gaps):
        return Agreement.EQUAL if a == b else Agreement.CLOSE
    if len(hedges) == 2 and hedges & {"over", "under"}:  # "before 1 May" is "by 30 April"
        return Agreement.CLOSE
    return Agreement.DIFFERENT


def _of_literals(a: Literal, b: Literal) -> Agreement:
    if a == b:
        return Agreement.EQUAL
    is_ambiguous = _loosely(a) == _loosely(b) or _may_be_short_for(a, b) or _may_be_short_for(b, a)
    return Agreement.AMBIGUOUS if is_ambiguous else Agreement.DIFFERENT


def _loosely(literal: Literal) -> str:
    """Without what seldom counts."""
    if literal.kind == "code" and re.fullmatch(r"-[A-Za-z]{2,4}", literal.characters):
        return "".join(sorted(literal.characters))  # -xzf may be -zxf
    return re.sub(_SELDOM_COUNTS.get(literal.kind, ""), "", literal.characters)


def _may_be_short_for(short: Literal, full: Literal) -> bool:
    """As -v for --verbose, or a telephone number without its country's code."""
    if short.kind == "digits":
        local = short.characters.lstrip("0")
        return len(local) >= 9 and full.characters.endswith(local) and len(full.characters) - len(local) in (1, 2, 3)
    return bool(re.fullmatch(r"-[A-Za-z] --[a-z-]+", f"{short.characters} {full.characters}"))
