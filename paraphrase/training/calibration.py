"""Platt scaling: the scale and offset that turn a network's log-odds into honest probabilities."""

import numpy as np
from scipy.optimize import minimize

from paraphrase.scorers import Scores

PRIOR_SPREAD = 0.25


def calibrate(log_odds: Scores, labels: Scores, scale: float = 1.0, offset: float = 0.0) -> tuple[float, float]:
    """Start from `scale` and `offset`, and leave them only as far as the labels insist: a handful cannot do harm."""
    prior = np.array([np.log(scale), offset])

    def loss(point: Scores) -> float:
        calibrated = np.exp(point[0]) * log_odds + point[1]
        misfit = np.logaddexp(0, calibrated) - labels * calibrated
        return float(misfit.sum() + np.square((point - prior) / PRIOR_SPREAD).sum() / 2)

    log_scale, offset = minimize(loss, prior).x
    return round(float(np.exp(log_scale)), 4), round(float(offset), 4)
