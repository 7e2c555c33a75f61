"""Merge the sure duplicates into groups, and link the groups that are likely to repeat each other.

Texts are placed in the order of their rank. Each is judged against the keepers of its closest neighbours, and joins the
first that it is surely the same as. If there is none, it becomes a keeper. So groups do not chain.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from paraphrase.core.decision import Verdict
from paraphrase.core.progress import Progress, silent
from paraphrase.core.sentences import Graph
from paraphrase.duplicates.candidates import Candidates
from paraphrase.duplicates.decisions import Constraints, Decisions
from paraphrase.duplicates.judging import RowJudge, RowPair

Link = tuple[int, int]  # two texts

AT_ONCE = 512  # texts being placed, whose pairs are judged in one batch


class Limits(NamedTuple):
    judged_cosine: float  # from here a text is judged against a keeper, and may be removed
    likely_cosine: float  # from here two kept texts are offered for review
    likely_score: float  # unless they were judged, and scored less than this
    candidates: int  # the most groups that a text is tried against
    judges_likely: bool  # whether those that are offered are judged too, and ranked by their scores


@dataclass(frozen=True, repr=False)
class Grouping:
    keepers: dict[int, int]  # for every text
    possible: dict[int, int]  # for a keeper, another that it may repeat; likeliest first
    verdicts: dict[Link, Verdict]  # by keeper and text
    constraints: Constraints


def group(
    candidates: Candidates, judge: RowJudge, limits: Limits, decisions: Decisions, progress: Progress = silent
) -> Grouping:
    constraints = Constraints(decisions, candidates.repeats, candidates.ranks)
    groups = _Groups(candidates, judge, limits, constraints, dict(constraints.keepers))
    groups.merge_sure(progress)
    links = groups.link_likely(progress)
    if limits.judges_likely:
        links = groups.by_score(links, progress)
    return Grouping(groups.keepers, groups.directed(links), groups.verdicts, constraints)


@dataclass
class _Groups:
    candidates: Candidates
    judge: RowJudge
    limits: Limits
    constraints: Constraints
    keepers: dict[int, int]  # for each text that has been placed
    verdicts: dict[Link, Verdict] = field(default_factory=dict)

    def merge_sure(self, progress: Progress) -> None:
        near, ranks = self._placed_before(), self.candidates.ranks
        self.keepers |= {text: text for text in range(len(ranks)) if text not in self.keepers and text not in near}
        waiting, placing = iter(sorted(near, key=lambda text: ranks[text])), list[int]()
        settled = len(self.keepers)

        def report(note: str = "", done: float = 0, total: float | None = None) -> None:
            progress("Judging candidates", len(self.keepers) - settled, len(near))

        while placing := [*placing, *islice(waiting, AT_ONCE - len(placing))]:
            report()
            wanted = [pair for text in placing if (pair := self._place(text, near[text]))]
            verdicts = self.judge.judge([self._rows(*pair) for pair in wanted], report)
            self.verdicts.update(zip(wanted, verdicts, strict=True))
            placing = [text for text in placing if text not in self.keepers]

    def _placed_before(self) -> dict[int, list[int]]:
        """For each text that may be removed, its close neighbours that rank before it or that a person has placed."""
        near = defaultdict(list)
        for earlier, later in self.candidates.links(self.limits.judged_cosine):
            if later not in self.keepers:
                near[later].append(earlier)
            elif earlier not in self.keepers:
                near[earlier].append(later)
        return near

    def _place(self, text: int, neighbours: list[int]) -> Link | None:
        """Place the text if that can be done yet. Otherwise give the pair that must be judged first, if any."""
        if any(neighbour not in self.keepers for neighbour in neighbours):
            return None
        strangers = {self.keepers.get(other) for other in self.constraints.apart.get(text, ())}
        keepers = {self.keepers[neighbour] for neighbour in neighbours} - strangers
        cosines = {keeper: self.candidates.cosine(keeper, text) for keeper in keepers}
        for keeper in sorted(keepers, key=lambda keeper: (-cosines[keeper], keeper))[: self.limits.candidates]:
            if cosines[keeper] < self.limits.judged_cosine or self.judge.conflict(self._rows(keeper, text)):
                continue
            if (keeper, text) not in self.verdicts:
                return keeper, text
            if self.verdicts[keeper, text].outcome == "same":
                self.keepers[text] = keeper
                return None
        self.keepers[text] = text
        return None

    def link_likely(self, progress: Progress) -> list[Link]:
        """The closest links that close no circle: Kruskal's forest. So n duplicates cost n - 1 decisions."""
        apart = {
            (self.keepers[one], self.keepers[other]) for one, them in self.constraints.apart.items() for other in them
        }
        links = self.candidates.links(self.limits.likely_cosine)
        forest, likely, refusals = DisjointSet(self.keepers.values()), [], Counter[int]()
        for done, texts in enumerate(links):
            if done % AT_ONCE == 0:
                progress("Finding likely duplicates", done, len(links))
            one, other = (self.keepers[text] for text in texts)
            if forest.connected(one, other) or refusals[other] >= self.limits.candidates:
                continue
            if (one, other) in apart:
                forest.merge(one, other)  # or each "different" would only bring up the next, less likely, link
            elif self._differ(one, other):
                refusals[other] += 1
            else:
                forest.merge(one, other)
                likely.append((one, other))
        return likely

    def by_score(self, links: list[Link], progress: Progress) -> list[Link]:
        """The highest first, and without those that turn out to be surely different."""
        self.verdicts.update(zip(links, self.judge.judge([self._rows(*link) for link in links], progress), strict=True))
        return sorted((link for link in links if not self._differ(*link)), key=lambda link: -self.verdicts[link].score)

    def _differ(self, one: int, other: int) -> bool:
        verdict = self.verdicts.get((one, other)) or self.verdicts.get((other, one))
        if verdict:
            return verdict.outcome == "different" and verdict.score < self.limits.likely_score
        return self.judge.conflict(self._rows(one, other))

    def directed(self, links: list[Link]) -> dict[int, int]:
        """Each link points towards the best keeper of its tree, which itself is no possible duplicate."""
        graph, seen = Graph(links), set[int]()
        roots = sorted(graph.neighbours, key=lambda n: (n not in self.constraints.keepers, self.candidates.ranks[n]))
        walked = (text for root in roots if root not in seen for text in graph.walk(root, seen))
        order = {text: place for place, text in enumerate(walked)}
        return dict((one, other) if order[one] > order[other] else (other, one) for one, other in links)

    def _rows(self, one: int, other: int) -> RowPair:
        return self.candidates.repeats.texts[one], self.candidates.repeats.texts[other]
