"""A score for each pair."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError

if TYPE_CHECKING:
    from paraphrase.scorers import Scores
    from paraphrase.services.workspace import Workspace

BadRows = Literal["raise", "nan"]


def score_pairs(
    workspace: Workspace, pairs: Iterable[object], scorer: str = "neural", *, bad_rows: BadRows = "raise"
) -> Scores:
    """One score for each of `pairs`, in order. What is not two usable texts stops the batch, or else gets NaN."""
    usable: dict[int, Pair] = {}
    count = 0
    for count, texts in enumerate(pairs, 1):
        try:
            usable[count - 1] = Pair.of(texts)
        except InputError as error:
            if bad_rows == "raise":
                raise error.at(f"pairs[{count - 1}]") from None
    scores = np.full(count, np.nan)
    scores[list(usable)] = workspace.scorers.get(scorer).score(list(usable.values()))
    return scores
