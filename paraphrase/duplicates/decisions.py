"""What people have said about a list's texts. It outranks any score."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.duplicates import Ranks
from paraphrase.duplicates.shortlist import Shortlist


class Decisions(NamedTuple):
    labels: Sequence[tuple[Pair, int]] = ()
    keepers: Sequence[str] = ()  # texts that were chosen to be kept, the latest choice first


class Constraints:
    """Decisions in terms of one shortlist's ranks. Those about texts that it lacks are passed over.

    Texts that "same" labels tie together form a bundle, which always shares a group. Where labels contradict each
    other "different" wins, since a wrong merge loses a row.
    """

    def __init__(self, decisions: Decisions, shortlist: Shortlist) -> None:
        chosen = (rank for rank in map(shortlist.find, decisions.keepers) if rank is not None)
        self.chosen = {rank: place for place, rank in enumerate(dict.fromkeys(chosen))}
        self.apart: defaultdict[int, set[int]] = defaultdict(set)
        self.bundles: dict[int, list[int]] = {}  # for each tied text, its bundle, with the text to keep first
        same: list[Ranks] = []
        for pair, label in decisions.labels:
            one, other = map(shortlist.find, pair)
            if one is None or other is None or one == other:
                continue
            if label:
                same.append((one, other))
            else:
                self.apart[one].add(other)
                self.apart[other].add(one)
        for ranks in same:
            self._tie(ranks)
        for bundle in [bundle for rank, bundle in self.bundles.items() if rank == bundle[0]]:
            bundle.sort(key=lambda rank: (self.chosen.get(rank, inf), rank))

    def _tie(self, ranks: Ranks) -> None:
        small, large = sorted((self.bundles.setdefault(rank, [rank]) for rank in ranks), key=len)
        clashes = any(self.bundles.get(other) is large for rank in small for other in self.apart[rank])
        if small is not large and not clashes:
            large += small
            self.bundles |= dict.fromkeys(small, large)
