"""The model-driven orders. The store deals by priority, and at random where there is none yet, so nobody waits.

To put chosen pairs first, whatever the order: `store.queue.send_to_front(project, pair_keys)`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.evaluation.predictions import Predictions
from paraphrase.scorers import Scorer, Scores
from paraphrase.store import Store
from paraphrase.store.records import Project, QueueOrder

# The lexical scorer is one that asks Wikipedia nothing.
SCORERS: dict[QueueOrder, tuple[str, ...]] = {"uncertain": ("neural",), "disagreement": ("neural", "catvar")}
BATCH = 64


def margins(scores: Scores, threshold: float) -> Scores:
    """How sure a scorer is, from -1 (surely different) through 0 (on its threshold) to 1 (surely the same)."""
    room = np.where(scores >= threshold, 1 - threshold, threshold)
    return np.asarray((scores - threshold) / np.maximum(room, 1e-9))


def priorities(order: QueueOrder, by_scorer: Sequence[Scores]) -> Scores:
    """From the margins of the order's scorers: the least sure first, or the surest opposite verdicts first."""
    return -np.abs(by_scorer[0]) if order == "uncertain" else -by_scorer[0] * by_scorer[1]


def rank(
    store: Store,
    predictions: Predictions,
    scorer_named: Callable[[str], Scorer],
    project: Project,
    progress: Progress = silent,
) -> None:
    """Give every unfinished pair its priority, cached scores first. Ends early if the order or a scorer changes."""
    scorers = [scorer_named(name) for name in SCORERS[project.queue_order]]
    signatures = [scorer.signature for scorer in scorers]

    def save(pairs: Sequence[Pair], score: Callable[[Scorer, Sequence[Pair]], Scores]) -> list[Pair]:
        values = priorities(project.queue_order, [margins(score(each, pairs), each.threshold) for each in scorers])
        by_pair = {pair: None if np.isnan(x) else x for pair, x in zip(pairs, values.tolist(), strict=True)}
        store.queue.prioritise(project, {pair.key(): value for pair, value in by_pair.items()})
        return [pair for pair, value in by_pair.items() if value is None]

    unscored = save(store.queue.unfinished(project.name), predictions.known)
    for start in range(0, len(unscored), BATCH):
        progress("Scoring pairs for the queue", start, len(unscored))
        now = {(other.id, other.name, other.queue_order) for other in store.projects.all()}
        current = [scorer_named(name).signature for name in SCORERS[project.queue_order]]
        if (project.id, project.name, project.queue_order) not in now or current != signatures:
            return
        save(unscored[start : start + BATCH], predictions.complete)
