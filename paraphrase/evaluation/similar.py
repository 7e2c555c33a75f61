"""Find the unlabelled pairs that most resemble some errors, since labelling those teaches a model most about them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, in_chunks, silent

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

CHUNK_PAIRS = 256


def most_similar(
    errors: Sequence[Pair], candidates: Sequence[Pair], embed: Embed, limit: int, progress: Progress = silent
) -> list[Pair]:
    """Up to `limit` candidates, by the cosine to their nearest error."""
    if not errors or not candidates:
        return []
    progress("Reading the errors")
    targets = _vectors(errors, embed)
    chunks = in_chunks(candidates, CHUNK_PAIRS, progress, "Looking for similar pairs")
    nearness = np.concatenate([(_vectors(chunk, embed) @ targets.T).max(axis=1) for chunk in chunks])
    return [candidates[index] for index in np.argsort(-nearness, kind="stable")[:limit]]


def _vectors(pairs: Sequence[Pair], embed: Embed) -> NDArray[np.float32]:
    """A pair's vector is the direction of its two sentences' sum, whichever comes first."""
    sums = embed([text for pair in pairs for text in pair]).reshape(len(pairs), 2, -1).sum(axis=1)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9), dtype=np.float32)
