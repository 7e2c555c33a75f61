"""Two judges as one: a quick one scores every pair, and a careful one decides its close calls."""

from collections.abc import Sequence

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.duplicates import Judge
from paraphrase.scorers import Scores

CLOSE_LOG_ODDS = 0.5  # either side of the threshold
SUREST = 1e-9


def log_odds(scores: Scores | float) -> Scores:
    clipped = np.clip(scores, SUREST, 1 - SUREST)
    return np.asarray(np.log(clipped / (1 - clipped)))


def close_band(threshold: float) -> tuple[float, float]:
    """The least and the greatest score of a close call."""
    low, high = 1 / (1 + np.exp([CLOSE_LOG_ODDS, -CLOSE_LOG_ODDS] - log_odds(threshold)))
    return float(low), float(high)


def with_close_calls(quick: Judge, careful: Judge, threshold: float) -> Judge:
    low, high = close_band(threshold)

    def judge(pairs: Sequence[Pair], progress: Progress) -> Scores:
        scores = quick(pairs, progress)
        close = np.flatnonzero((low <= scores) & (scores <= high)).tolist()
        scores[close] = careful([pairs[index] for index in close], progress)
        return scores

    return judge
