"""Restore a backup while the app runs. It is checked and migrated on a scratch copy before anything live is touched."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path

import sqlalchemy as sa

from paraphrase.core.progress import Progress, silent
from paraphrase.core.settings import Settings
from paraphrase.store import archive, backup, migration, schema
from paraphrase.store.database import Database
from paraphrase.store.users import User, replace_all_keys


def restore(database: Database, path: Path, progress: Progress = silent) -> tuple[Path, dict[User, str]]:
    """Replace everything by a backup's contents, or nothing.

    Returns the backup of what was replaced, and a new key for each user whom this database did not know.
    """
    database.home.mkdir(parents=True, exist_ok=True)
    remedy = "Nothing was changed. Check the home folder, its free space and the database, then try again."
    with (
        backup.scratch_folder(database.home, f"{path} could not be restored", remedy) as folder,
        closing(Database(Settings(home=folder, database_url=None))) as copy,
        ExitStack() as undo,
    ):
        progress("Checking the backup")
        archive.unpack(path, folder)
        _check(copy, path)
        database.create()
        with copy.read() as source, database.write() as target:
            replaced = backup.back_up_before("restore", database.engine, database.home, progress)
            keys = _restore_rows(source, target, progress)
            _swap(archive.MODELS, archive.finished_models, database.home, folder, undo)
            if (folder / archive.LISTS).is_dir():  # a backup that never held lists takes none away
                _swap(archive.LISTS, archive.stored_lists, database.home, folder, undo)
        undo.pop_all()
    return replaced, keys


def _check(copy: Database, path: Path) -> None:
    try:
        with copy.engine.connect() as connection:
            revision = migration.revision(connection) or ""
            sound = connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            sound &= connection.exec_driver_sql("PRAGMA foreign_key_check").first() is None
    except sa.exc.DBAPIError as error:
        raise archive.damaged(path) from error
    if not (sound and revision.isdecimal()):
        raise archive.damaged(path)
    if int(revision) > int(schema.REVISION):
        raise archive.from_newer_version(path)


def _restore_rows(source: sa.Connection, target: sa.Connection, progress: Progress) -> dict[User, str]:
    # No key comes back from a backup, since it may have been replaced or its user removed.
    present = [dict(row) for row in target.execute(schema.users.select()).mappings()]
    backup.replace_rows(schema.metadata.sorted_tables, source, target, progress)
    if target.dialect.name == "postgresql":
        _advance_sequences(target)
        target.exec_driver_sql("ANALYZE pairs, events")  # or the queue is planned for the tables as they were
    target.execute(schema.users.delete().where(schema.users.c.name.in_([user["name"] for user in present])))
    keys = replace_all_keys(target)
    for user in present:
        del user["id"]
        target.execute(schema.users.insert(), user)
    return keys


def _advance_sequences(connection: sa.Connection) -> None:
    """PostgreSQL does not notice ids that it did not hand out."""
    for table in schema.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
            highest = sa.func.greatest(sa.func.max(column), sa.func.nextval(sequence))
            connection.execute(sa.select(sa.func.setval(sequence, highest)))


def _swap(name: str, entries: Callable[[Path], list[Path]], home: Path, scratch: Path, undo: ExitStack) -> None:
    """Replace the `entries` of one of the home's folders by the backup's."""

    def move(paths: Iterable[Path], folder: Path) -> None:
        for path in paths:
            folder.mkdir(exist_ok=True)
            shutil.move(path, folder / path.name)
            undo.callback(shutil.move, folder / path.name, path)

    move(entries(home / name), scratch / f"replaced {name}")
    move(entries(scratch / name), home / name)
