"""Set the values of two texts against each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, islice, product
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.language import ENGLISH, languages
from paraphrase.text.values.conflict import ReadText, is_conflict
from paraphrase.text.values.literals import bare_spellings
from paraphrase.text.values.reading import values
from paraphrase.text.values.value import Agreement, Literal, Reading, Value, agreement

CACHED_PAIRS = 1_024
MOST_COMBINATIONS = 2_500  # of values that the texts do not share; past this, each counts as one text's alone

_HOLDS_A_NOUN = re.compile(r"\S\s[a-z]+\s(?:in|out of)\s")  # "one test in 1,500"
_ONLY_LISTED = re.compile(r"[\s\d,/&()-]*(?:(?:and|or|by|x|×|und|y|et|和|と|및)[\s\d,()-]*)?")


class Match(NamedTuple):
    """A value of each text, or of one alone."""

    a: Value | None
    b: Value | None
    agreement: Agreement = Agreement.UNRELATED
    conflict: bool = False  # they differ, and are plainly given for one thing


def in_one_spelling(pair: Pair) -> Pair:
    """The pair with the longer spelling of each value that is equal in every reading.

    In a language other than English that is done only for two units, as in "0,5 g" and "500 mg".
    """
    edits: list[tuple[Value, Value, str]] = []
    first, second = languages(pair)
    if first == second:
        for a, b, found, _ in matches(pair):
            if a and b and found == Agreement.EQUAL and _is_worth_respelling(a, b, first):
                edits.append((a, b, max(a.text, b.text, key=lambda text: (len(text), text))))
    return Pair(_edited(pair.a, {a: new for a, _, new in edits}), _edited(pair.b, {b: new for _, b, new in edits}))


def _is_worth_respelling(a: Value, b: Value, language: str) -> bool:
    """A network knows that "three" is "3", and reads a casual text best as it was written."""
    if language != ENGLISH:
        return a.is_measure and a.amount != b.amount
    if isinstance(a.likeliest, Literal):
        return a.likeliest.kind in ("name", "digits") and a.text.lower() != b.text.lower()
    is_one_word = all(value.text.isalnum() and not value.is_measure for value in (a, b)) and a.is_spelt != b.is_spelt
    holds_a_noun = not a.is_date and _HOLDS_A_NOUN.search(f"{a.text}\0{b.text}")
    return a.text.lower() != b.text.lower() and not (is_one_word or holds_a_noun)


def _edited(text: str, edits: dict[Value, str]) -> str:
    for value in sorted(edits, key=lambda value: -value.start):
        text = text[: value.start] + edits[value] + text[value.end :]
    return text


@lru_cache(CACHED_PAIRS)
def read(pair: Pair) -> tuple[ReadText, ReadText]:
    first, second = languages(pair)
    in_a, in_b = values(pair.a, first), values(pair.b, second)
    a, b = _with_bare_literals(pair.a, in_a, in_b), _with_bare_literals(pair.b, in_b, in_a)
    return ReadText(pair.a, first, a), ReadText(pair.b, second, b)


def _with_bare_literals(text: str, own: Sequence[Value], others: Sequence[Value]) -> Sequence[Value]:
    """Add the other text's literals that this one spells without their marks: "covid 19", or `make` with no ticks."""
    known = {value.likeliest for value in own}
    for other in others:
        if known.intersection(other.readings) or not (pattern := bare_spellings(other)):
            continue
        for match in re.finditer(rf"(?<![A-Za-z\d_/.-]){pattern}(?![A-Za-z\d_+#]|[.,:/]?\d)", text):
            inside = [value for value in own if value.start < match.end() and match.start() < value.end]
            if match[0] and all(match.start() <= value.start and value.end <= match.end() for value in inside):
                bare = Value(match[0], *match.span(), other.readings)
                own = sorted([*(value for value in own if value not in inside), bare], key=lambda value: value.start)
    return own


@lru_cache(CACHED_PAIRS)
def matches(pair: Pair) -> tuple[Match, ...]:
    """Each value once, with its counterpart if it has one. Swapping the texts only swaps the sides."""
    if pair > pair.swapped():
        found = matches(pair.swapped())
        return tuple(match._replace(a=match.b, b=match.a) for match in found)
    first, second = read(pair)
    paired = _shared(first.values, second.values)
    left_a, left_b = _left(first, second, paired)
    if len(left_a) * len(left_b) <= MOST_COMBINATIONS:
        paired += _counterparts(first, left_a, second, left_b)
        left_a, left_b = _left(first, second, paired)
    return (*paired, *(Match(value, None) for value in left_a), *(Match(None, value) for value in left_b))


