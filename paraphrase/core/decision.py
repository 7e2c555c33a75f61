"""The three questions, the three answers, and the threshold between same and different."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, overload

from paraphrase.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Question = Literal["point", "facts", "request"]
Outcome = Literal["same", "different", "unsure"]
Band = tuple[float, float]  # its least and its greatest value

QUESTION_TITLES: dict[Question, str] = {"point": "Same point", "facts": "Same facts", "request": "Same request"}
QUESTION_SCORERS: dict[Question, str] = {"point": "neural", "facts": "strict", "request": "intent"}
MULTILINGUAL = "multilingual"  # the scorer that asks about facts in other languages, and across them


@dataclass(frozen=True)
class Verdict:
    """`same` is the side of the threshold that the score is on. Act on it alone only if it is `sure`."""

    score: float
    same: bool
    sure: bool
    reasons: tuple[str, ...] = ()  # sentences for the reader
    capped: bool = False  # a check lowered the score

    @property
    def outcome(self) -> Outcome:
        if not self.sure:
            return "unsure"
        return "same" if self.same else "different"


class Threshold(NamedTuple):
    """A threshold belongs to a model: its own, or one saved for it. A project may keep another for that model."""

    value: float
    source: Literal["model", "saved", "project"]


@overload
def is_same(score: float, threshold: float) -> bool: ...
@overload
def is_same(score: "NDArray[np.float64]", threshold: float) -> "NDArray[np.bool_]": ...
def is_same(score: "float | NDArray[np.float64]", threshold: float) -> "bool | NDArray[np.bool_]":
    return score >= threshold


@overload
def is_clear(score: float, threshold: float, unsure: Band | None) -> bool: ...
@overload
def is_clear(score: "NDArray[np.float64]", threshold: float, unsure: Band | None) -> "NDArray[np.bool_]": ...
def is_clear(score: "float | NDArray[np.float64]", threshold: float, unsure: Band | None) -> "bool | NDArray[np.bool_]":
    """Whether a score lies outside those at which a model is unsure. A threshold beyond them widens them."""
    low, high = unsure or (threshold, threshold)
    return (score < min(low, threshold)) | (score >= max(high, threshold))


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"A threshold lies between 0 and 1, and {threshold} does not.")
