"""What a model has answered before: on disk from run to run, and in memory within one."""

import hashlib
import logging
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import diskcache
import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from paraphrase.core.progress import Progress, in_chunks, silent

Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")
Encode = Callable[[Iterable[Sequence[str]]], Iterator[NDArray[np.float32]]]  # answers each chunk of texts in order

SIZE_LIMIT = 2 * 2**30  # about a million vectors
CHUNK_TEXTS = 512
WAIT_SECONDS = 20  # for another process that is writing


class Cache:
    """Bytes by namespace and key. The oldest entries make room for new ones, and no text is stored, only its hash.

    Nothing depends on it: an entry that is damaged, or that cannot be read or written, is missing.
    """

    def __init__(self, folder: Path, size_limit: int = SIZE_LIMIT) -> None:
        self._folder, self._size_limit = folder, size_limit
        self._opened: diskcache.Cache | None = None
        self._has_warned = False

    def get(self, namespace: str, keys: Iterable[str]) -> dict[str, bytes]:
        """The entries that are here and whole."""
        found = {}
        with self._unless_it_fails():
            entries = self._entries()
            for key in keys:
                stored = entries.get(address := _address(namespace, key))
                if isinstance(stored, bytes) and stored == _with_checksum(address, value := stored[4:]):
                    found[key] = value
        return found

    def put(self, namespace: str, values: Mapping[str, bytes]) -> None:
        with self._unless_it_fails(), (entries := self._entries()).transact():
            for key, value in values.items():
                address = _address(namespace, key)
                entries.set(address, _with_checksum(address, value))

    def vectors(
        self, embedder: str, texts: Sequence[str], encode: Encode, progress: Progress = silent
    ) -> NDArray[np.float32]:
        """A row for each text. `encode` is given only the texts that have no vector yet from this `embedder`."""
        namespace = f"vectors|{embedder}"
        found = self.get(namespace, texts)
        missing = [text for text in dict.fromkeys(texts) if text not in found]
        chunks = list(in_chunks(missing, CHUNK_TEXTS))
        encoded = encode(chunks)
        for done, chunk in enumerate(chunks):
            progress("Embedding", done, len(chunks))
            new = {text: vector.astype(np.float32).tobytes() for text, vector in zip(chunk, next(encoded), strict=True)}
            self.put(namespace, new)
            found |= new
        return np.array([np.frombuffer(found[text], np.float32) for text in texts], np.float32)

    def _entries(self) -> diskcache.Cache:
        if self._opened is None:
            # Not mapped into memory, where a file that was cut short would kill the process.
            self._opened = diskcache.Cache(self._folder, WAIT_SECONDS, size_limit=self._size_limit, sqlite_mmap_size=0)
        return self._opened

    @contextmanager
    def _unless_it_fails(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # damage to SQLite's own file surfaces as almost anything
            if not self._has_warned:
                logging.getLogger("paraphrase").warning("The cache failed (%r), so some work is done again.", error)
            self._has_warned, self._opened = True, None
            is_passing = isinstance(error, OSError | diskcache.Timeout | sqlite3.OperationalError)  # full, or busy
            if not is_passing:
                shutil.rmtree(self._folder, ignore_errors=True)


def _address(namespace: str, key: str) -> bytes:
    return hashlib.blake2b(f"{namespace}\0{key}".encode(errors="surrogatepass"), digest_size=16).digest()


def _with_checksum(address: bytes, value: bytes) -> bytes:
    """It covers the address too, so that one entry cannot pass for another."""
    return zlib.crc32(address + value).to_bytes(4) + value


class Recent(Generic[Key, Answer]):
    """A model's latest answers, in memory and safe to share between threads."""

    def __init__(self, size: int) -> None:
        self._answers: LRUCache[Key, Answer] = LRUCache(size)
        self._lock = threading.Lock()

    def answers(self, keys: Sequence[Key], model: Callable[[list[Key]], Iterable[Answer]]) -> list[Answer]:
        """One for each key. The model is run once, on those that are not remembered."""
        with self._lock:
            found = {key: self._answers[key] for key in keys if key in self._answers}
        if new := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(new, model(new), strict=True))
            with self._lock:
                self._answers.update((key, found[key]) for key in new)
        return [found[key] for key in keys]
