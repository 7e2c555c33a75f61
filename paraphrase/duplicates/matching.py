"""Each text of one list against the texts of another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Embed, Judge
from paraphrase.duplicates.neighbours import nearest
from paraphrase.duplicates.repeats import Repeats
from paraphrase.text.embeddings import Vectors


class Hit(NamedTuple):
    line: int
    score: float
    is_exact: bool


class Hits(NamedTuple):
    by_line: dict[int, list[Hit]]  # best first
    judged: int


def candidates_of(
    queries: Vectors, targets: Vectors, top: int, most: int, progress: Progress = silent
) -> list[list[int]]:
    """The targets to judge for each query, closest first."""
    rows, cosines = nearest(queries, targets, max(top, most), progress)
    return [near[is_found].tolist() for near, is_found in zip(rows, np.isfinite(cosines), strict=True)]


def find_hits(
    queries: Repeats,
    targets: Repeats,
    target_vectors: Callable[[], Vectors],
    embed: Embed,
    judge: Judge,
    *,
    top: int,
    candidates: int,
    progress: Progress = silent,
) -> Hits:
    """The `top` rows for each query, of its closest `candidates` texts. Where exact hits fill them, no model runs."""
    exact = [targets.find(text) for text in queries.texts]
    hits = [[] if n is None else [Hit(line, 1.0, True) for line in targets.lines[n][:top]] for n in exact]
    asked = [n for n, found in enumerate(hits) if len(found) < top]
    wanted: list[tuple[int, int]] = []
    if asked:
        vectors = embed([queries.texts[n] for n in asked], progress)
        for n, near in zip(asked, candidates_of(vectors, target_vectors(), top, candidates, progress), strict=True):
            wanted += [(n, target) for target in near if target != exact[n]]
        scores = judge([Pair(queries.texts[n], targets.texts[target]) for n, target in wanted], progress)
        for (n, target), score in zip(wanted, scores.tolist(), strict=True):
            hits[n] += [Hit(line, score, False) for line in targets.lines[target][:top]]
    best = [sorted(found, key=lambda hit: -hit.score)[:top] for found in hits]
    return Hits({line: found for lines, found in zip(queries.lines, best, strict=True) for line in lines}, len(wanted))
