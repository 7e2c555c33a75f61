"""A long list's vectors, kept on disk a chunk at a time, so that a second run does not embed it again."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from paraphrase.catalogue import EMBEDDER
from paraphrase.core.progress import Progress
from paraphrase.files.replacing import replacing
from paraphrase.text.embeddings import Vectors

CHUNK_TEXTS = 512
FEWEST_KEPT = 64  # fewer are embedded in a moment
KEPT_CHUNKS = 2_500  # 2 GB, and more than a million texts

Encode = Callable[[Iterable[Sequence[str]]], Iterator[Vectors]]


def embed_through(folder: Path, encode: Encode, texts: Sequence[str], progress: Progress) -> Vectors:
    """`encode` is given the chunks that `folder` lacks, and answers each in turn."""
    chunks = [texts[start : start + CHUNK_TEXTS] for start in range(0, len(texts), CHUNK_TEXTS)]
    paths = [folder / f"{_digest(chunk)}.npy" for chunk in chunks]
    parts = list(map(_load, paths))
    fresh = encode([chunk for chunk, part in zip(chunks, parts, strict=True) if part is None])
    done: list[Vectors] = []
    for path, part in zip(paths, parts, strict=True):
        progress("Embedding", len(done), len(chunks))
        done.append(_save(path, next(fresh)) if part is None else part)
    if len(texts) >= FEWEST_KEPT:
        _prune(folder)
    return np.concatenate(done)


def _digest(texts: Sequence[str]) -> str:
    return hashlib.blake2b(json.dumps([EMBEDDER.name, EMBEDDER.revision, *texts]).encode(), digest_size=16).hexdigest()


def _load(path: Path) -> Vectors | None:
    """None if it is missing or damaged. One that is read becomes the last to be pruned."""
    try:
        os.utime(path)
        vectors: Vectors = np.load(path)
    except (OSError, ValueError, EOFError):
        return None
    return vectors


def _save(path: Path, vectors: Vectors) -> Vectors:
    if len(vectors) >= FEWEST_KEPT:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            np.save(file, vectors)
    return vectors


def _prune(folder: Path) -> None:
    with suppress(FileNotFoundError):  # another run is pruning too
        for path in sorted(folder.glob("*.npy"), key=lambda path: path.stat().st_mtime)[:-KEPT_CHUNKS]:
            path.unlink()
