"""Writing over a user's file without harming it, and never over the workbench's own."""

import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from paraphrase.errors import InputError, Remedy

DATABASE_SUFFIXES = ("", "-wal", "-shm", "-journal", ".lock")


def check_not_live(path: Path, home: Path, database: Path | None) -> None:
    """Refuse to write over the SQLite file `database`, or among the models of `home`, by any name or link."""
    target = path.resolve()
    parts = [Path(f"{database.resolve()}{suffix}") for suffix in DATABASE_SUFFIXES] if database else []
    if any(is_same_file(target, part) for part in parts):
        raise InputError(f"{path} is part of the workbench's database.", Remedy("choose another file name"))
    if any(is_same_file(folder, home / "models") for folder in (target, *target.parents)):
        raise InputError(f"{path} is among the workbench's models.", Remedy("choose another folder"))


def check_writable(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written.", Remedy("give a file's name in a folder that exists"))


def is_same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole, with the owner and permissions of the old one."""
    check_writable(path)
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    remove_stale_drafts(path)
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    old = path.stat() if path.exists() else None
    with ExitStack() as stack:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        stack.callback(draft.unlink, missing_ok=True)
        with suppress(OSError):  # some network drives have no locks
            stack.enter_context(_locked(draft))
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(AttributeError, OSError):  # Windows has no owners, and only root may give a file away
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
            shutil.copymode(path, draft)
        draft.replace(path)


def remove_stale_drafts(path: Path) -> None:
    """Remove what killed runs left of `path`. A run that is still writing holds a lock on its draft."""
    for draft in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError), _locked(draft):
            draft.unlink()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    if sys.platform == "win32":  # where an open file cannot be removed anyway
        yield
    else:
        import fcntl

        with path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
