"""From a network's log-odds to honest probabilities, and the two scores between which it is unsure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress
from paraphrase.scorers import Scores, probabilities
from paraphrase.scorers.limits import fit_unsure
from paraphrase.scorers.models import ModelRecord
from paraphrase.scorers.pipeline import NeuralScorer

PAIRS_AT_ONCE = 32
PRIOR_SPREAD = 0.25
FIRM_SPREAD = 0.1  # a parent's calibration rests on all that it knows, and a project on one domain


def calibrated(
    scorer: NeuralScorer, rows: Sequence[LabelledPair], progress: Progress, passed: float = 0.02, refused: float = 0.02
) -> ModelRecord:
    """Its record, fitted to these pairs. `passed` and `refused` are the shares of sure mistakes to allow.

    The offset moves the boundary between the verdicts, so the threshold itself stays at one half.
    """
    record = scorer.record
    # Whether a second order is skipped depends on the calibration, so here both are read.
    reader = with_record(scorer, replace(record, both_orders=None))
    log_odds = np.zeros(len(rows))
    for start in range(0, len(rows), PAIRS_AT_ONCE):
        progress(f"Calibrating {scorer.name}", start, len(rows))
        batch = slice(start, start + PAIRS_AT_ONCE)
        log_odds[batch] = reader.log_odds([row.pair for row in rows[batch]])
    labels = np.array([row.label for row in rows], float)
    scale, offset = calibrate(log_odds, labels, record.scale, record.offset, firmly=record.parent is not None)
    scores = probabilities(log_odds, scale, offset)
    unsure = record.unsure and fit_unsure(scores, labels, passed=passed, refused=refused, start=record.unsure)
    return replace(record, scale=scale, offset=offset, unsure=unsure)


def with_record(scorer: NeuralScorer, record: ModelRecord) -> NeuralScorer:
    return replace(scorer, model=replace(scorer.model, record=record))


def calibrate(
    log_odds: Scores, labels: Scores, scale: float = 1.0, offset: float = 0.0, *, firmly: bool = False
) -> tuple[float, float]:
    """Platt scaling. It leaves `scale` and `offset` only as far as the labels insist, so a handful cannot do harm."""
    prior, spread = np.array([np.log(scale), offset]), FIRM_SPREAD if firmly else PRIOR_SPREAD

    def loss(point: Scores) -> float:
        misfit = _cross_entropy(np.exp(point[0]) * log_odds + point[1], labels)
        return misfit + float(np.square((point - prior) / spread).sum() / 2)

    log_scale, offset = minimize(loss, prior).x
    return round(float(np.exp(log_scale)), 4), round(float(offset), 4)


def _cross_entropy(log_odds: Scores, labels: Scores) -> float:
    return float((np.logaddexp(0, log_odds) - labels * log_odds).sum())
