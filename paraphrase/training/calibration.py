"""Platt scaling: the scale and offset that turn a network's log-odds into honest probabilities."""

import numpy as np
from scipy.optimize import minimize

from paraphrase.scorers import Scores

PRIOR_SPREAD = 0.25
FIRM_SPREAD = 0.1  # a parent's calibration rests on all that it knows, and a project on one domain


def calibrate(
    log_odds: Scores, labels: Scores, scale: float = 1.0, offset: float = 0.0, *, firmly: bool = False
) -> tuple[float, float]:
    """Start from `scale` and `offset`, and leave them only as far as the labels insist: a handful cannot do harm."""
    prior, spread = np.array([np.log(scale), offset]), FIRM_SPREAD if firmly else PRIOR_SPREAD

    def loss(point: Scores) -> float:
        misfit = _cross_entropy(np.exp(point[0]) * log_odds + point[1], labels)
        return misfit + float(np.square((point - prior) / spread).sum() / 2)

    log_scale, offset = minimize(loss, prior).x
    return round(float(np.exp(log_scale)), 4), round(float(offset), 4)


def _cross_entropy(log_odds: Scores, labels: Scores) -> float:
    return float((np.logaddexp(0, log_odds) - labels * log_odds).sum())
