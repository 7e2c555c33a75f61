"""The words of two short texts that change the meaning. No model is needed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import product
from typing import Literal, NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.contrasts import ANCHORS_NEEDED, FUTURE, Choice, choices
from paraphrase.text.sides import (
    CLAUSE,
    Role,
    Side,
    Stretch,
    drop_rewordings,
    mark_negations,
    paired,
    sides,
    surplus,
)
from paraphrase.text.tokens import tokenise
from paraphrase.text.unmatched import stem
from paraphrase.text.values.dates import ambiguity
from paraphrase.text.values.matching import Match, matches, swaps
from paraphrase.text.values.value import Agreement, Value
from paraphrase.text.vocabulary import NEGATIONS, STOP_WORDS

Kind = Literal["number", "date", "name", "negation", "changed", "added", "dropped"]
Offsets = tuple[int, int]

LONGEST_SWAP = 5  # words
MOST_GUESSES = 3  # differences of wording alone, when nothing plainer explains a verdict

_KINDS: tuple[Kind, ...] = ("date", "number", "negation", "name")
_OPPOSITE = re.compile(r"(?:un|in|im|il|ir|dis|non-?)(\w{3,})")


@dataclass(frozen=True)
class Difference:
    """`a` is the first text at `a_span`, letter for letter. Both are None if only the second text has it."""

    kind: Kind
    a: str | None
    b: str | None
    a_span: Offsets | None
    b_span: Offsets | None
    conflict: bool = False  # two values for one thing, which holds the scores down
    note: str = ""  # a sentence for the reader, such as that a date is ambiguous


class _Rank(IntEnum):
    CONFLICT = 0
    VALUE = 1
    NEGATION = 2
    NAME = 3
    CONTRAST = 4
    CLAUSE = 5
    DETAIL = 6  # a rounding, or a value, name, modal or condition that one side lacks
    WORD_FOR_WORD = 7  # other words between the same neighbours
    WORDING = 8
    LINK = 9


class _Found(NamedTuple):
    rank: _Rank
    a: Stretch | None
    b: Stretch | None
    note: str = ""

    @property
    def stretches(self) -> list[Stretch]:
        return [stretch for stretch in (self.a, self.b) if stretch]


def differences(pair: Pair, *, same_facts: bool | None = None) -> tuple[Difference, ...]:
    """The most important first. `same_facts` is the `strict` model's verdict; without one, every stretch is listed.

    A rewording differs in many words. So they count only where the facts differ, and then only the likeliest causes.
    """
    if same_facts:
        every = (*matches(pair), *swaps(pair))
        plain = (match for match in every if match.conflict or match.agreement == Agreement.AMBIGUOUS)
        found = [_of_match(match) for match in plain]
    else:
        found = _every_difference(pair, without_synonyms=same_facts is False)
    found.sort(key=lambda each: (each.rank, not (each.a and each.b), -sum(one.weight for one in each.stretches)))
    if same_facts is False:
        found = _likeliest(found) or _moved(pair)
    return tuple(_difference(pair, each) for each in found)


def differ_plainly(pair: Pair) -> bool:
    """Whether one figure, name, negation, modal or condition stands against another. The order cannot matter."""
    found = _every_difference(min(pair, pair.swapped()), without_synonyms=True)
    return any(each.a and each.b and each.rank <= _Rank.CONTRAST for each in found)


def _every_difference(pair: Pair, *, without_synonyms: bool) -> list[_Found]:
    """Each step takes its stretches out of the sides, so that none overlap."""
    a, b = sides(pair)
    found = [*_values(pair, a, b), *_contrasts(a, b), *_opposites(a, b)]
    mark_negations(a, b)
    if without_synonyms:
        drop_rewordings(a, b)
    found += [_Found(_Rank.NAME, *both) for both in paired(a, b, a.runs("name"), b.runs("name"))]
    found += [_of_runs(a, b, *both) for both in paired(a, b, a.runs(), b.runs())]
    found += [_of_runs(a, b, a.take(stretch), b.in_place_of(a, stretch)) for stretch in a.runs()]
    return found + [_of_runs(a, b, a.in_place_of(b, stretch), b.take(stretch)) for stretch in b.runs()]


def _likeliest(found: list[_Found]) -> list[_Found]:
    """Of those in order of rank. Beside a plain difference, other wording counts only if there is little of it."""
    plain = [each for each in found if each.rank <= _Rank.DETAIL]
    wording = [each for each in found if _Rank.DETAIL < each.rank < _Rank.LINK]
    if not plain:
        return (wording or [each for each in found if each.a and each.b] or found)[:MOST_GUESSES]
    is_little = [each.rank for each in wording] == [_Rank.WORD_FOR_WORD]
    if is_little or plain[0].rank >= _Rank.CLAUSE:
        return plain + [each for each in wording[:1] if each.a and each.b]
    return plain


def _values(pair: Pair, a: Side, b: Side) -> Iterator[_Found]:
    for match in matches(pair):
        if match.a and match.b:
            a.take(_stretch(match.a))
            b.take(_stretch(match.b))
            if match.agreement < Agreement.ALIKE:
                yield _of_match(match)
    for match in swaps(pair):
        yield _of_match(match)
    for match in matches(pair):
        for side, value in ((a, match.a), (b, match.b)):
            if value and any(stretch.overlaps(_stretch(value)) for stretch in side.free):
                side.add(value.start, value.end, "word" if value.is_doubtful else _stretch(value).roles[0])


def _of_match(match: Match) -> _Found:
    assert match.a and match.b
    rank = _Rank.DETAIL if match.agreement == Agreement.CLOSE else _Rank.VALUE
    if match.conflict:
        rank = _Rank.CONFLICT
    return _Found(rank, _stretch(match.a), _stretch(match.b), ambiguity(match.a) or ambiguity(match.b))


def _stretch(value: Value) -> Stretch:
    if value.is_date:
        return Stretch(value.start, value.end, ("date",))
    is_figure = not value.is_literal or re.fullmatch(r"[\w .()+-]*\d[\w .()-]*", value.text)
    return Stretch(value.start, value.end, ("number" if is_figure else "word",))


def _contrasts(a: Side, b: Side) -> Iterator[_Found]:
    """As "must" against "may". Two ways to say one alternative are no difference."""
    here, there = (choices(side) for side in (a, b))
    spare_a, spare_b = _spare_choices(a, here, b, there), _spare_choices(b, there, a, here)
    for topic in spare_a:
        for both in paired(a, b, spare_a[topic], spare_b.get(topic, []), ANCHORS_NEEDED.get(topic, 0)):
            yield _Found(_Rank.CONTRAST, *both)


def _spare_choices(
    side: Side, own: dict[Choice, list[Stretch]], other: Side, others: dict[Choice, list[Stretch]]
) -> dict[str, list[Stretch]]:
    """By topic. The rest have their match, so their marks are cleared."""
    spare: dict[str, list[Stretch]] = {}
    for choice, stretches in own.items():
        extra = surplus(side, stretches, other, others.get(choice, []))
        spare.setdefault(choice.topic, []).extend(extra)
        for stretch in stretches:
            if stretch not in extra and choice.topic in ("bound", "condition"):
                side.take(stretch)  # so that the "no" of "no more than" is not taken for a negation
            elif stretch not in extra:
                side.clear(stretch)
            elif choice.topic in ("modal", "condition") and choice != FUTURE:
                side.add(stretch.start, stretch.end, "qualifier")
    return spare


def _opposites(a: Side, b: Side) -> Iterator[_Found]:
    """As "unsafe" against "safe"."""
    for side, other in ((a, b), (b, a)):
        plain = {stem(other.spelling(stretch)): stretch for stretch in other.free}
        for stretch in side.free:
            prefixed = _OPPOSITE.fullmatch(side.spelling(stretch))
            if prefixed and (base := plain.pop(stem(prefixed[1]), None)):
                negated, base = side.take(stretch._replace(roles=("negation",))), other.take(base)
                yield _Found(_Rank.NEGATION, *((negated, base) if side is a else (base, negated)))


def _of_runs(a: Side, b: Side, here: Stretch | None, there: Stretch | None) -> _Found:
    stretches = [stretch for stretch in (here, there) if stretch]
    roles = {role for stretch in stretches for role in stretch.roles}
    weights = [stretch.weight if stretch else 0 for stretch in (here, there)]
    if abs(weights[0] - weights[1]) >= CLAUSE:
        rank = _Rank.CLAUSE
    elif here and there and all("number" in each.roles or "date" in each.roles for each in stretches):
        rank = _Rank.VALUE
    elif "negation" in roles:
        rank = _Rank.NEGATION
    elif roles - {"word", "link"}:
        rank = _Rank.DETAIL
    elif not any(weights):
        rank = _Rank.LINK
    else:
        rank = _Rank.WORD_FOR_WORD if here and there and a.anchors(here) == b.anchors(there) else _Rank.WORDING
    return _Found(rank, here, there)


def _moved(pair: Pair) -> list[_Found]:
    """What stands in another place, for texts that have the same words. Also their smallest words, and their marks."""
    sequences = [_sequence(pair, n) for n in (0, 1)]
    keys = [[key for key, _ in sequence] for sequence in sequences]
    found = []
    for a_start, a_end, b_start, b_end in _edits(*keys):
        here, there = (
            Stretch(run[0][1].start, run[-1][1].end, tuple(stretch.roles[0] for _, stretch in run)) if run else None
            for run in (sequences[0][a_start:a_end], sequences[1][b_start:b_end])
        )
        is_small = not any(stretch and stretch.weight for stretch in (here, there))
        found.append(_Found(_Rank.LINK if is_small else _Rank.WORDING, here, there))
    return _likeliest(found)


def _sequence(pair: Pair, n: int) -> list[tuple[str, Stretch]]:
    """The tokens of one text, with each value as a single token that has the key of its counterpart."""
    values = {str(index): _stretch(value) for index, match in enumerate(matches(pair)) if (value := match[:2][n])}
    found = [(f"value {index}", stretch) for index, stretch in values.items()]
    for token in tokenise(pair[n].rstrip(". \n")):
        is_link = token.is_punctuation or token.lower in STOP_WORDS
        role: Role = "link" if is_link else "name" if token.text.istitle() else "word"
        stretch = Stretch(token.start, token.end, ("negation" if token.lower in NEGATIONS else role,))
        if token.lower not in ("a", "an", "the") and not any(map(stretch.overlaps, values.values())):
            found.append(("must" if token.lower == "shall" else token.lower, stretch))
    return sorted(found, key=lambda each: each[1])


def _edits(a: list[str], b: list[str]) -> list[tuple[int, int, int, int]]:
    """Two phrases that changed places are two replacements, where difflib would move all that lies between them."""
    places = [n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y]
    if places and len(a) == len(b):
        start, end = places[0], places[-1] + 1
        for first, last in product(range(1, LONGEST_SWAP + 1), repeat=2):
            x, between, y = a[start : start + first], a[start + first : end - last], a[end - last : end]
            if between and y + between + x == b[start:end]:
                return [(start, start + first, start, start + last), (end - last, end, end - first, end)]
    return [edit[1:] for edit in SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if edit[0] != "equal"]


def _difference(pair: Pair, found: _Found) -> Difference:
    rank, a, b, note = found
    return Difference(
        _kind(found),
        pair.a[a.start : a.end] if a else None,
        pair.b[b.start : b.end] if b else None,
        (a.start, a.end) if a else None,
        (b.start, b.end) if b else None,
        rank == _Rank.CONFLICT,
        note,
    )


def _kind(found: _Found) -> Kind:
    """A long stretch is not named after one date or name in it."""
    if found.rank == _Rank.NAME or all(stretch.weight < CLAUSE for stretch in found.stretches):
        for kind in _KINDS:
            if any(kind in stretch.roles for stretch in found.stretches):
                return kind
    if found.a and found.b:
        return "changed"
    return "dropped" if found.a else "added"
