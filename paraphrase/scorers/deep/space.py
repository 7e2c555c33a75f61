"""What is done to word vectors before the network sees them."""

from dataclasses import dataclass

import numpy as np

from paraphrase.text.embeddings import Vectors


def unit(vectors: Vectors) -> Vectors:
    """Scale to unit length along the last axis. Zeros stay zeros."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


@dataclass(frozen=True)
class Space:
    """The mean and the principal axes of the training vocabulary's vectors."""

    centre: Vectors
    axes: Vectors  # dimensions x word size

    @classmethod
    def fit(cls, vectors: Vectors, size: int) -> "Space":
        known = unit(vectors[vectors.any(axis=1)])
        centre = known.mean(axis=0)
        _, axes = np.linalg.eigh((known - centre).T @ (known - centre))
        axes = axes[:, ::-1][:, :size]
        axes = axes * np.sign(axes.sum(axis=0))  # LAPACK builds disagree about the signs
        return cls(centre, np.pad(axes, [(0, 0), (0, size - axes.shape[1])]).copy(order="C"))

    def centred(self, vectors: Vectors) -> Vectors:
        """Unit vectors without what all words share, so that unrelated words score near 0. Unknown words stay 0."""
        return unit((unit(vectors) - self.centre) * vectors.any(axis=1, keepdims=True))

    def reduced(self, centred: Vectors) -> Vectors:
        return centred @ self.axes
