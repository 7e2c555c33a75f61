"""Where errors gather: the error rate of each kind of pair."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation.metrics import Interval

Slices = Mapping[str, Sequence[int]]  # each slice's name, and the positions of its pairs


@dataclass(frozen=True)
class SliceErrors:
    name: str
    pairs: int
    errors: int
    error_rate: float
    interval: Interval


def error_rates(slices: Slices, wrong: ArrayLike) -> list[SliceErrors]:
    """The errors of every slice that has a pair. `wrong` says, for each pair, whether its verdict missed its label."""
    wrong = np.asarray(wrong, dtype=bool)
    counted = [(name, len(members), int(wrong[members].sum())) for name, members in slices.items() if len(members)]
    return [SliceErrors(name, size, errors, errors / size, wilson(errors, size)) for name, size, errors in counted]


def wilson(count: int, size: int) -> Interval:
    """The interval of a proportion. Unlike the bootstrap, it stays wide for a small slice with no errors."""
    from scipy.stats import binomtest

    return Interval(*map(float, binomtest(count, size).proportion_ci(method="wilson")))


def by_topic(labelled_pairs: Iterable[LabelledPair]) -> Slices:
    members = defaultdict(list)
    for position, item in enumerate(labelled_pairs):
        if item.topic:
            members[item.topic].append(position)
    return dict(sorted(members.items()))
