"""Groups without chains.

Texts are placed in the order of their rank. Each tries the groups of its neighbours, closest first, and joins the
first whose keeper it is judged the same as. If there is none, it becomes a keeper. A group is closed to a text that
was judged or labelled different from anything in it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from typing import NamedTuple

from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Judge, Ranks
from paraphrase.duplicates.decisions import Constraints, Decisions
from paraphrase.duplicates.shortlist import Shortlist

Bundle = list[int]  # texts that are placed as one, with the one to keep first; alone, unless labels tie them

CANDIDATES = 3
AT_ONCE = 512  # bundles being placed, whose pairs are judged in one batch


class DuplicateGroup(NamedTuple):
    keeper: int
    members: dict[int, float | None]  # the other texts, each with its score against the keeper; None if labelled


@dataclass(frozen=True)
class Grouping:
    groups: list[DuplicateGroup]  # of two rows or more
    scores: dict[Ranks, float] = field(repr=False)
    unjudged: int  # groups that a kept text might have joined, and was not judged against
    owed: int  # those of them that were among its closest `candidates`, but had no judge or were past its limit


def group(
    shortlist: Shortlist,
    threshold: float,
    decisions: Decisions,
    *,
    scores: Mapping[Ranks, float] | None = None,
    judge: Judge | None = None,
    candidates: int = CANDIDATES,
    limit: int | None = None,
    progress: Progress = silent,
) -> Grouping:
    """Group by the `scores` in hand. A `judge` adds to them: `candidates` for a text and `limit` in all, at most."""
    placing = _Placing(shortlist, threshold, Constraints(decisions, shortlist), candidates)
    placing.learn(scores or {})
    waiting, active = placing.bundles(), list[Bundle]()

    def report(note: str = "", done: float = 0, total: float | None = None) -> None:
        progress("Judging candidates", len(placing.keepers), len(shortlist))

    while active := [*active, *islice(waiting, AT_ONCE - len(active))]:
        report()
        may_ask = judge is not None and len(placing.scores) < (limit or inf)
        wanted = [ranks for bundle in active for ranks in placing.attempt(bundle, may_ask)]
        active = [bundle for bundle in active if bundle[0] not in placing.keepers]
        if judge and wanted:
            wanted = wanted[: limit and limit - len(placing.scores)]
            found = judge([shortlist.pair(*ranks) for ranks in wanted], report)
            placing.learn(dict(zip(wanted, found.tolist(), strict=True)))
    return Grouping(placing.groups(), placing.scores, placing.unjudged, placing.owed)


class _Placing:
    """Who has joined whom so far, and the scores that say so."""

    def __init__(self, shortlist: Shortlist, threshold: float, constraints: Constraints, candidates: int) -> None:
        self._shortlist, self._threshold, self._candidates = shortlist, threshold, candidates
        self._constraints = constraints
        self._judged: defaultdict[int, dict[int, float]] = defaultdict(dict)  # the scores, both ways round
        self._turns: dict[int, int] = {}  # a tied text is placed with the best-ranked of its bundle
        for rank in sorted(constraints.bundles):
            if rank not in self._turns:
                self._turns |= dict.fromkeys(constraints.bundles[rank], rank)
        self.scores: dict[Ranks, float] = {}
        self.keepers: dict[int, int] = {}  # for each text that has been placed
        self.unjudged = self.owed = 0

    def learn(self, scores: Mapping[Ranks, float]) -> None:
        self.scores |= scores
        for (one, other), score in scores.items():
            self._judged[one][other] = self._judged[other][one] = score

    def bundles(self) -> Iterator[Bundle]:
        """Those with a choice to make, in turn. A text that is near no earlier one becomes a keeper on the way."""
        for rank in range(len(self._shortlist)):
            if rank in self._turns:
                if self._turns[rank] == rank:
                    yield self._constraints.bundles[rank]
            elif rank in self._shortlist.near or rank in self._judged:
                yield [rank]
            else:
                self.keepers[rank] = rank

    def attempt(self, bundle: Bundle, may_ask: bool) -> list[Ranks]:
        """Place the bundle if that can be done yet. Returns the pairs that must be judged before another attempt."""
        neighbours = self._earlier_neighbours(bundle)
        if any(neighbour not in self.keepers for neighbour in neighbours):
            return []
        unjudged = []
        for place, keeper in enumerate(dict.fromkeys(self.keepers[neighbour] for neighbour in neighbours)):
            if self._is_closed(keeper, bundle):
                continue
            missing = [(keeper, rank) for rank in bundle if keeper not in self._judged.get(rank, ())]
            if not missing:
                self.keepers |= dict.fromkeys(bundle, keeper)
                return []
            if may_ask and place < self._candidates:
                return missing
            unjudged.append(place)
        self.keepers |= dict.fromkeys(bundle, bundle[0])
        self.unjudged += len(unjudged)
        self.owed += sum(place < self._candidates for place in unjudged)
        return []

    def groups(self) -> list[DuplicateGroup]:
        members: dict[int, dict[int, float | None]] = {self.keepers[rank]: {} for rank in self._shortlist.repeated}
        for rank, keeper in self.keepers.items():
            if rank != keeper:
                is_tied = self._turn(rank) == self._turn(keeper)
                members.setdefault(keeper, {})[rank] = None if is_tied else self._judged[rank][keeper]
        return [DuplicateGroup(keeper, members[keeper]) for keeper in sorted(members)]

    def _turn(self, rank: int) -> int:
        return self._turns.get(rank, rank)

    def _earlier_neighbours(self, bundle: Bundle) -> list[int]:
        """A text that it has been judged against counts as one. A chosen keeper has none, so it joins nobody."""
        if bundle[0] in self._constraints.chosen:
            return []
        near = (n for rank in bundle for n in (*self._shortlist.near.get(rank, ()), *self._judged.get(rank, ())))
        return [neighbour for neighbour in near if self._turn(neighbour) < self._turn(bundle[0])]

    def _is_closed(self, keeper: int, bundle: Bundle) -> bool:
        return any(self.keepers.get(other) == keeper for rank in bundle for other in self._different_from(rank))

    def _different_from(self, rank: int) -> Iterator[int]:
        yield from self._constraints.apart.get(rank, ())
        yield from (other for other, x in self._judged.get(rank, {}).items() if not is_same(x, self._threshold))
