"""One scorer measured on one set of labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter

from paraphrase.core.decision import is_same
from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation.metrics import Figures, always_yes, measure, pearson
from paraphrase.evaluation.slices import SliceErrors, by_topic, error_rates
from paraphrase.scorers import Scorer


@dataclass(frozen=True)
class Evaluation(Figures):
    scorer: str
    signature: str
    always_yes: Figures
    unlabelled: int  # left out of every figure but Pearson's r
    pearson: float | None
    topics: list[SliceErrors]

    @property
    def figures(self) -> Figures:
        return Figures(**{name: getattr(self, name) for name in Figures.__dataclass_fields__})

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def evaluate(
    scorer: Scorer, labelled_pairs: Sequence[LabelledPair], scores: ArrayLike, threshold: float | None = None
) -> Evaluation:
    """Measure `scores`, one for each pair, at the scorer's own threshold unless another is given."""
    scores = np.asarray(scores, dtype=np.float64)
    threshold = scorer.threshold if threshold is None else threshold
    decided = [item for item in labelled_pairs if item.label is not None]
    labels = np.array([item.label for item in decided], dtype=np.int64)
    decided_scores = scores[[item.label is not None for item in labelled_pairs]]
    grades = [item.grade for item in labelled_pairs if item.grade is not None]
    return Evaluation(
        **vars(measure(labels, decided_scores, threshold)),
        scorer=scorer.name,
        signature=scorer.signature,
        always_yes=always_yes(labels),
        unlabelled=len(labelled_pairs) - len(decided),
        pearson=pearson(grades, scores[[item.grade is not None for item in labelled_pairs]]),
        topics=error_rates(by_topic(decided), is_same(decided_scores, threshold) != labels),
    )


def as_json(result: object) -> dict[str, Any]:
    """Any of this package's results as plain lists, dictionaries and numbers."""
    return dict(TypeAdapter(type(result)).dump_python(result, mode="json"))
