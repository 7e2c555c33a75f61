"""What the embedder proposes: a list's distinct texts in the order of their claim to be kept, and who is near whom."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import Embed
from paraphrase.duplicates.neighbours import Neighbours, nearest, nearest_earlier
from paraphrase.duplicates.repeats import Repeats
from paraphrase.text.embeddings import Vectors

NEIGHBOURS = 10
CENTRAL_COSINE = 0.5  # neighbours beyond this add nothing to a text's centrality


@dataclass(frozen=True)
class Shortlist:
    """A text is known by its rank, its place in that order."""

    repeats: Repeats
    order: list[int]  # by rank, the text's number among the repeats
    ranks: list[int]  # by number
    earlier: Neighbours  # by rank, the closest of the texts that rank before it
    min_cosine: float

    def __len__(self) -> int:
        return len(self.order)

    def text(self, rank: int) -> str:
        return self.repeats.texts[self.order[rank]]

    def lines(self, rank: int) -> list[int]:
        """Of the text and its exact repeats."""
        return self.repeats.lines[self.order[rank]]

    def find(self, text: str) -> int | None:
        number = self.repeats.find(text)
        return None if number is None else self.ranks[number]

    def pair(self, one: int, other: int) -> Pair:
        return Pair(self.text(one), self.text(other))

    @cached_property
    def near(self) -> dict[int, list[int]]:
        """For each text that has any, the earlier ones that are close enough to be judged, closest first."""
        is_close = self.earlier.cosines >= self.min_cosine
        ranks = np.flatnonzero(is_close.any(axis=1)).tolist()
        return {rank: self.earlier.rows[rank, is_close[rank]].tolist() for rank in ranks}

    @cached_property
    def repeated(self) -> list[int]:
        """The texts that stand in more than one row."""
        return [rank for rank in range(len(self)) if len(self.lines(rank)) > 1]


def usual_min_cosine(texts: int) -> float:
    """The longer a list, the closer its unrelated texts come by chance, and the more it costs to judge them."""
    return round(float(np.interp(np.log(max(texts, 1)), np.log([500, 10_000, 100_000]), [0.3, 0.6, 0.65])), 2)


def shortlist(
    repeats: Repeats,
    embed: Embed,
    *,
    central: bool,
    chosen: Collection[str] = (),
    min_cosine: float | None = None,
    progress: Progress = silent,
) -> Shortlist:
    """Keepers that a person has `chosen` rank first. The others follow as given, or the most `central` first."""
    vectors = embed(repeats.texts, progress) if len(repeats) > 1 else np.zeros((len(repeats), 1), np.float32)
    claims = _centrality(repeats, vectors, progress) if central else np.zeros(len(repeats))
    claims[[number for number in map(repeats.find, chosen) if number is not None]] = np.inf
    order = np.argsort(-claims, kind="stable")
    earlier = nearest_earlier(vectors[order], NEIGHBOURS, progress)
    min_cosine = usual_min_cosine(len(repeats)) if min_cosine is None else min_cosine
    return Shortlist(repeats, order.tolist(), np.argsort(order).tolist(), earlier, min_cosine)


def _centrality(repeats: Repeats, vectors: Vectors, progress: Progress) -> NDArray[np.float64]:
    """How close a text's neighbours lie, summed over their rows. It is its own neighbour, so its repeats count."""
    rows, cosines = nearest(vectors, vectors, NEIGHBOURS + 1, progress)
    copies = np.array([len(lines) for lines in repeats.lines])
    closeness = np.maximum(cosines.astype(float) - CENTRAL_COSINE, 0)
    return np.asarray((closeness * copies[rows]).sum(axis=1).round(4))  # rounded, so that of equals the first wins
