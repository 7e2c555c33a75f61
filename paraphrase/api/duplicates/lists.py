"""Tables stored under a name with their vectors, to be matched against again and again. Each is one file."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.users import ForbiddenError
from paraphrase.api.workspace import Workspace
from paraphrase.catalogue import EMBEDDER
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.repeats import Repeats
from paraphrase.errors import InputError, UnavailableError
from paraphrase.files.reader import Rejection
from paraphrase.files.replacing import replacing
from paraphrase.store.users import User
from paraphrase.text.embeddings import Vectors

NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")  # in lower case, since some file systems ignore case
LISTS_IN_MEMORY = 8


@dataclass(frozen=True)
class StoredList:
    listing: Listing
    repeats: Repeats
    vectors: Vectors


def names(workspace: Workspace) -> list[str]:
    return sorted(path.stem for path in _folder(workspace).glob("*.npz"))


def store(workspace: Workspace, user: User | None, name: str, listing: Listing, progress: Progress = silent) -> None:
    """A list of the same name is replaced once the new one is whole. `user` is None where nobody signs in."""
    _check_owner(user)
    path = _path(workspace, name)
    if not listing.texts:
        raise InputError("No row has a text to match against.")
    vectors = workspace.embedder.sentences(Repeats(listing.texts).texts, progress)
    rows = [[line, listing.texts.get(line), cells] for line, cells in listing.rows.items()]
    table = {"embedder": EMBEDDER.revision, "columns": [*listing.columns], "rows": rows, "rejected": listing.rejected}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        np.savez(file, vectors=vectors, table=np.frombuffer(json.dumps(table).encode(), np.uint8))


def load(workspace: Workspace, name: str) -> StoredList:
    status = (path := _existing(workspace, name)).stat()
    return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def remove(workspace: Workspace, user: User | None, name: str) -> None:
    _check_owner(user)
    _existing(workspace, name).unlink()


@lru_cache(LISTS_IN_MEMORY)
def _read(path: Path, edition: tuple[int, ...]) -> StoredList:
    try:
        with np.load(path) as file:
            vectors, table = file["vectors"], json.loads(file["table"].tobytes())
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        raise UnavailableError(f"The list {path.stem!r} is damaged. Store it again.") from error
    if table["embedder"] != EMBEDDER.revision:
        raise UnavailableError(f"The list {path.stem!r} was stored with another embedder. Store it again.")
    rows = {line: cells for line, _, cells in table["rows"]}
    texts = {line: text for line, text, _ in table["rows"] if text}
    rejected = [Rejection(*one) for one in table["rejected"]]
    listing = Listing(path.stem, dict.fromkeys(table["columns"], object), rows, texts, rejected)
    return StoredList(listing, Repeats(texts), vectors)


def _check_owner(user: User | None) -> None:
    if user and user.role != "owner":
        raise ForbiddenError("Only an owner may store or remove a list.")


def _existing(workspace: Workspace, name: str) -> Path:
    if not (path := _path(workspace, name)).exists():
        raise InputError(
            f"There is no list named {name!r}. The stored ones are: {', '.join(names(workspace)) or 'none'}."
        )
    return path


def _path(workspace: Workspace, name: str) -> Path:
    if not NAME.fullmatch(name):
        raise InputError("A list's name has 1 to 64 small letters and digits, with . _ or - among them.")
    return _folder(workspace) / f"{name}.npz"


def _folder(workspace: Workspace) -> Path:
    return workspace.settings.home / "lists"
