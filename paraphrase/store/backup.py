"""Back up and restore the database and the trained models, while the app runs.

Rows travel through a scratch SQLite database. That makes a backup portable between SQLite and PostgreSQL, and lets
an old one be checked and migrated before anything live is touched.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from paraphrase.core.progress import Progress, silent
from paraphrase.core.settings import Settings
from paraphrase.errors import InputError, UnavailableError
from paraphrase.store import archive, migration, schema
from paraphrase.store.database import Database

ROWS_A_BATCH = 2_000


def back_up(database: Database, path: Path, progress: Progress = silent) -> None:
    """Write one moment's state to `path`, which appears whole or not at all. Writers are not held up."""
    if path.exists() and not archive.is_backup(path):
        raise InputError(f"{path} exists and is not a backup, so it was left alone. Choose another file name.")
    remedy = "Check the folder, its free space and the database, then try again."
    with _explained(f"The backup could not be written to {path}", remedy), _scratch(path.parent) as (folder, copy):
        with _snapshot(database) as source, copy.exclusive(foreign_keys=False) as target:
            migration.apply(target, migration.revision(source) or "base")
            _replace_rows(_tables(target), source, target, progress)
        progress("Packing")
        # Models are read after the rows, so that every model which the rows name is there.
        archive.pack(folder / "archive", folder / archive.DATABASE, database.home / archive.MODELS)
        (folder / "archive").replace(path)


def back_up_before(database: Database, change: str, progress: Progress = silent) -> Path:
    """The automatic backup, in the home folder. It neither migrates nor locks, so the caller may hold the lock."""
    path = database.home / "backups" / f"{schema.now():%Y-%m-%d-%H%M%S-%f}-before-{change}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    back_up(database, path, progress)
    return path


def restore(database: Database, path: Path, progress: Progress = silent) -> Path:
    """Replace everything by a backup's contents, or nothing. Returns the backup of what was replaced."""
    if not path.is_file():
        raise InputError(f"There is no file at {path}. Give a file that `paraphrase backup` wrote.")
    database.home.mkdir(parents=True, exist_ok=True)
    remedy = "Nothing was changed. Check the home folder, its free space and the database, then try again."
    with _explained(f"{path} could not be restored", remedy), _scratch(database.home) as (folder, copy):
        progress("Checking the backup")
        archive.unpack(path, folder)
        _check(copy, path)
        with ExitStack() as undo:
            with copy.read() as source, database.write() as target:
                replaced = back_up_before(database, "restore", progress)
                _restore_rows(source, target, progress)
                _swap_models(database.home / archive.MODELS, folder, undo)
            undo.pop_all()
    return replaced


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


def _restore_rows(source: sa.Connection, target: sa.Connection, progress: Progress) -> None:
    # Who may sign in is not rolled back: a removed person's link would work again.
    present = [dict(row) for row in target.execute(schema.users.select()).mappings()]
    _replace_rows(schema.metadata.sorted_tables, source, target, progress)
    if target.dialect.name == "postgresql":
        _advance_sequences(target)
        target.exec_driver_sql("ANALYZE pairs, events")  # or the queue is planned for the tables as they were
    for user in present:
        del user["id"]
        target.execute(schema.users.delete().filter_by(name=user["name"]))
        target.execute(schema.users.insert(), user)


def _replace_rows(tables: list[sa.Table], source: sa.Connection, target: sa.Connection, progress: Progress) -> None:
    total, done = sum(source.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in tables), 0
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        with source.execute(table.select().execution_options(yield_per=ROWS_A_BATCH)) as rows:
            for batch in rows.mappings().partitions():
                progress("Copying rows", done := done + len(batch), total)
                target.execute(table.insert(), [dict(row) for row in batch])


def _advance_sequences(connection: sa.Connection) -> None:
    """PostgreSQL does not notice ids that it did not hand out."""
    for table in schema.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
            highest = sa.func.greatest(sa.func.max(column), sa.func.nextval(sequence))
            connection.execute(sa.select(sa.func.setval(sequence, highest)))


def _swap_models(models: Path, scratch: Path, undo: ExitStack) -> None:
    def move(paths: Iterable[Path], folder: Path) -> None:
        for path in paths:
            folder.mkdir(exist_ok=True)
            shutil.move(path, folder / path.name)
            undo.callback(shutil.move, folder / path.name, path)

    move(archive.finished_models(models), scratch / "replaced")
    move(archive.finished_models(scratch / archive.MODELS), models)


def _tables(connection: sa.Connection) -> list[sa.Table]:
    """The tables of whichever revision this database has."""
    metadata = sa.MetaData()

    @sa.event.listens_for(metadata, "column_reflect")
    def as_declared(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], sa.DateTime):
            column["type"] = schema.Moment()
        elif isinstance(column["type"], sa.JSON):
            column["type"] = sa.JSON(none_as_null=True)

    metadata.reflect(connection)
    return metadata.sorted_tables


@contextmanager
def _snapshot(database: Database) -> Iterator[sa.Connection]:
    with database.engine.connect() as connection:
        connection.exec_driver_sql("BEGIN" if database.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield connection


@contextmanager
def _scratch(parent: Path) -> Iterator[tuple[Path, Database]]:
    with TemporaryDirectory(prefix=".paraphrase-", dir=parent) as folder:
        database = Database(Settings(home=Path(folder), database_url=None))
        try:
            yield Path(folder), database
        finally:
            database.engine.dispose()


@contextmanager
def _explained(failure: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sa.exc.StatementError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error.orig).partition("\n")[0]
        raise UnavailableError(f"{failure}: {cause}. {remedy}") from error
