"""Labels worth checking: those that contradict each other, and those that a model confidently disputes."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from paraphrase.core.decision import is_same
from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress, silent
from paraphrase.core.sentences import Graph, identity
from paraphrase.evaluation.predictions import Predictions
from paraphrase.scorers import Judge, Scores
from paraphrase.scorers.models import Models

CONFIDENT = 0.8
LONGEST_CHAIN = 4  # meanings drift, so a longer chain of "same" proves nothing about its ends
MANY_LINKS = 8


class Opinion(NamedTuple):
    model: str
    score: float


class Dispute(NamedTuple):
    example: LabelledPair
    doubt: float  # the model's probability for the other label


class Contradiction(NamedTuple):
    """A chain of "same meaning" leads from one sentence of `different` to the other. One of these labels is wrong."""

    different: LabelledPair
    chain: tuple[LabelledPair, ...]


def disputes(examples: Sequence[LabelledPair], scores: Scores, thresholds: Sequence[float]) -> list[Dispute]:
    """The labels whose opposite is both the model's verdict and very probable, the most doubtful first."""
    doubts = [
        Dispute(example, abs(example.label - score))
        for example, score, threshold in zip(examples, scores.tolist(), thresholds, strict=True)
        if example.label is not None and example.label != is_same(score, threshold)
    ]
    return sorted((dispute for dispute in doubts if dispute.doubt >= CONFIDENT), key=lambda dispute: -dispute.doubt)


def opinions(
    examples: Sequence[LabelledPair],
    model: str,
    models: Models,
    scorer_named: Callable[[str], Judge],
    predictions: Predictions,
    progress: Progress = silent,
) -> dict[str, Opinion | None]:
    """By pair key, the score of `model` or, if that has trained on the pair, of its newest ancestor that has not."""
    pairs = {example.pair.key(): example.pair for example in examples}
    found: dict[str, Opinion | None] = dict.fromkeys(pairs)
    for name in models.lineage(model):
        seen = models.trained_on(name)
        if keys := [key for key in pairs if not found[key] and key not in seen]:
            scores = predictions.complete(scorer_named(name), [pairs[key] for key in keys], progress)
            found |= {key: Opinion(name, score) for key, score in zip(keys, scores.tolist(), strict=True)}
    return found


def contradictions(examples: Sequence[LabelledPair]) -> list[Contradiction]:
    """Each "different meaning" that a chain of "same meaning" denies, with the shortest chain; short ones first."""
    numbers: dict[str, int] = {}  # sets of numbers, unlike sets of texts, keep their order from run to run
    ends = [[numbers.setdefault(identity(text), len(numbers)) for text in example.pair] for example in examples]
    same = {(a, b): example for (a, b), example in zip(ends, examples, strict=True) if example.label == 1}
    paths, found = _Paths(Graph(same)), []
    for (a, b), example in zip(ends, examples, strict=True):
        if example.label == 0 and (path := paths.shortest(a, b)):
            found.append(Contradiction(example, tuple(same.get((x, y)) or same[y, x] for x, y in pairwise(path))))
    return sorted(found, key=lambda contradiction: len(contradiction.chain))


class _Paths:
    """Short paths, always sought from the end with fewer links.

    Thousands of queries may hang on a few FAQ entries. Their searches reach those hubs in a step, and what lies
    between two hubs is remembered, so the work grows with the number of labels and not with its square.
    """

    def __init__(self, graph: Graph[int]) -> None:
        self._neighbours = graph.neighbours
        self._group = {node: group[0] for group in graph.groups() for node in group}
        self._between_hubs: dict[tuple[int, int, int], tuple[int, ...]] = {}

    def shortest(self, a: int, b: int) -> tuple[int, ...]:
        if a == b or self._group.get(a, a) != self._group.get(b, b):
            return ()
        return next(filter(None, (self._of_length(a, b, links) for links in range(1, LONGEST_CHAIN + 1))), ())

    def _of_length(self, a: int, b: int, links: int) -> tuple[int, ...]:
        near = self._neighbours[a]
        if links == 1:
            return (a, b) if b in near else ()
        if len(near) > len(self._neighbours[b]):
            return self._of_length(b, a, links)[::-1]
        if (path := self._between_hubs.get((a, b, links))) is None:
            steps = near & self._neighbours[b] if links == 2 else near
            path = next(((a, *rest) for step in steps if (rest := self._of_length(step, b, links - 1))), ())
            if len(near) > MANY_LINKS:
                self._between_hubs[a, b, links] = path
        return path
