"""The backup file: a zip of a manifest, the database as one SQLite file, the trained models and the stored lists."""

import json
import os
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from paraphrase.errors import InputError, UnavailableError

FORMAT = 1
MANIFEST = "paraphrase-backup.json"
DATABASE = "paraphrase.db"
MODELS = "models"
LISTS = "lists"

# Every pair's key is a hash and weights are noise, so no real backup shrinks this much.
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 64 * 2**20
MAX_FILES = 100_000


def finished_models(folder: Path) -> list[Path]:
    """A name that starts with a dot is a training run that has not ended."""
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def stored_lists(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.npz"))


def pack(target: Path, database: Path, home: Path) -> None:
    with target.open("wb") as file:
        target.chmod(0o600)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
            archive.write(database, DATABASE)
            for model in finished_models(home / MODELS):
                for path in filter(Path.is_file, [model, *sorted(model.rglob("*"))]):
                    archive.write(path, path.relative_to(home).as_posix())
            archive.writestr(f"{LISTS}/", b"")  # even if empty: a backup without it is from before lists were saved
            for path in stored_lists(home / LISTS):
                archive.write(path, f"{LISTS}/{path.name}")
        file.flush()
        os.fsync(file.fileno())


def contents(path: Path) -> set[str]:
    """Which of MANIFEST, DATABASE, MODELS and LISTS a file holds. It is a backup if it holds the first."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {member.filename.partition("/")[0] for member in archive.infolist() if not member.is_dir()}
    except (zipfile.BadZipFile, IsADirectoryError):
        return set()


def unpack(path: Path, folder: Path) -> None:
    """Check the archive and every file's checksum, and leave its contents in `folder`."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check(archive.infolist(), path, folder)
            if json.loads(archive.open(MANIFEST).read(2**16))["format"] > FORMAT:
                raise from_newer_version(path)
            archive.extractall(folder)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or is not a backup, so nothing was changed. Restore another backup.")


def from_newer_version(path: Path) -> InputError:
    return InputError(
        f"{path} comes from a newer version, so nothing was changed. Upgrade paraphrase-workbench to restore it."
    )


def _check(members: list[zipfile.ZipInfo], path: Path, folder: Path) -> None:
    size = sum(member.file_size for member in members)
    if size > max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size) or len(members) > MAX_FILES:
        raise InputError(
            f"{path} would unpack to {size / 1e6:,.0f} MB in {len(members):,} files, far more than a backup of its "
            "size holds, so nothing was changed. Restore another backup."
        )
    for member in members:
        name = PurePosixPath(member.filename)
        # Only deflate is unpacked a little at a time, and so held to the size that it declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.header_offset < 0:
            raise damaged(path)
        if name.is_absolute() or ".." in name.parts:
            raise damaged(path)
    if size > shutil.disk_usage(folder).free:
        raise UnavailableError(
            f"The backup needs {size / 1e6:,.0f} MB in {folder.parent}, so nothing was changed. Make room there."
        )
