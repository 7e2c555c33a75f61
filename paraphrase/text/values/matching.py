"""Set the values of two texts against each other."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, islice, product
from operator import attrgetter
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.values.conflict import is_conflict, settings
from paraphrase.text.values.reading import values
from paraphrase.text.values.value import Agreement, Value, agreement
from paraphrase.text.vocabulary import NUMBERS

CACHED_PAIRS = 1_024
MOST_COMBINATIONS = 2_500  # of values that the texts do not share; a pair with more is left to the models

_spelling = attrgetter("spelling")


class Match(NamedTuple):
    """A value of each text, or of one alone."""

    a: Value | None
    b: Value | None
    agreement: Agreement = Agreement.UNRELATED
    conflict: bool = False


def conflicts(pair: Pair) -> list[Match]:
    return [match for match in matches(pair) if match.conflict] if all(map(values, pair)) else []


def in_one_spelling(pair: Pair) -> Pair:
    """The pair with the longer spelling of each value that the texts spell in two ways."""
    edits: tuple[list[tuple[Value, str]], list[tuple[Value, str]]] = [], []
    for a, b, found, _ in matches(pair) if all(map(values, pair)) else ():
        if a and b and found == Agreement.EQUAL and _plain(a) != _plain(b):
            longer = max(a.text, b.text, key=lambda text: (len(text), text))
            edits[0].append((a, longer))
            edits[1].append((b, longer))
    return Pair(_edited(pair.a, edits[0]), _edited(pair.b, edits[1]))


def swaps(pair: Pair) -> list[Match]:
    """Two values that both texts have, where each seems to stand in the other's place. Too unsure for a conflict."""
    equal = [(a, b) for a, b, found, _ in matches(pair) if a and b and found == Agreement.EQUAL]
    here, there = settings(pair.a), settings(pair.b)
    for (a1, b1), (a2, b2) in islice(combinations(equal, 2), MOST_COMBINATIONS):
        if agreement(a1, b2) == Agreement.DIFFERENT and here[a1] != there[b1]:
            kept = here[a1].likeness(there[b1]) + here[a2].likeness(there[b2])
            if here[a1].likeness(there[b2]) + here[a2].likeness(there[b1]) > kept + 1:
                return [Match(a1, b2, Agreement.DIFFERENT), Match(a2, b1, Agreement.DIFFERENT)]
    return []


@lru_cache(CACHED_PAIRS)
def matches(pair: Pair) -> tuple[Match, ...]:
    """Each value once, with its counterpart if it has one. Swapping the texts only swaps the sides."""
    if pair > pair.swapped():
        return tuple(match._replace(a=match.b, b=match.a) for match in matches(pair.swapped()))
    counts = [Counter(map(_spelling, values(text))) for text in pair]
    shared = {spelling for spelling, count in counts[0].items() if counts[1][spelling] == count}
    alike = (sorted((value for value in values(text) if value.spelling in shared), key=_spelling) for text in pair)
    found = [Match(a, b, Agreement.EQUAL) for a, b in zip(*alike, strict=True)]
    left_a, left_b = ([value for value in values(text) if value.spelling not in shared] for text in pair)
    if 0 < len(left_a) * len(left_b) <= MOST_COMBINATIONS:
        found += _counterparts(pair, left_a, left_b)
    taken_a, taken_b = {match.a for match in found}, {match.b for match in found}
    found += [Match(value, None) for value in left_a if value not in taken_a]
    return (*found, *(Match(None, value) for value in left_b if value not in taken_b))


def _counterparts(pair: Pair, left_a: Sequence[Value], left_b: Sequence[Value]) -> list[Match]:
    """Those that agree best are paired first, and among them those whose settings are most alike."""
    options = [(a, b, found) for a, b in product(left_a, left_b) if (found := agreement(a, b))]
    options.sort(key=lambda each: (-each[2], -settings(pair.a)[each[0]].likeness(settings(pair.b)[each[1]])))
    chosen: list[Match] = []
    free_a, free_b = set(left_a), set(left_b)
    unsettled: tuple[set[Value], set[Value]] | None = None  # those that agree with nothing
    for a, b, found in options:
        if a not in free_a or b not in free_b:
            continue
        conflict = False
        if found == Agreement.DIFFERENT:
            unsettled = unsettled or (set(free_a), set(free_b))
            ways = sum((x == a or y == b) and x in unsettled[0] and y in unsettled[1] for x, y, _ in options)
            conflict = is_conflict(pair, a, b, has_rival=ways > 1, is_alone=unsettled == ({a}, {b}))
        chosen.append(Match(a, b, found, conflict))
        free_a.remove(a)
        free_b.remove(b)
    return chosen


def _plain(value: Value) -> str:
    """A network knows that "three" is "3", and reads a casual text best as it was written."""
    return NUMBERS.get(value.spelling, value.spelling)


def _edited(text: str, edits: list[tuple[Value, str]]) -> str:
    for value, spelling in sorted(edits, key=lambda edit: -edit[0].start):
        text = text[: value.start] + spelling + text[value.end :]
    return text
