"""Write a backup of the database, at whichever revision it has, and of the trained models and stored lists.

Rows travel through a scratch SQLite file, which makes a backup portable between SQLite and PostgreSQL.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from paraphrase.core.messages import is_disk_full
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import UnavailableError
from paraphrase.store import archive, migration, schema

ROWS_A_BATCH = 2_000


def back_up(engine: sa.Engine, home: Path, path: Path, progress: Progress = silent) -> None:
    """Write one moment's state to `path`, which appears whole or not at all. It neither migrates nor locks."""
    remedy = "Check the folder, its free space and the database, then try again."
    with scratch_folder(path.parent, f"The backup could not be written to {path}", remedy) as folder:
        copy = sa.create_engine(sa.URL.create("sqlite", database=str(folder / archive.DATABASE)), poolclass=sa.NullPool)
        with engine.connect() as source, copy.begin() as target:
            is_sqlite = engine.name == "sqlite"
            source.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            target.exec_driver_sql("BEGIN")
            migration.apply(target, migration.revision(source) or "base")
            replace_rows(_tables(target), source, target, progress)
        progress("Packing")
        # Models are read after the rows, so that every model which the rows name is there.
        archive.pack(folder / "archive", folder / archive.DATABASE, home)
        (folder / "archive").replace(path)


def back_up_before(change: str, engine: sa.Engine, home: Path, progress: Progress = silent) -> Path:
    """The automatic backup, in the home folder."""
    path = home / "backups" / f"{schema.now():%Y-%m-%d-%H%M%S-%f}-before-{change}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    back_up(engine, home, path, progress)
    return path


def replace_rows(tables: list[sa.Table], source: sa.Connection, target: sa.Connection, progress: Progress) -> None:
    total, done = sum(source.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in tables), 0
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        with source.execute(table.select().execution_options(yield_per=ROWS_A_BATCH)) as rows:
            for batch in rows.mappings().partitions():
                progress("Copying rows", done := done + len(batch), total)
                target.execute(table.insert(), [dict(row) for row in batch])


@contextmanager
def scratch_folder(parent: Path, failure: str, remedy: str) -> Iterator[Path]:
    """A folder to work in. Whatever the disk or the database refuses meanwhile becomes one message."""
    try:
        with TemporaryDirectory(prefix=".paraphrase-", dir=parent) as folder:
            yield Path(folder)
    except (OSError, sa.exc.StatementError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error.orig).partition("\n")[0]
        if is_disk_full(getattr(error, "orig", error)):
            cause = "the disk is full"
        raise UnavailableError(f"{failure}: {cause}. {remedy}") from error


def _tables(connection: sa.Connection) -> list[sa.Table]:
    """The tables of whichever revision this database has."""
    metadata = sa.MetaData()

    @sa.event.listens_for(metadata, "column_reflect")
    def as_declared(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], sa.DateTime):
            column["type"] = schema.UtcTime()
        elif isinstance(column["type"], sa.JSON):
            column["type"] = sa.JSON(none_as_null=True)

    metadata.reflect(connection)
    return metadata.sorted_tables
