"""From a list of sentences to pairs that are worth reading or labelling, or to its groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from paraphrase.core.decision import is_same
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Embed, Judge, Ranks
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.grouping import Grouping, group
from paraphrase.duplicates.repeats import Repeats
from paraphrase.duplicates.shortlist import Shortlist, shortlist
from paraphrase.errors import InputError

LINKS = 5  # of each sentence, to earlier ones
LEAST_LINK_COSINE = 0.4  # lower than for a duplicate, since near misses are wanted too


class Candidate(NamedTuple):
    pair: Pair
    score: float
    cosine: float  # 0 where they are not among each other's closest


@dataclass(frozen=True)
class Mined:
    candidates: list[Candidate]  # the judged ones, highest score first
    groups: list[list[int]]  # the lines of sentences that mean the same, largest group first
    signature: str
    threshold: float
    sentences: int
    repeats: int
    unjudged: int

    def for_queue(self, limit: int | None = None) -> list[Pair]:
        """Likely paraphrases by turns with hard negatives: the pairs that look closest yet are judged different."""
        same = [found for found in self.candidates if is_same(found.score, self.threshold)]
        hard = sorted(self.candidates[len(same) :], key=lambda found: -found.cosine)
        return [found.pair for found in chain.from_iterable(zip_longest(same, hard)) if found][:limit]

    def summary(self) -> str:
        same = sum(is_same(found.score, self.threshold) for found in self.candidates)
        repeats = f" and {counted(self.repeats, 'exact repeat')}" if self.repeats else ""
        left = f" Left unjudged: {counted(self.unjudged, 'less similar candidate')}." if self.unjudged else ""
        return (
            f"{counted(self.sentences, 'distinct sentence')}{repeats}. "
            f"{counted(len(self.candidates), 'candidate pair')} judged, {same:,} with the same meaning.{left}"
        )


def mine(
    lines: Mapping[int, str],
    embed: Embed,
    judge: Judge,
    *,
    threshold: float,
    signature: str,
    limit: int | None,
    grouping: bool = False,
    progress: Progress = silent,
) -> Mined:
    """Judge at most `limit` pairs: the closest or, with `grouping`, those that the groups depend on."""
    if len(lines) < 2:
        raise InputError(f"The list has {counted(len(lines), 'sentence')}. Give 2 or more.")
    found = shortlist(Repeats(lines), embed, central=grouping, progress=progress)
    links = _links(found)
    if grouping:
        grouped = group(found, threshold, Decisions(), judge=judge, limit=limit, progress=progress)
    else:
        closest = list(links)[:limit]
        scores = judge([found.pair(*ranks) for ranks in closest], progress).tolist()
        grouped = group(found, threshold, Decisions(), scores=dict(zip(closest, scores, strict=True)))
    candidates = [Candidate(found.pair(*ranks), x, links.get(ranks, 0.0)) for ranks, x in grouped.scores.items()]
    return Mined(
        candidates=sorted(candidates, key=lambda candidate: -candidate.score),
        groups=_lines(found, grouped),
        signature=signature,
        threshold=threshold,
        sentences=len(found),
        repeats=len(lines) - len(found),
        unjudged=grouped.owed if grouping else len(links) - len(candidates),
    )


def _links(found: Shortlist) -> dict[Ranks, float]:
    """Each text with its closest earlier ones. With their cosines, closest first."""
    earlier, cosines = found.earlier.closest(LINKS)
    later, places = np.nonzero(cosines >= LEAST_LINK_COSINE)
    links = zip(earlier[later, places].tolist(), later.tolist(), cosines[later, places].tolist(), strict=True)
    return {(one, other): cosine for one, other, cosine in sorted(links, key=lambda link: -link[2])}


def _lines(found: Shortlist, grouped: Grouping) -> list[list[int]]:
    groups = (
        sorted(line for rank in (keeper, *members) for line in found.lines(rank)) for keeper, members in grouped.groups
    )
    return sorted(groups, key=lambda lines: (-len(lines), lines[0]))
