"""What the embedder proposes: a list's distinct texts in the order of their claim to be kept, and who is near whom."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Embed
from paraphrase.duplicates.neighbours import Neighbours, nearest, nearest_earlier
from paraphrase.duplicates.repeats import Repeats
from paraphrase.text.embeddings import Vectors

NEIGHBOURS = 10
LEAST_COSINE = 0.5


@dataclass(frozen=True)
class Shortlist:
    """A text is known by its rank. Its neighbours all rank before it."""

    repeats: Repeats
    order: list[int]  # by rank, the text's number among the repeats
    ranks: list[int]  # by number
    earlier: Neighbours

    def __len__(self) -> int:
        return len(self.order)

    def text(self, rank: int) -> str:
        return self.repeats.texts[self.order[rank]]

    def lines(self, rank: int) -> list[int]:
        return self.repeats.lines[self.order[rank]]

    def find(self, text: str) -> int | None:
        number = self.repeats.find(text)
        return None if number is None else self.ranks[number]

    def pair(self, one: int, other: int) -> Pair:
        return Pair(self.text(one), self.text(other))

    def near(self, rank: int) -> list[int]:
        return list(self.earlier.rows[rank, self.earlier.cosines[rank] >= LEAST_COSINE].tolist())


def shortlist(
    repeats: Repeats, embed: Embed, *, central: bool, chosen: Collection[str] = (), progress: Progress = silent
) -> Shortlist:
    """Keepers that a person has `chosen` rank first. The others follow as given, or the most `central` first."""
    vectors = embed(repeats.texts, progress) if len(repeats) > 1 else np.zeros((len(repeats), 1), np.float32)
    claims = _centrality(repeats, vectors, progress) if central else np.zeros(len(repeats))
    claims[[number for number in map(repeats.find, chosen) if number is not None]] = np.inf
    order = np.argsort(-claims, kind="stable")
    vectors = vectors[order]
    earlier = nearest_earlier(vectors, NEIGHBOURS, progress)
    return Shortlist(repeats, order.tolist(), np.argsort(order).tolist(), earlier)


def _centrality(repeats: Repeats, vectors: Vectors, progress: Progress) -> NDArray[np.float64]:
    """How far above the least cosine a text's neighbours lie, summed over their rows. It is its own neighbour too."""
    rows, cosines = nearest(vectors, vectors, NEIGHBOURS + 1, progress)
    copies = np.array([len(lines) for lines in repeats.lines])
    closeness = np.maximum(cosines.astype(float) - LEAST_COSINE, 0)
    return np.asarray((closeness * copies[rows]).sum(axis=1).round(4))  # rounded, so that of equals the first wins
