"""Scorers with no checks and no unsure scores: the papers' own, and any Python function from pairs to scores."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from paraphrase.core.decision import Question, Verdict, is_same
from paraphrase.core.lazy import once
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.scorers import ScoreFunction, Scorer, Scores, TextVectors


class PlainJudge:
    """The threshold alone decides. It is looked up only for a verdict, so that plain scores need no database."""

    question: Question = "point"
    unsure = None
    checks = ()
    embedder = None

    def __init__(self, scorer: Scorer, look_up_threshold: Callable[[], float]) -> None:
        self.name = scorer.name
        self._scorer, self._look_up_threshold = scorer, look_up_threshold

    @once
    def threshold(self) -> float:
        return self._look_up_threshold()

    @property
    def signature(self) -> str:
        return self._scorer.signature

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        return self._scorer.score(pairs)

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]:
        return self.verdicts(pairs, self.score(pairs)) if pairs else []

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        return [Verdict(score, is_same(score, self.threshold), sure=True) for score in scores.tolist()]


class FunctionScorer:
    threshold = 0.5
    signature = ""  # nothing tells when a function's answers change, so they are never cached

    def __init__(self, function: ScoreFunction) -> None:
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self._function = function

    def score(self, pairs: Sequence[Pair]) -> Scores:
        answer: ArrayLike = self._function([(a, b) for a, b in pairs]) if pairs else []
        try:
            scores = np.asarray(answer, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.name} must return a list or array of numbers, one for each pair.") from error
        if scores.shape != (len(pairs),):
            raise InputError(
                f"{self.name} gave scores of shape {scores.shape} for {len(pairs)} pairs. Give one a pair."
            )
        if len(outside := scores[~((scores >= 0) & (scores <= 1))]):
            raise InputError(f"{self.name} gave the score {outside[0]:g}. Scores lie between 0 and 1.")
        return scores
