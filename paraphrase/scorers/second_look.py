"""Rounding could tip a close call, so an int8 score near a threshold is computed again, finely.

That is done at the model's own threshold and at the one that applies. The second changes only the scores near it,
so its signature extends the first's, and all other cached scores serve both.
"""

import numpy as np
from numpy.typing import NDArray

from paraphrase.scorers import Scores

CLOSE_CALL = 0.08

_ALSO = "|also fine at:"


def is_close(scores: Scores, threshold: float) -> NDArray[np.bool_]:
    return np.abs(scores - threshold) <= CLOSE_CALL


def with_second_look(signature: str, own: float, applied: float) -> str:
    signature += f"|fine:{own - CLOSE_CALL:.2f}-{own + CLOSE_CALL:.2f}"
    return signature if applied == own else f"{signature}{_ALSO}{applied}"


def without_applied_threshold(signature: str) -> tuple[str, float | None]:
    """The signature at the model's own threshold, and the other threshold if there is one."""
    own, _, applied = signature.partition(_ALSO)
    return own, float(applied) if applied else None
