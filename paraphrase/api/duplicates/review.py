"""A person's decisions on duplicates and matches. A project stores them, mostly as labels, and they bind later runs."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from paraphrase.api.duplicates.dedupe import Deduped
from paraphrase.api.duplicates.match import Matched
from paraphrase.api.duplicates.project import TableProject
from paraphrase.core.pair import Pair
from paraphrase.duplicates.decisions import ChosenRow, Decisions
from paraphrase.errors import Remedy, StaleError
from paraphrase.store.records import Event
from paraphrase.text.repeats import repeat_key

_one_at_a_time = threading.Lock()  # so that no tab writes between another's check and its own write


class Change(NamedTuple):
    labels: Sequence[tuple[Pair, int]]
    chosen: Sequence[ChosenRow] = ()
    no_longer_chosen: Sequence[ChosenRow] = ()


class _Step(NamedTuple):
    texts: Collection[str]
    change: Change
    reversals: list[Event]
    after: Decisions


class Review:
    """One person's decisions, with undo. One is refused if another was made on its texts after they were shown."""

    def __init__(self, project: TableProject) -> None:
        self._project = project
        self.steps: list[_Step] = []

    def decide(
        self, annotator: str, texts: Collection[str], seen: Decisions, make: Callable[[Decisions], Change]
    ) -> None:
        with _one_at_a_time:
            change = make(self._unchanged(texts, seen))
            reversals = [self._project.label(annotator, pair, label) for pair, label in change.labels]
            self._project.choose(change.chosen, instead_of=change.no_longer_chosen)
            self.steps.append(_Step(texts, change, reversals[::-1], self._project.decisions()))

    def undo(self) -> None:
        with _one_at_a_time:
            step = self.steps.pop()
            self._unchanged(step.texts, step.after)
            self._project.record(step.reversals)
            self._project.choose(step.change.no_longer_chosen, instead_of=step.change.chosen)

    def _unchanged(self, texts: Collection[str], seen: Decisions) -> Decisions:
        now = self._project.decisions()
        changed = [text for pair, _ in {*now.labels} ^ {*seen.labels} for text in pair]
        changed += [row.text for row in {*now.chosen} ^ {*seen.chosen}]
        if {*map(repeat_key, changed)} & {*map(repeat_key, texts)}:
            raise StaleError("These rows were decided on elsewhere after you saw them.", Remedy("look at them again"))
        return now


# Duplicates. A group is given by the lines that the person saw, its keeper first.


def accept(deduped: Deduped, keeper: int, lines: Sequence[int], decisions: Decisions) -> Change:
    """The rows are all the same as the keeper, which stays their keeper from now on."""
    numbers = {deduped.numbers[line] for line in lines}
    among = [label for label in _labels(deduped, decisions) if label.numbers <= numbers]
    known = {label.numbers for label in among}
    pairs = [label.pair for label in among if not label.same]
    for line in _one_a_text(deduped, [keeper, *lines])[1:]:
        if frozenset([deduped.numbers[keeper], deduped.numbers[line]]) not in known:
            pairs.append(_pair(deduped, keeper, line))
    replaced = [
        row
        for line, row in deduped.find_chosen(decisions).items()
        if line in lines or (deduped.numbers[line] in numbers and not row.alone)
    ]
    return Change([(pair, 1) for pair in pairs], [deduped.chosen_row(keeper)], replaced)


def tell_apart(deduped: Deduped, one: int, other: int, decisions: Decisions) -> Change:
    return Change([(_pair(deduped, one, other), 0)])


