"""What people have said about a table's rows. It outranks any score."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.duplicates.repeats import Repeats


class ChosenRow(NamedTuple):
    """A row that a person chose to keep. Its cells tell it from its exact repeats, in next week's file too."""

    text: str
    cells: tuple[str, ...] = ()  # a digest of each
    alone: bool = False  # it is kept beside its group's keeper, of which it is an exact repeat


class Decisions(NamedTuple):
    labels: Sequence[tuple[Pair, int]] = ()
    chosen: Sequence[ChosenRow] = ()  # the latest choice first

    def different(self) -> list[Pair]:
        return [pair for pair, label in self.labels if not label]


class Constraints:
    """Decisions in terms of one table's texts. Those about texts that it lacks are passed over.

    Where labels contradict each other "different" wins, since a wrong merge loses a row.
    """

    def __init__(self, decisions: Decisions, repeats: Repeats, ranks: Sequence[int]) -> None:
        self.apart: defaultdict[int, set[int]] = defaultdict(set)
        same = []
        for pair, label in decisions.labels:
            one, other = map(repeats.find_labelled, pair)
            if one is None or other is None or one == other:
                continue
            if label:
                same.append((one, other))
            else:
                self.apart[one].add(other)
                self.apart[other].add(one)

        found = (repeats.find_labelled(row.text) for row in decisions.chosen if not row.alone)
        chosen = {text: place for place, text in enumerate(dict.fromkeys(found)) if text is not None}
        self._groups = {text: [text] for text in chosen}
        for one, other in same:
            self._join(one, other)

        self.keepers: dict[int, int] = {}  # for each text that was chosen or labelled the same as another
        for text, group in self._groups.items():
            if text not in self.keepers:
                keeper = min(group, key=lambda member: (member not in chosen, chosen.get(member), ranks[member]))
                self.keepers |= dict.fromkeys(group, keeper)

    def _join(self, one: int, other: int) -> None:
        small, large = sorted((self._groups.setdefault(text, [text]) for text in (one, other)), key=len)
        clashes = any(self._groups.get(stranger) is large for text in small for stranger in self.apart[text])
        if small is not large and not clashes:
            large += small
            self._groups |= dict.fromkeys(small, large)
