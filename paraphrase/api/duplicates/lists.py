"""Tables stored under a name, to be matched against again and again. Each is one file, which backups include.

A list keeps its rows and no vectors. Those come from the cache when it is opened, so they are the present embedder's.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.models import RunModels, run_models
from paraphrase.api.users import ForbiddenError
from paraphrase.api.workspace import current_workspace
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.candidates import embed_texts
from paraphrase.errors import InputError, UnavailableError
from paraphrase.files.reader import Rejection
from paraphrase.files.records import read_memory
from paraphrase.files.replacing import replacing
from paraphrase.files.table import find_table
from paraphrase.store import archive
from paraphrase.store.users import User
from paraphrase.text.embeddings import Vectors

NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")  # in lower case, since some file systems ignore case
LISTS_IN_MEMORY = 8


@dataclass(frozen=True)
class IndexedList:
    """A table to match against, which keeps its vectors in memory once they have been asked for."""

    listing: Listing
    _vectors: dict[str, Vectors] = field(default_factory=dict, init=False, repr=False)

    def vectors(self, models: RunModels, progress: Progress) -> Vectors:
        if (name := models.embedder.name) not in self._vectors:
            self._vectors[name] = embed_texts(self.listing.repeats.texts, models.embed, progress)
        return self._vectors[name]

    @cached_property
    def as_one_column(self) -> "IndexedList":
        return self if len(self.listing.compared) == 1 else IndexedList(self.listing.as_one_column())


def names() -> list[str]:
    return [path.stem for path in archive.stored_lists(_folder())]


def store(user: User | None, name: str, listing: Listing, progress: Progress = silent) -> None:
    """A list of the same name is replaced once the new one is whole. `user` is None where nobody signs in."""
    _check_owner(user)
    path = _path(name)
    if not listing.texts:
        raise InputError("No row has a text to match against.")
    with run_models([listing], None) as models:
        IndexedList(listing).vectors(models, progress)  # now, so that the first ticket finds them in the cache
    rows = [[line, listing.texts.get(line), [*row.values()]] for line, row in listing.records.items()]
    columns = list(next(iter(listing.records.values())))
    table = {"columns": columns, "compared": listing.compared, "rows": rows, "rejected": listing.rejected}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        np.savez(file, table=np.frombuffer(json.dumps(table).encode(), np.uint8))


def load(name: str) -> IndexedList:
    status = (path := _existing(name)).stat()
    return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def remove(user: User | None, name: str) -> None:
    _check_owner(user)
    _existing(name).unlink()


@lru_cache(LISTS_IN_MEMORY)
def _read(path: Path, edition: tuple[int, ...]) -> IndexedList:
    """The second release compared one column, did not name it, and stored its text bare."""
    try:
        with np.load(path) as file:
            stored = json.loads(file["table"].tobytes())
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        raise UnavailableError(f"The list {path.stem!r} is damaged. Store it again.") from error
    table = find_table(read_memory([dict(zip(stored["columns"], cells, strict=True)) for *_, cells in stored["rows"]]))
    texts = {line: (text,) if isinstance(text, str) else tuple(text) for line, text, _ in stored["rows"] if text}
    rejected = [Rejection(*one) for one in stored["rejected"]]
    return IndexedList(Listing(path.stem, table, stored.get("compared", ["text"]), texts, rejected))


def _check_owner(user: User | None) -> None:
    if user and user.role != "owner":
        raise ForbiddenError("Only an owner may store or remove a list.")


def _existing(name: str) -> Path:
    if not (path := _path(name)).exists():
        raise InputError(f"There is no list named {name!r}. The stored ones are: {', '.join(names()) or 'none'}.")
    return path


def _path(name: str) -> Path:
    if not NAME.fullmatch(name):
        raise InputError("A list's name has 1 to 64 small letters and digits, with . _ or - among them.")
    return _folder() / f"{name}.npz"


def _folder() -> Path:
    return current_workspace().settings.home / archive.LISTS
