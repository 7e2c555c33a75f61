"""Word vectors: how they are centred for the network, and how they are read from a GloVe or word2vec file."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np

from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError
from paraphrase.text.embeddings import Vectors

COMMON_WORDS = 100_000
LONGEST_LINE = 100_000
LONGEST_WORD = 1_000


class WordVectors(Protocol):
    @property
    def name(self) -> str: ...

    def words(self, words: Sequence[str]) -> Vectors:
        """A row for each lower-case word: all zeros if it is unknown."""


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


@dataclass(frozen=True)
class VectorTable:
    """The part of a file that a model keeps, so that it scores without the file."""

    name: str
    rows: dict[str, int]
    vectors: Vectors

    def words(self, words: Sequence[str]) -> Vectors:
        rows = np.array([self.rows.get(word, -1) for word in words], dtype=np.intp)
        return np.where(rows[:, None] >= 0, self.vectors[rows], np.float32(0))


def read_vectors(path: Path, wanted: Collection[str] = (), progress: Progress = silent) -> VectorTable:
    """Keep the `wanted` words and the first, commonest ones, in one pass. Case is folded: a word's first form wins."""
    kept: dict[str, Vectors] = {}
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            for number, (spelling, values) in enumerate(_entries(file, binary=path.suffix.lower() == ".bin")):
                word = spelling.decode(errors="replace").lower()
                if word not in kept and (number < COMMON_WORDS or word in wanted):
                    kept[word] = _vector(values, number)
                if number % 10_000 == 0:
                    progress(f"Reading {path.name}", file.tell(), size)
        if not kept:
            raise ValueError("it holds no vectors")
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Give the path of a file of word vectors."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{path.name}: {error}. Give an unpacked GloVe or word2vec file; a binary one's name must end in .bin."
        ) from error
    return VectorTable(path.name, {word: row for row, word in enumerate(kept)}, np.stack(list(kept.values())))


def _vector(values: Vectors | list[bytes], number: int) -> Vectors:
    try:
        return np.asarray_chkfinite(values, dtype=np.float32)
    except ValueError:
        raise ValueError(f"vector {number + 1:,} holds something that is not a number") from None


def _entries(file: BinaryIO, *, binary: bool) -> Iterator[tuple[bytes, Vectors | list[bytes]]]:
    """word2vec opens with a count of words and of dimensions; GloVe goes straight to its first vector."""
    unsplit = iter(lambda: file.readline(LONGEST_LINE), b"")
    lines = filter(None, (line.removeprefix(BOM_UTF8).strip() for line in unsplit))
    first = next(lines, b"")
    header = re.fullmatch(rb"(\d+)\s+([1-9]\d{0,3})", first)
    if not header:
        if binary:
            raise ValueError("it does not open with a count of words and of dimensions")
        if first:
            yield from _text_entries(chain([first], lines), max(1, len(first.split()) - 1))
        return
    promised, dimensions = int(header[1]), int(header[2])
    found = 0
    for entry in _binary_entries(file, dimensions) if binary else _text_entries(lines, dimensions):
        found += 1
        yield entry
    if found != promised:
        raise ValueError(f"it promises {promised:,} vectors and holds {found:,}")


def _text_entries(lines: Iterable[bytes], dimensions: int) -> Iterator[tuple[bytes, list[bytes]]]:
    for number, line in enumerate(lines, 1):
        word, *values = line.rsplit(None, dimensions)  # from the right: some of GloVe's words hold spaces
        if len(values) < dimensions:
            raise ValueError(f"vector {number:,} has {len(values):,} numbers and should have {dimensions:,}")
        yield word, values


def _binary_entries(file: BinaryIO, dimensions: int) -> Iterator[tuple[bytes, Vectors]]:
    size, pending = 4 * dimensions, b""
    while pending := (pending + file.read(LONGEST_WORD + size - len(pending))).lstrip(b"\n"):
        word, _, rest = pending.partition(b" ")
        if len(rest) < size:
            raise ValueError("a vector is cut short")
        yield word, np.frombuffer(rest[:size], dtype="<f4")
        pending = rest[size:]
