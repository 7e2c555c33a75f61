"""How well scores match labels. A figure that the pairs do not define is None."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import PlainSerializer

from paraphrase.core.decision import is_same

Floats = NDArray[np.float64]

TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
    "calibration_error": "Calibration error",
}
MEANINGS = {
    "accuracy": "The share of verdicts that are right",
    "balanced_accuracy": "Accuracy as if half of the pairs meant the same: any constant answer gets 0.5",
    "precision": "The share of “same” verdicts that are right",
    "recall": "The share of paraphrases that are found",
    "f1": "Precision and recall in one figure",
    "auc": "The chance that a paraphrase outscores a pair that is not one",
    "calibration_error": "How far scores are from being probabilities: lower is better",
}
CALIBRATION_BINS = 10
RESAMPLES = 1_000
SCORE_BANDS = 200
SEED = 0

AS_OBJECT = PlainSerializer(lambda row: row._asdict())  # in JSON a named tuple is otherwise a list


class Interval(NamedTuple):
    """A 95% interval."""

    low: float
    high: float


class Confusion(NamedTuple):
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


@dataclass(frozen=True)
class Figures:
    pairs: int
    positives: int
    threshold: float
    accuracy: float | None
    balanced_accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None
    calibration_error: float | None
    intervals: dict[str, Interval | None]  # by metric; None where every resample gives the same figure
    confusion: Annotated[Confusion, AS_OBJECT]

    def shown(self, metric: str) -> str:
        return shown(getattr(self, metric), self.intervals.get(metric))


def measure(labels: ArrayLike, scores: ArrayLike, threshold: float) -> Figures:
    """Figures for labels of 0 or 1, where a score at or above `threshold` says 1, with seeded bootstrap intervals."""
    labels, scores = np.asarray(labels, dtype=np.int64), np.asarray(scores, dtype=np.float64)
    if labels.shape != scores.shape or np.isnan(scores).any():
        raise ValueError("Every label needs a score.")
    exact = _Tally.of(labels, scores, np.unique(scores)).figures(threshold)
    resampled = _Tally.of(labels, scores, _band_edges(labels, scores, threshold)).resampled().figures(threshold)
    return Figures(
        pairs=len(labels),
        positives=int(labels.sum()),
        threshold=threshold,
        **{name: defined(exact[name]) for name in TITLES},
        intervals={name: percentile_interval(resampled[name], exact[name]) for name in TITLES},
        confusion=confusion(labels, is_same(scores, threshold)),
    )


def always_yes(labels: ArrayLike) -> Figures:
    """The baseline that calls every pair a paraphrase."""
    return measure(labels, np.ones(np.shape(labels)), 0.5)


def pearson(grades: Sequence[float], scores: ArrayLike) -> float | None:
    """Pearson's r between graded similarity and scores."""
    if len(set(grades)) < 2 or np.ptp(scores) == 0:
        return None
    return float(np.corrcoef(grades, np.asarray(scores, dtype=np.float64))[0, 1])


def confusion(labels: ArrayLike, verdicts: ArrayLike) -> Confusion:
    cells = 2 * np.asarray(labels, dtype=np.int64) + np.asarray(verdicts, dtype=np.int64)
    return Confusion(*np.bincount(cells, minlength=4).tolist())


def shown(figure: float | None, interval: Interval | None = None) -> str:
    """A figure as every table prints it: "0.812 (0.790 to 0.834)", or a dash if it is undefined."""
    if figure is None:
        return "–"
    return f"{figure:.3f} ({interval.low:.3f} to {interval.high:.3f})" if interval else f"{figure:.3f}"


def verdict_figures(tn: Any, fp: Any, fn: Any, tp: Any) -> dict[str, Floats]:
    """The figures of a confusion matrix, or of arrays of them. NaN where undefined."""
    return {
        "accuracy": ratio(tp + tn, tp + tn + fp + fn),
        "balanced_accuracy": (ratio(tp, tp + fn) + ratio(tn, tn + fp)) / 2,
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
    }


def ratio(part: Any, whole: Any) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan), dtype=np.float64)


def defined(figure: Floats) -> float | None:
    return None if np.isnan(figure) else float(figure)


def resample(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Bootstrap replicates of a table of counts, along a new first axis.

    Drawing n pairs with replacement is one multinomial draw over the table's cells, whatever n is.
    """
    total = int(counts.sum())
    drawn = np.zeros((RESAMPLES, *counts.shape), dtype=np.int64)
    if total:
        drawn[:, counts > 0] = np.random.default_rng(SEED).multinomial(total, counts[counts > 0] / total, RESAMPLES)
    return drawn


def percentile_interval(resampled: Floats, figure: Floats) -> Interval | None:
    """The middle 95% of the replicates, stretched to hold the figure: resampling biases calibration error upwards."""
    resampled = resampled[~np.isnan(resampled)]
    if resampled.size == 0 or np.ptp(resampled) < 1e-12:
        return None
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Interval(min(float(low), float(figure)), max(float(high), float(figure)))


def calibration_bin(scores: Floats) -> NDArray[np.int64]:
    return np.searchsorted(np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS, scores, side="right")


def _band_edges(labels: NDArray[np.int64], scores: Floats, threshold: float) -> Floats:
    """Narrow bands of score, none of which straddles the threshold or a calibration bin."""
    steps = np.linspace(0, 1, SCORE_BANDS)
    quantiles = [np.quantile(scores[labels == label], steps, method="lower") for label in np.unique(labels)]
    return np.unique(np.concatenate([np.arange(CALIBRATION_BINS) / CALIBRATION_BINS, [threshold], *quantiles]))


@dataclass(frozen=True)
class _Tally:
    """Pairs counted by label and by band of score. Any leading axis of `counts` holds bootstrap replicates."""

    edges: Floats  # each band's lowest score, rising
    counts: NDArray[np.int64]  # [..., label, band]
    mean_scores: Floats  # [label, band]

    @classmethod
    def of(cls, labels: NDArray[np.int64], scores: Floats, edges: Floats) -> "_Tally":
        cells = labels * len(edges) + np.searchsorted(edges, scores, side="right") - 1
        counts = np.bincount(cells, minlength=2 * len(edges)).reshape(2, len(edges))
        sums = np.bincount(cells, scores, minlength=2 * len(edges)).reshape(2, len(edges))
        return cls(edges, counts, sums / np.maximum(counts, 1))

    def resampled(self) -> "_Tally":
        return _Tally(self.edges, resample(self.counts), self.mean_scores)

    def figures(self, threshold: float) -> dict[str, Floats]:
        negatives, positives = self.counts[..., 0, :], self.counts[..., 1, :]
        yes = is_same(self.edges, threshold)
        outranked = negatives.cumsum(axis=-1) - negatives / 2  # a tie counts half
        excess = (self.counts * self.mean_scores).sum(axis=-2) - positives
        excess_by_bin = excess @ np.eye(CALIBRATION_BINS)[calibration_bin(self.edges)]
        return verdict_figures(negatives @ ~yes, negatives @ yes, positives @ ~yes, positives @ yes) | {
            "auc": ratio((positives * outranked).sum(axis=-1), positives.sum(axis=-1) * negatives.sum(axis=-1)),
            "calibration_error": ratio(np.abs(excess_by_bin).sum(axis=-1), self.counts.sum(axis=(-2, -1))),
        }
