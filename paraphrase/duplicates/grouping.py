"""Groups without chains. In the order of their rank, texts either join a keeper that they were judged against, or
become one. A pair that was judged or labelled different never shares a group."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from typing import NamedTuple

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Judge
from paraphrase.duplicates.shortlist import Shortlist

Ranks = tuple[int, int]  # of two texts

CANDIDATES = 3
AT_ONCE = 512  # texts being placed, whose pairs are judged in one batch


class Decisions(NamedTuple):
    """What people have said. It outranks any score."""

    labels: Sequence[tuple[Pair, int]] = ()
    keepers: Sequence[str] = ()  # the latest choice first


class Group(NamedTuple):
    keeper: int
    members: dict[int, float]  # the other texts, each with its score against the keeper; 1 if a label put it there
    is_settled: bool  # it rests on no score


@dataclass(frozen=True)
class Grouping:
    groups: list[Group]
    scores: dict[Ranks, float] = field(repr=False)
    unjudged: int  # candidates of the texts that were kept, with no score
    owed: int  # those of them that a run with no limit would have judged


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
    """Group by the `scores` in hand. A `judge` adds to them, up to `limit` pairs and `candidates` for each text."""
    placing = _Placing(shortlist, threshold, decisions, scores or {}, candidates)
    waiting, active = map(placing.place, placing.bundles), list[Iterator[list[Ranks]]]()

    def report(note: str = "", done: float = 0, total: float | None = None) -> None:
        progress(f"Judging: {len(placing.scores) + int(done):,} pairs so far", len(placing.keepers), len(shortlist))

    while active := [*active, *islice(waiting, AT_ONCE - len(active))]:
        report()
        steps = [(text, next(text, None)) for text in active]
        active = [text for text, asked in steps if asked is not None]
        wanted = [ranks for _, asked in steps for ranks in asked or ()]
        wanted = wanted if limit is None else wanted[: limit - len(placing.scores)]
        if judge and wanted:
            found = judge([shortlist.pair(*ranks) for ranks in wanted], report)
            placing.learn(dict(zip(wanted, found.tolist(), strict=True)))
    return Grouping(placing.groups(), placing.scores, placing.unjudged, placing.owed)


class _Placing:
    """A bundle is a text with those that labels tie to it. It is placed as a whole, and its first is its keeper."""

    def __init__(
        self,
        shortlist: Shortlist,
        threshold: float,
        decisions: Decisions,
        scores: Mapping[Ranks, float],
        candidates: int,
    ) -> None:
        self._shortlist, self._threshold, self._candidates = shortlist, threshold, candidates
        self._known: defaultdict[int, dict[int, float]] = defaultdict(dict)  # both ways round; a label is infinite
        self.scores: dict[Ranks, float] = {}
        self.keepers: dict[int, int] = {}
        self.unjudged = self.owed = 0
        self.learn(scores)
        labels = _by_rank(decisions.labels, shortlist.find)
        for (one, other), label in labels.items():
            self._known[one][other] = self._known[other][one] = inf if label else -inf
        chosen = [rank for rank in map(shortlist.find, decisions.keepers) if rank is not None]
        self._chosen = {rank: n for n, rank in enumerate(dict.fromkeys(chosen))}
        self._bundle_of = self._tie([ranks for ranks, label in labels.items() if label])
        self._starts = {rank: min(bundle) for bundle in _distinct(self._bundle_of) for rank in bundle}
        firsts = (rank for rank in range(len(shortlist)) if self._starts.get(rank, rank) == rank)
        self.bundles = (self._bundle_of.get(rank, [rank]) for rank in firsts)

    def learn(self, scores: Mapping[Ranks, float]) -> None:
        self.scores |= scores
        for (one, other), score in scores.items():
            self._known[one][other] = self._known[other][one] = score

    def place(self, bundle: list[int]) -> Iterator[list[Ranks]]:
        """Yields the pairs that it needs judged, or none while it waits for its neighbours to be placed."""
        start = min(bundle)
        near = [n for rank in bundle for n in (*self._shortlist.near(rank), *self._known.get(rank, ()))]
        near = [] if bundle[0] in self._chosen else [n for n in near if self._starts.get(n, n) < start]
        for neighbour in near:
            while neighbour not in self.keepers:
                yield []
        unjudged = []
        for tried, keeper in enumerate(dict.fromkeys(self.keepers[n] for n in near)):
            if tried < self._candidates and not self._clashes(bundle, keeper) and self._missing(bundle, keeper):
                yield self._missing(bundle, keeper)
            if self._clashes(bundle, keeper):
                continue
            if not self._missing(bundle, keeper):
                self.keepers |= dict.fromkeys(bundle, keeper)
                return
            unjudged.append(tried)
        self.keepers |= dict.fromkeys(bundle, bundle[0])
        self.unjudged += len(unjudged)
        self.owed += sum(tried < self._candidates for tried in unjudged)

    def groups(self) -> list[Group]:
        members: dict[int, dict[int, float]] = {keeper: {} for keeper in sorted(set(self.keepers.values()))}
        for rank, keeper in sorted(self.keepers.items()):
            if rank != keeper:
                is_tied = self._starts.get(rank, rank) == self._starts.get(keeper, keeper)
                members[keeper][rank] = inf if is_tied else self._known[rank][keeper]
        return [
            Group(keeper, {n: min(x, 1.0) for n, x in scores.items()}, all(x == inf for x in scores.values()))
            for keeper, scores in members.items()
        ]

    def _missing(self, bundle: list[int], keeper: int) -> list[Ranks]:
        return [(keeper, rank) for rank in bundle if keeper not in self._known.get(rank, ())]

    def _clashes(self, bundle: list[int], keeper: int) -> bool:
        return any(
            self.keepers.get(other) == keeper and not is_same(score, self._threshold)
            for rank in bundle
            for other, score in self._known.get(rank, {}).items()
        )

    def _tie(self, same: list[Ranks]) -> dict[int, list[int]]:
        """Labels may contradict each other. Then "different" wins, since a wrong merge loses a row."""
        tied: dict[int, list[int]] = {}
        for ranks in same:
            small, large = sorted((tied.setdefault(rank, [rank]) for rank in ranks), key=len)
            apart = (other for rank in small for other, score in self._known[rank].items() if score == -inf)
            if small is not large and not any(tied.get(other) is large for other in apart):
                large += small
                tied |= dict.fromkeys(small, large)
        for bundle in _distinct(tied):
            bundle.sort(key=lambda rank: (self._chosen.get(rank, inf), rank))
        return tied


def _by_rank(labels: Sequence[tuple[Pair, int]], find: Callable[[str], int | None]) -> dict[Ranks, int]:
    found: dict[Ranks, int] = {}
    for pair, label in labels:
        one, other = find(pair.a), find(pair.b)
        if one is not None and other is not None and one != other:
            ranks = min(one, other), max(one, other)
            found[ranks] = min(label, found.get(ranks, label))
    return found


def _distinct(bundle_of: dict[int, list[int]]) -> list[list[int]]:
    return [bundle for rank, bundle in bundle_of.items() if rank == bundle[0]]
