"""Any Python function from pairs to scores, as a scorer."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.scorers import Scores

ScoreFunction = Callable[[list[tuple[str, str]]], ArrayLike]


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
