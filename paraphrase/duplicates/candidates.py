"""What the embedder proposes: a table's distinct texts, ranked as keepers, and which of them are close."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.neighbours import Neighbours, nearest_earlier
from paraphrase.duplicates.repeats import Repeats, Text
from paraphrase.text.embeddings import Vectors

Embed = Callable[[Sequence[str], Progress], Vectors]

NEIGHBOURS = 10
CENTRAL_COSINE = 0.8  # a neighbour that is less close is no sure duplicate, and adds nothing to a text's centrality
BOILERPLATE_TEXTS, BOILERPLATE_CHARACTERS = 3, 150

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*")


@dataclass(frozen=True)
class Candidates:
    """A text is known by its number among the repeats."""

    repeats: Repeats
    vectors: Vectors  # by text, column and dimension
    ranks: list[int]  # of two duplicates, the one with the lower rank is kept
    earlier: Neighbours  # for each text, the closest of those that rank before it

    def cosine(self, one: int, other: int) -> float:
        """In the column where they are least alike."""
        return float((self.vectors[one] * self.vectors[other]).sum(axis=1).min())

    def links(self, min_cosine: float) -> dict[tuple[int, int], float]:
        """The pairs of neighbours, the one that ranks first before the other, with their cosines. Closest first."""
        later, places = np.nonzero(self.earlier.cosines >= min_cosine)
        pairs = zip(self.earlier.rows[later, places].tolist(), later.tolist(), strict=True)
        cosines = dict(zip(pairs, self.earlier.cosines[later, places].tolist(), strict=True))
        if self.vectors.shape[1] > 1:  # neighbours were found by the mean over the columns
            cosines = {pair: cosine for pair in cosines if (cosine := self.cosine(*pair)) >= min_cosine}
        return dict(sorted(cosines.items(), key=lambda link: -link[1]))


def find_candidates(repeats: Repeats, embed: Embed, *, central: bool, progress: Progress = silent) -> Candidates:
    """Texts rank in the order given, or the most `central` first."""
    if len(repeats) > 1:
        vectors = embed_texts(repeats.texts, embed, progress)
    else:
        vectors = np.zeros((len(repeats), 1, 1), np.float32)
    whole = side_by_side(vectors)
    earlier = nearest_earlier(whole, NEIGHBOURS, progress)
    if not central:
        return Candidates(repeats, vectors, list(range(len(repeats))), earlier)
    order = np.argsort(-_centrality(repeats, earlier), kind="stable")
    ranks = np.argsort(order)
    rows, cosines = nearest_earlier(whole[order], NEIGHBOURS, progress)
    return Candidates(repeats, vectors, ranks.tolist(), Neighbours(order[rows[ranks]], cosines[ranks]))


def embed_texts(texts: Sequence[Text], embed: Embed, progress: Progress = silent) -> Vectors:
    """A vector for each cell, by text and column."""
    return np.stack([embed(_without_boilerplate(column), progress) for column in zip(*texts, strict=True)], axis=1)


def side_by_side(vectors: Vectors) -> Vectors:
    """One vector a text. The cosine of two is the mean of their columns' cosines."""
    texts, columns, dimensions = vectors.shape
    whole = vectors.reshape(texts, columns * dimensions)
    return whole if columns == 1 else whole / np.float32(np.sqrt(columns))


def _without_boilerplate(cells: Sequence[str]) -> list[str]:
    """A long footer or greeting that several rows share would make them all each other's neighbours."""
    long_cells = {cell: _SENTENCE_BREAK.split(cell) for cell in cells if len(cell) > BOILERPLATE_CHARACTERS}
    counts = Counter(sentence for sentences in long_cells.values() for sentence in set(sentences))
    shortened = {}
    for cell, sentences in long_cells.items():
        own = " ".join(sentence for sentence in sentences if counts[sentence] < BOILERPLATE_TEXTS)
        if own.strip() and len(cell) - len(own) >= BOILERPLATE_CHARACTERS:
            shortened[cell] = own
    return [shortened.get(cell, cell) for cell in cells]


def _centrality(repeats: Repeats, earlier: Neighbours) -> NDArray[np.float64]:
    """How close a text's neighbours lie, summed over their rows. Its own repeats count as neighbours."""
    copies = np.array([len(lines) for lines in repeats.lines])
    closeness = np.maximum(earlier.cosines.astype(float) - CENTRAL_COSINE, 0)
    total = copies * (1 - CENTRAL_COSINE) + (closeness * copies[earlier.rows]).sum(axis=1)
    np.add.at(total, earlier.rows, closeness * copies[:, None])
    return np.asarray(total.round(4))  # rounded, so that of equals the first wins