def _shared(here: Sequence[Value], there: Sequence[Value]) -> list[Match]:
    """The values that both texts have equally often, paired in order."""
    groups: defaultdict[tuple[Reading, ...], tuple[list[Value], list[Value]]] = defaultdict(lambda: ([], []))
    for side, own in enumerate((here, there)):
        for value in own:
            groups[value.readings][side].append(value)
    both = (zip(a, b, strict=True) for a, b in groups.values() if len(a) == len(b))
    return [Match(a, b, Agreement.EQUAL) for group in both for a, b in group]


def _left(first: ReadText, second: ReadText, paired: list[Match]) -> tuple[list[Value], list[Value]]:
    taken_a, taken_b = {match.a for match in paired}, {match.b for match in paired}
    return [a for a in first.values if a not in taken_a], [b for b in second.values if b not in taken_b]


def _counterparts(first: ReadText, left_a: list[Value], second: ReadText, left_b: list[Value]) -> list[Match]:
    """Those that agree best are paired first, and among them those whose settings fit best."""
    options = [(a, b, found) for a, b in product(left_a, left_b) if (found := agreement(a, b))]
    options.sort(key=lambda each: (each[2], first.setting(each[0]).fit(second.setting(each[1]))), reverse=True)
    free_a, free_b = set(left_a), set(left_b)
    chosen = []
    for a, b, found in options:
        if a in free_a and b in free_b:
            chosen.append(Match(a, b, found))
            free_a.remove(a)
            free_b.remove(b)

    # Another language's numbers in words are not read, so in a translation English ones have no counterpart.
    def counts(value: Value) -> bool:
        return first.language == second.language or not value.is_spelt

    unsettled_a = {a for a in free_a if counts(a)} | {a for a, _, found, _ in chosen if found == Agreement.DIFFERENT}
    unsettled_b = {b for b in free_b if counts(b)} | {b for _, b, found, _ in chosen if found == Agreement.DIFFERENT}
    open_options = [(a, b) for a, b, _ in options if a in unsettled_a and b in unsettled_b]
    ways_a, ways_b = Counter(a for a, _ in open_options), Counter(b for _, b in open_options)
    is_alone = len(unsettled_a) == len(unsettled_b) == 1
    for n, (x, y, found, _) in enumerate(chosen):
        if x and y and found == Agreement.DIFFERENT:
            has_rival = max(ways_a[x], ways_b[y]) > 1
            chosen[n] = Match(x, y, found, is_conflict(first, x, second, y, has_rival=has_rival, is_alone=is_alone))
    return chosen


def swaps(pair: Pair) -> list[Match]:
    """Two values that both texts have, where each stands in the other's place. A conflict if that is plain."""
    if pair > pair.swapped():
        found = swaps(pair.swapped())
        return sorted((match._replace(a=match.b, b=match.a) for match in found), key=lambda m: m.a.start if m.a else 0)
    first, second = read(pair)
    equal = [(a, b) for a, b, found, _ in matches(pair) if a and b and found >= Agreement.ALIKE]
    if first.language != second.language:
        return []
    for (a1, b1), (a2, b2) in islice(combinations(equal, 2), MOST_COMBINATIONS):
        here1, here2, there1, there2 = first.setting(a1), first.setting(a2), second.setting(b1), second.setting(b2)
        is_reversed = (a1.start < a2.start) != (b1.start < b2.start)
        if (here1, here2) == (there1, there2) and not (is_reversed and here1 == here2):
            continue
        if _are_listed(first, a1, a2) or _are_listed(second, b1, b2) or agreement(a1, b2) != Agreement.DIFFERENT:
            continue
        kept = [x + y for x, y in zip(here1.fit(there1), here2.fit(there2), strict=True)]
        crossed = [x + y for x, y in zip(here1.fit(there2), here2.fit(there1), strict=True)]
        fits_better = crossed > kept or (is_reversed and here1 == here2 == there1 == there2)
        is_plain = fits_better and here1.is_same_place(there2) and here2.is_same_place(there1)
        if is_plain or crossed[0] > kept[0] + 1 or (crossed[0] >= kept[0] and crossed[1] > kept[1] + 1):
            return [Match(a1, b2, Agreement.DIFFERENT, is_plain), Match(a2, b1, Agreement.DIFFERENT, is_plain)]
    return []


def _are_listed(text: ReadText, a: Value, b: Value) -> bool:
    """As in "1990 and 1995" or "-a -v", whose order says nothing. That of "cp a.txt b.txt" does."""
    between = text.without_values[min(a.end, b.end) : max(a.start, b.start)]
    if between.isspace():
        return a.text.startswith("-") and b.text.startswith("-")
    return bool(_ONLY_LISTED.fullmatch(between)) and "respectively" not in text.text
