"""A scorer turns a batch of pairs into scores. Everything downstream knows scorers by this protocol alone."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.pair import Pair

Scores = NDArray[np.float64]


class Scorer(Protocol):
    """Building one is cheap: models load on the first call to `score`, which any thread may make."""

    @property
    def name(self) -> str: ...

    @property
    def threshold(self) -> float:
        """A score at or above this says "same meaning"."""

    @property
    def signature(self) -> str:
        """Names whatever changes the number, and keys every cached score."""

    def score(self, pairs: Sequence[Pair]) -> Scores:
        """One score in [0, 1] a pair, the same whichever text comes first."""
