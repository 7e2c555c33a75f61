"""Nearest neighbours by cosine: exact while that is quick, and through an HNSW graph beyond."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.progress import Progress, silent
from paraphrase.text.embeddings import Vectors

EXACT_ROWS = 10_000  # with more queries than this, and more vectors, building a graph pays
BLOCK_ROWS = 512
BLOCK_CELLS = 2**22  # of cosines held at a time
NOTE = "Finding neighbours"


class Neighbours(NamedTuple):
    """A row for each query, closest first. Where there are too few neighbours, the cosine is minus infinity."""

    rows: NDArray[np.intp]
    cosines: NDArray[np.float32]

    def closest(self, count: int) -> "Neighbours":
        order = np.argsort(-self.cosines, axis=1, kind="stable")[:, :count]
        return Neighbours(np.take_along_axis(self.rows, order, 1), np.take_along_axis(self.cosines, order, 1))


def nearest(queries: Vectors, vectors: Vectors, count: int, progress: Progress = silent) -> Neighbours:
    """Each query's `count` nearest among `vectors`."""
    search = _Search(vectors, exact=min(len(queries), len(vectors)) <= EXACT_ROWS)
    for start in range(0, len(vectors), BLOCK_ROWS):
        progress("Indexing", start, len(vectors))
        search.admit(start + BLOCK_ROWS)
    found = _nobody(len(queries), count)
    for start in range(0, len(queries), BLOCK_ROWS):
        progress(NOTE, start, len(queries))
        block = slice(start, start + BLOCK_ROWS)
        found.rows[block], found.cosines[block] = search.nearest(queries[block], count)
    return found


def nearest_earlier(vectors: Vectors, count: int, progress: Progress = silent) -> Neighbours:
    """Each row's `count` nearest among the rows before it: those of earlier blocks, and those of its own."""
    search = _Search(vectors, exact=len(vectors) <= EXACT_ROWS)
    found = _nobody(len(vectors), count)
    for start in range(0, len(vectors), BLOCK_ROWS):
        progress(NOTE, start, len(vectors))
        block = slice(start, start + BLOCK_ROWS)
        cosines = vectors[block] @ vectors[block].T
        cosines[np.triu_indices(len(cosines))] = -np.inf
        within = _best(cosines, count, start)
        found.rows[block], found.cosines[block] = _merged(search.nearest(vectors[block], count), within)
        search.admit(block.stop)
    return found


class _Search:
    """Searches the rows that have been admitted so far."""

    def __init__(self, vectors: Vectors, *, exact: bool) -> None:
        self._vectors, self._size, self._graph = vectors, 0, None
        if not exact:
            import_module("paraphrase.inference.runtime")  # ONNX Runtime crashes if it is loaded after usearch
            from usearch.index import Index

            # A third of the time of the default expansions, and close pairs are found as surely.
            self._graph = Index(ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_add=48, expansion_search=48)

    def admit(self, stop: int) -> None:
        start, self._size = self._size, min(stop, len(self._vectors))
        if self._graph is not None:  # on one thread, so that a second run builds the same graph
            self._graph.add(np.arange(start, self._size), self._vectors[start : self._size], threads=1)

    def nearest(self, queries: Vectors, count: int) -> Neighbours:
        found = _nobody(len(queries), count)
        if self._graph is None or not self._size:
            step = BLOCK_CELLS // len(queries)
            for start in range(0, self._size, step):
                cosines = queries @ self._vectors[start : min(start + step, self._size)].T
                found = _merged(found, _best(cosines, count, start))
            return found
        answer: Any = self._graph.search(queries, 2 * count)  # more than wanted, since its cosines are rounded
        for n, matches in enumerate([answer] if len(queries) == 1 else answer):
            rows = matches.keys.astype(np.intp)
            cosines = self._vectors[rows] @ queries[n]
            best = np.argsort(-cosines, kind="stable")[:count]
            found.rows[n, : len(best)], found.cosines[n, : len(best)] = rows[best], cosines[best]
        return found


def _nobody(queries: int, count: int) -> Neighbours:
    return Neighbours(np.zeros((queries, count), np.intp), np.full((queries, count), -np.inf, np.float32))


def _best(cosines: NDArray[np.float32], count: int, offset: int) -> Neighbours:
    """Each row's highest cosines, in no order. The first column stands for the vector at `offset`."""
    count = min(count, cosines.shape[1])
    columns = np.sort(np.argpartition(cosines, -count, axis=1)[:, -count:])
    return Neighbours(columns + offset, np.take_along_axis(cosines, columns, 1))


def _merged(one: Neighbours, other: Neighbours) -> Neighbours:
    both = Neighbours(np.hstack([one.rows, other.rows]), np.hstack([one.cosines, other.cosines]))
    return both.closest(one.rows.shape[1])
