"""A scorer's verdicts on the pairs being browsed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraphrase.scorers import Scorer, Scores
from paraphrase.ui.errors.sources import Pairs

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Verdicts:
    """A pair that is not scored yet has a score of NaN, and is neither right nor wrong."""

    pairs: Pairs
    scorer: Scorer
    signature: str
    scores: Scores
    threshold: float

    @property
    def scored(self) -> Mask:
        return ~np.isnan(self.scores)

    @property
    def same(self) -> Mask:
        return self.scores >= self.threshold

    @property
    def wrong(self) -> Mask:
        return np.asarray(self.scored & (self.same != self.pairs.labels))

    @property
    def right(self) -> Mask:
        return self.scored & ~self.wrong
