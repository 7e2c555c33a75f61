"""Counts from a full-text index of a dump: one SQLite file that holds the words' positions and no text."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.wikipedia.nwd import Counts

FORMAT = 1

# A half-built file is never read, so it needs no journal.
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA user_version = {FORMAT};
CREATE TABLE about (name TEXT NOT NULL, articles INTEGER NOT NULL);
CREATE VIRTUAL TABLE articles USING fts5(
    title, text, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 2'
);
"""


@dataclass(frozen=True)
class LocalIndex:
    path: Path
    name: str
    articles: int

    @staticmethod
    def open(path: Path) -> "LocalIndex":
        """The index at `path` now. Another process may replace it at any time."""
        status = path.stat()
        return _opened(path, status.st_ino, status.st_mtime_ns)

    def counts(self, a: str, b: str) -> Counts:
        return Counts(_hits(self, a), _hits(self, b), _hits(self, *sorted((a, b))), self.articles)

    known = counts


def build_index(path: Path, articles: Iterable[tuple[str, str]], dump: str) -> LocalIndex:
    """Index titles and texts. The file at `path` is replaced in one step, and only by a complete index."""
    from filelock import FileLock, Timeout

    draft = path.with_suffix(".building")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0):
            try:
                draft.unlink(missing_ok=True)  # left by a build that was killed
                _write(draft, articles, dump)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except Timeout as error:
        raise InputError("Another Wikipedia index is being built. Wait for it to finish.") from error
    except sqlite3.Error as error:
        raise UnavailableError(
            f"The index could not be written ({error}). Make room in {path.parent}, then build it again."
        ) from error
    return LocalIndex.open(path)


def _write(draft: Path, articles: Iterable[tuple[str, str]], dump: str) -> None:
    digest, total = hashlib.blake2b(digest_size=4), 0
    with closing(sqlite3.connect(draft)) as database:
        database.executescript(_SCHEMA)
        for total, (title, text) in enumerate(articles, start=1):
            digest.update(f"{title}\0{text}\0".encode())
            database.execute("INSERT INTO articles (rowid, title, text) VALUES (?, ?, ?)", (total, title, text))
        if total == 0:
            raise InputError(f"{dump} holds no articles. Give a Wikipedia dump of pages and their text.")
        database.execute("INSERT INTO about VALUES (?, ?)", (f"index:{dump}@{digest.hexdigest()}", total))
        database.commit()


@lru_cache(maxsize=8)
def _opened(path: Path, *_file_identity: int) -> LocalIndex:
    with _reading(path) as database:
        if database.execute("PRAGMA user_version").fetchone() != (FORMAT,):
            raise sqlite3.DatabaseError("it is not in this version's format")
        return LocalIndex(path, *database.execute("SELECT name, articles FROM about").fetchone())


@lru_cache(maxsize=50_000)
def _hits(index: LocalIndex, *names: str) -> int:
    phrases = [" ".join(re.sub(r'["\0]', " ", name).split()) for name in names]
    if not all(re.search(r"[^\W_]", phrase) for phrase in phrases):
        return 0
    with _reading(index.path) as database:
        if database.execute("SELECT name FROM about").fetchone() != (index.name,):
            raise UnavailableError("The Wikipedia index was replaced during a count. Try again.")
        query = " AND ".join(f'"{phrase}"' for phrase in phrases)
        return int(database.execute("SELECT count(*) FROM articles WHERE articles MATCH ?", (query,)).fetchone()[0])


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1&mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise UnavailableError(
            f"The Wikipedia index cannot be read: {error}.",
            Remedy("build it again", command="wiki index"),
            Remedy("drop it", command="wiki remove"),
        ) from error
