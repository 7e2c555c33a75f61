"""A scorer turns a batch of pairs into scores, and a judge into verdicts. All that is downstream knows only these."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraphrase.core.decision import Band, Question, Verdict
from paraphrase.core.pair import Pair

Scores = NDArray[np.float64]
TextVectors = Mapping[str, NDArray[np.float32]]
ScoreFunction = Callable[[list[tuple[str, str]]], ArrayLike]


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


class Judge(Scorer, Protocol):
    """What the registry makes of any scorer. It reads a pair whole: `documents.long_pairs` takes long ones apart."""

    @property
    def question(self) -> Question: ...

    @property
    def unsure(self) -> Band | None:
        """The scores between which it is unsure, or None if the threshold alone decides."""

    @property
    def checks(self) -> tuple[str, ...]: ...

    @property
    def embedder(self) -> str | None:
        """Whose vectors it needs, if any. A caller that has them passes them, and the texts are not embedded again."""

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores: ...

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]: ...

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        """What `judge` gives, for a caller that has kept the pairs' scores."""


def probabilities(log_odds: Scores, scale: float, offset: float) -> Scores:
    return np.asarray(0.5 + np.tanh((scale * log_odds + offset) / 2) / 2)  # a sigmoid that cannot overflow
