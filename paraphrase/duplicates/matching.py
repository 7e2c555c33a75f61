"""Each text of one list against the texts of another."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Embed, Judge
from paraphrase.duplicates.judging import log_odds
from paraphrase.duplicates.neighbours import nearest
from paraphrase.duplicates.repeats import Repeats
from paraphrase.text.embeddings import Vectors

# Both were chosen on the development lists of benchmarks.duplicates.
CLOSEST_JUDGED = 5
COSINE_LOG_ODDS = 20


class Hit(NamedTuple):
    line: int
    score: float
    cosine: float
    is_exact: bool


class Hits(NamedTuple):
    by_line: dict[int, list[Hit]]  # best first
    judged: int


Ranking = Callable[[list[Hit]], list[Hit]]


def by_score(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def by_score_and_cosine(threshold: float, hits: list[Hit]) -> list[Hit]:
    """A judge tells a duplicate from a near miss, but the cosine is better at choosing among texts that it accepts.

    So paraphrases come first, in an order that both decide. No hit then keeps a score above that of the one before it.
    """

    def merit(hit: Hit) -> tuple[bool, bool, float]:
        return hit.is_exact, is_same(hit.score, threshold), float(log_odds(hit.score)) + COSINE_LOG_ODDS * hit.cosine

    ranked = sorted(hits, key=merit, reverse=True)
    scores = accumulate((hit.score for hit in ranked), min)
    return [hit._replace(score=score) for hit, score in zip(ranked, scores, strict=True)]


def candidates_of(
    queries: Vectors, targets: Vectors, count: int, progress: Progress = silent
) -> list[dict[int, float]]:
    """The targets to judge for each query, with their cosines, closest first."""
    rows, cosines = nearest(queries, targets, count, progress)
    return [
        {row: cosine for row, cosine in zip(*found, strict=True) if np.isfinite(cosine)}
        for found in zip(rows.tolist(), cosines.tolist(), strict=True)
    ]


def find_hits(
    queries: Repeats,
    targets: Repeats,
    target_vectors: Callable[[], Vectors],
    embed: Embed,
    judge: Judge,
    ranking: Ranking,
    *,
    top: int,
    candidates: int,
    progress: Progress = silent,
) -> Hits:
    """The `top` rows for each query, of its closest `candidates` texts. Where exact hits fill them, no model runs."""
    exact = [targets.find(text) for text in queries.texts]
    hits = [[] if n is None else [Hit(line, 1.0, 1.0, True) for line in targets.lines[n][:top]] for n in exact]
    asked = [n for n, found in enumerate(hits) if len(found) < top]
    wanted: list[tuple[int, int, float]] = []
    if asked:
        vectors = embed([queries.texts[n] for n in asked], progress)
        near = candidates_of(vectors, target_vectors(), max(top, candidates), progress)
        for n, cosines in zip(asked, near, strict=True):
            wanted += [(n, target, cosine) for target, cosine in cosines.items() if target != exact[n]]
        scores = judge([Pair(queries.texts[n], targets.texts[target]) for n, target, _ in wanted], progress)
        for (n, target, cosine), score in zip(wanted, scores.tolist(), strict=True):
            hits[n] += [Hit(line, score, cosine, False) for line in targets.lines[target][:top]]
    best = [ranking(found)[:top] for found in hits]
    return Hits({line: found for lines, found in zip(queries.lines, best, strict=True) for line in lines}, len(wanted))
