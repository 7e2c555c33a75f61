"""The model-driven orders. The store deals by priority, and at random where there is none yet, so nobody waits."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import StaleError
from paraphrase.evaluation.predictions import Predictions
from paraphrase.scorers import Judge, Scores
from paraphrase.store import Store
from paraphrase.store.records import Project, QueueOrder

BY_MODEL: tuple[QueueOrder, ...] = ("uncertain", "disagreement")
SECOND_OPINION = "catvar"  # a lexical scorer that asks Wikipedia nothing
BATCH = 64


def margins(scores: Scores, threshold: float) -> Scores:
    """How sure a scorer is, from -1 (surely different) through 0 (on its threshold) to 1 (surely the same)."""
    room = np.where(is_same(scores, threshold), 1 - threshold, threshold)
    return np.asarray((scores - threshold) / np.maximum(room, 1e-9))


def priorities(order: QueueOrder, by_scorer: Sequence[Scores], sure: NDArray[np.bool_]) -> Scores:
    """From the margins of the order's scorers, and whether the first is sure.

    Either the unsure pairs come first, from the nearest to the threshold, or the surest opposite verdicts do.
    """
    if order == "uncertain":
        return np.where(sure, 0, 2) - np.abs(by_scorer[0])
    return -by_scorer[0] * by_scorer[1]


def basis(project: Project, scorers: Sequence[Judge]) -> Hashable:
    """What priorities depend on."""
    return project.queue_order, scorers[0].signature, *(scorer.threshold for scorer in scorers)


def rank(
    store: Store,
    predictions: Predictions,
    scorers_for: Callable[[Project], Sequence[Judge]],
    project: Project,
    progress: Progress = silent,
) -> Hashable:
    """Give every unfinished pair its priority, cached scores first. Returns their basis, or None if that changed."""
    scorers = scorers_for(project)
    begun_on = basis(project, scorers)

    def save(pairs: Sequence[Pair], score: Callable[[Judge, Sequence[Pair]], Scores]) -> list[Pair]:
        scores = [score(each, pairs) for each in scorers]
        by_scorer = [margins(its_scores, each.threshold) for each, its_scores in zip(scorers, scores, strict=True)]
        values = priorities(project.queue_order, by_scorer, predictions.sure(scorers[0], pairs, scores[0]))
        by_pair = {pair: None if np.isnan(x) else x for pair, x in zip(pairs, values.tolist(), strict=True)}
        store.queue.prioritise(project, {pair.key(): value for pair, value in by_pair.items()})
        return [pair for pair, value in by_pair.items() if value is None]

    unscored = save(store.queue.unfinished(project), predictions.known)
    for start in range(0, len(unscored), BATCH):
        progress("Scoring pairs for the queue", start, len(unscored))
        try:
            now = store.projects.get(project)
        except StaleError:
            return None
        if basis(now, scorers_for(now)) != begun_on:
            return None
        save(unscored[start : start + BATCH], predictions.complete)
    return begun_on
