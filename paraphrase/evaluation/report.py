"""One scorer measured on one set of labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter

from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation.metrics import Figures, always_yes, measure, pearson
from paraphrase.evaluation.slices import SliceErrors, by_topic, error_rates
from paraphrase.scorers import Scorer


@dataclass(frozen=True)
class Evaluation:
    scorer: str
    signature: str
    figures: Figures
    always_yes: Figures
    unlabelled: int  # left out of every figure but Pearson's r
    pearson: float | None
    topics: list[SliceErrors]

    def to_json(self) -> dict[str, Any]:
        return {
            "scorer": self.scorer,
            "signature": self.signature,
            **TypeAdapter(Figures).dump_python(self.figures, mode="json"),
            "pearson": self.pearson,
            "unlabelled": self.unlabelled,
            "always_yes": {"accuracy": self.always_yes.accuracy, "f1": self.always_yes.f1},
            "topics": [topic.to_json() for topic in self.topics],
        }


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
        scorer=scorer.name,
        signature=scorer.signature,
        figures=measure(labels, decided_scores, threshold),
        always_yes=always_yes(labels),
        unlabelled=len(labelled_pairs) - len(decided),
        pearson=pearson(grades, scores[[item.grade is not None for item in labelled_pairs]]),
        topics=error_rates(by_topic(decided), (decided_scores >= threshold) != labels),
    )
