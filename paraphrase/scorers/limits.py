"""Fit the two scores between which a model is unsure."""

import math

import numpy as np
from numpy.typing import ArrayLike

from paraphrase.core.decision import Band
from paraphrase.scorers import Scores

STEP = 0.0001  # limits are stored to four places


def fit_unsure(
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    passed: float = 0.04,
    refused: float = 0.04,
    start: Band = (0.0, 1.0),
) -> Band:
    """The narrowest band around one half that keeps the two kinds of sure mistake within their shares.

    `passed` is the share of different pairs that may be surely the same, and `refused` the share of same pairs that
    may be surely different. With too few labels to promise a share, that limit of `start` can widen and not narrow.
    """
    scores, is_same = np.asarray(scores, dtype=float), np.asarray(labels, dtype=bool)
    low = -_limit(-scores[is_same], refused, -start[0])
    high = _limit(scores[~is_same], passed, start[1] - STEP) + STEP
    return round(min(low, 0.5), 4), round(min(max(high, 0.5), 1.0), 4)


def _limit(scores: Scores, share: float, start: float) -> float:
    """A new score like these exceeds the k-th highest of n with a chance of k / (n + 1)."""
    rank = math.floor(share * (len(scores) + 1))
    return float(np.sort(scores)[-rank]) if rank else float(scores.max(initial=start))
