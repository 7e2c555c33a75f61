"""Curves across all thresholds, for the summary behind the Benchmarks page."""

import numpy as np
from numpy.typing import ArrayLike

from paraphrase.core.decision import is_same
from paraphrase.evaluation.metrics import calibration_bin
from paraphrase.evaluation.summary import CalibrationPoint, OperatingPoint

CURVE_POINTS = 50


def precision_recall(labels: ArrayLike, scores: ArrayLike) -> list[OperatingPoint]:
    """Precision at evenly spaced recalls, or at as many of them as tied scores allow."""
    labels, scores = np.asarray(labels, dtype=bool), np.asarray(scores, dtype=np.float64)
    if not labels.any():
        return []
    thresholds = np.unique(np.sort(scores[labels])[np.arange(CURVE_POINTS) * labels.sum() // CURVE_POINTS])
    verdicts = {threshold: is_same(scores, threshold) for threshold in thresholds.tolist()}
    return [OperatingPoint(at, float(labels[same].mean()), float(same[labels].mean())) for at, same in verdicts.items()]


def calibration(labels: ArrayLike, scores: ArrayLike) -> list[CalibrationPoint]:
    """For each tenth of the scale that holds a score, the mean score and the share that are paraphrases."""
    labels, scores = np.asarray(labels), np.asarray(scores, dtype=np.float64)
    bins = calibration_bin(scores)
    members = [bins == index for index in np.unique(bins)]
    return [CalibrationPoint(float(scores[m].mean()), float(labels[m].mean()), int(m.sum())) for m in members]


def best_threshold(labels: ArrayLike, scores: ArrayLike) -> float:
    """The hundredth that gives the highest accuracy, the middle one of any that tie. Never give it a test split."""
    thresholds, scores = np.arange(101) / 100, np.asarray(scores, dtype=np.float64)
    right = np.array([(is_same(scores, threshold) == np.asarray(labels)).sum() for threshold in thresholds])
    best = thresholds[right == right.max()]
    return float(best[len(best) // 2])
