"""Whether two sets of verdicts on the same pairs differ by more than noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraphrase.evaluation.metrics import Floats, Interval, defined, percentile_interval, resample, verdict_figures

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class PairedTest:
    """`after` minus `before`."""

    difference: float | None  # in accuracy
    interval: Interval | None
    p: float  # McNemar's exact test, two-sided
    balanced_difference: float | None
    balanced_interval: Interval | None
    f1_difference: float | None
    f1_interval: Interval | None
    fixed: int  # wrong before, right after
    broken: int

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANCE


def paired_test(labels: ArrayLike, before: ArrayLike, after: ArrayLike) -> PairedTest:
    """Compare two sets of yes-or-no verdicts. Intervals resample pairs, so both sides see the same draw."""
    from scipy.stats import binomtest

    counts = np.zeros((2, 2, 2), dtype=np.int64)
    np.add.at(counts, tuple(np.asarray(column, dtype=np.int64) for column in (labels, before, after)), 1)
    fixed, broken = int(counts[1, 0, 1] + counts[0, 1, 0]), int(counts[1, 1, 0] + counts[0, 0, 1])
    gain, resampled = _gains(counts), _gains(resample(counts))
    return PairedTest(
        difference=defined(gain["accuracy"]),
        interval=percentile_interval(resampled["accuracy"], gain["accuracy"]),
        p=float(binomtest(fixed, fixed + broken).pvalue) if fixed or broken else 1.0,
        balanced_difference=defined(gain["balanced_accuracy"]),
        balanced_interval=percentile_interval(resampled["balanced_accuracy"], gain["balanced_accuracy"]),
        f1_difference=defined(gain["f1"]),
        f1_interval=percentile_interval(resampled["f1"], gain["f1"]),
        fixed=fixed,
        broken=broken,
    )


def _gains(counts: NDArray[np.int64]) -> dict[str, Floats]:
    """`counts` is [..., label, verdict before, verdict after]."""
    before, after = (
        verdict_figures(matrix[..., 0, 0], matrix[..., 0, 1], matrix[..., 1, 0], matrix[..., 1, 1])
        for matrix in (counts.sum(axis=-1), counts.sum(axis=-2))
    )
    return {name: after[name] - before[name] for name in before}