def take_out(deduped: Deduped, line: int, lines: Sequence[int], decisions: Decisions) -> Change:
    """The row leaves with its exact repeats, and is kept from now on. Rows that were tied through it stay together.

    An exact repeat of the keeper leaves alone, and by no label, since its text is the keeper's.
    """
    keeper, number = lines[0], deduped.numbers[line]
    others = [other for other in _one_a_text(deduped, lines) if deduped.numbers[other] != number]
    chosen = deduped.find_chosen(decisions)
    replaced = [row for at, row in chosen.items() if deduped.numbers[at] == number and not row.alone]
    if deduped.numbers[keeper] == number and (line != keeper or not others):
        heir = lines[1] if line == keeper else keeper
        return Change([], [deduped.chosen_row(heir), deduped.chosen_row(line, alone=True)], replaced)

    ties = [label for label in _labels(deduped, decisions) if label.same and number in label.numbers]
    tied = [deduped.candidates.repeats.lines[partner][0] for label in ties for partner in label.numbers - {number}]
    strangers = others if line == keeper else [keeper]
    tied_numbers = {deduped.numbers[partner] for partner in tied}
    labels = [(label.pair, 0) for label in ties]
    labels += [(_pair(deduped, other, line), 0) for other in strangers if deduped.numbers[other] not in tied_numbers]
    if tied:
        heir, *rest = _one_a_text(deduped, sorted(tied, key=lambda at: deduped.numbers[at] != deduped.numbers[keeper]))
        labels += [(_pair(deduped, heir, other), 1) for other in rest]
    return Change(labels, [deduped.chosen_row(line)], replaced)


def is_accepted(deduped: Deduped, keeper: int) -> bool:
    """Whether a person has settled every text of this keeper's group."""
    settled = deduped.grouping.constraints.keepers
    return all(deduped.numbers[line] in settled for line in (keeper, *deduped.groups.get(keeper, ())))


def kept_apart(deduped: Deduped) -> list[tuple[int, int]]:
    """The lines of kept rows that a person has told apart, in twos. The latest come first."""

    def kept(number: int) -> int:
        return deduped.kept_lines[deduped.grouping.keepers[number]]

    repeats = [(kept(deduped.numbers[line]), line) for line, row in deduped.chosen.items() if row.alone]
    different = (label for label in reversed(_labels(deduped, deduped.decisions)) if not label.same)
    labelled = [(min(both), max(both)) for label in different if (both := [*map(kept, label.numbers)])]
    return [(one, other) for one, other in dict.fromkeys([*labelled, *repeats]) if one != other]


class _Label(NamedTuple):
    pair: Pair  # as it is stored
    numbers: frozenset[int]
    same: bool


def _labels(deduped: Deduped, decisions: Decisions) -> list[_Label]:
    """Those on two of this table's texts."""
    labels = []
    for pair, label in decisions.labels:
        numbers = {number for number in map(deduped.candidates.repeats.find_labelled, pair) if number is not None}
        if len(numbers) == 2:
            labels.append(_Label(pair, frozenset(numbers), bool(label)))
    return labels


def _one_a_text(deduped: Deduped, lines: Iterable[int]) -> list[int]:
    firsts: dict[int, int] = {}
    for line in lines:
        firsts.setdefault(deduped.numbers[line], line)
    return list(firsts.values())


def _pair(deduped: Deduped, one: int, other: int) -> Pair:
    return Pair(deduped.listing.text(one), deduped.listing.text(other))


# Matches


def choose_match(matched: Matched, line: int, chosen: int, shown: int | None, decisions: Decisions) -> Change:
    """The `chosen` line of the other table is the row's match. One that was `shown` as such instead is wrong."""
    wrong = reject_matches(matched, line, [] if shown in (None, chosen) else [shown], decisions)
    return Change([*wrong.labels, *((pair, 1) for pair in _spellings(matched, line, chosen, decisions))])


def reject_matches(matched: Matched, line: int, rejected: Sequence[int], decisions: Decisions) -> Change:
    return Change([(pair, 0) for other in rejected for pair in _spellings(matched, line, other, decisions)])


def _spellings(matched: Matched, line: int, other: int, decisions: Decisions) -> list[Pair]:
    """The pair as earlier labels spell it, so that a new label replaces them; or else as the tables do."""
    pair = Pair(matched.listing.text(line), matched.against.text(other))
    keys = set(map(repeat_key, pair))
    return [stored for stored, _ in decisions.labels if set(map(repeat_key, stored)) == keys] or [pair]
