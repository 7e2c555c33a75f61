"""Connections to SQLite or PostgreSQL: one writer at a time, and failures that say what to do."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite

from paraphrase.core.lazy import once
from paraphrase.core.settings import Settings
from paraphrase.errors import InputError, UnavailableError
from paraphrase.store import migration

PATIENCE_SECONDS = 120
WRITER_LOCK = 0x70617261  # any number will do, if every process uses the same
PARAMETERS_A_QUERY = 5_000

Item = TypeVar("Item")


class Database:
    """`read()` and `write()` bring the schema up to date first. `engine` and `exclusive()` do not."""

    def __init__(self, settings: Settings) -> None:
        self.home = settings.home
        self.url = _url(settings)
        self.path = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self._writer = threading.Lock()

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}))  # hides the password

    @once
    def engine(self) -> sa.Engine:
        return _sqlite(self.url, self.path) if self.path else _postgresql(self.url)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self._migrated.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """A transaction that is on disk once the block ends. No other write, in any process, runs meanwhile."""
        with self._explained():
            _ = self._migrated
            with self.exclusive() as connection:
                yield connection

    @contextmanager
    def exclusive(self, *, foreign_keys: bool = True) -> Iterator[sa.Connection]:
        with self._turn(), self.engine.connect() as connection:
            if self.path:
                connection.exec_driver_sql(f"PRAGMA foreign_keys = {foreign_keys:d}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(WRITER_LOCK)))
            yield connection
            connection.commit()

    def insert(self, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.path else postgresql.insert(table)

    @once
    def _migrated(self) -> sa.Engine:
        with self.engine.connect() as connection:
            current = migration.is_current(self, connection)
            in_wal = not self.path or connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        if not in_wal:
            with self._turn(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if not current:
            migration.upgrade(self)
        return self.engine

    def _turn(self) -> AbstractContextManager[object]:
        """SQLite before 3.51 can lose a commit that races a checkpoint, so its own locks are not enough."""
        with ExitStack() as locks:
            locks.enter_context(self._writer)
            if self.path:
                locks.enter_context(FileLock(f"{self.path}.lock").acquire(PATIENCE_SECONDS, poll_interval=0.002))
            return locks.pop_all()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            if "engine" in vars(self):
                self.engine.dispose()  # the next call connects afresh, to a file or server that may be back
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0].rstrip(".")
            raise UnavailableError(f"The database at {self} cannot be used: {cause}. {self._remedy(cause)}") from error

    def _remedy(self, cause: str) -> str:
        if any(sign in cause for sign in ("malformed", "not a database", "no such table")):
            return "It is damaged: move it aside, then run `paraphrase restore FILE` with your latest backup."
        if self.path or "No space left" in cause:
            return "Check the free disk space and the folder's permissions, then try again. Saved work is safe."
        return "Check that the server is running and PARAPHRASE_DATABASE_URL is right, then try again."


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Both databases limit how many values one query may hold."""
    for start in range(0, len(items), PARAMETERS_A_QUERY):
        yield items[start : start + PARAMETERS_A_QUERY]


def _url(settings: Settings) -> sa.URL:
    if not settings.database_url:
        return sa.URL.create("sqlite", database=str(settings.home / "paraphrase.db"))
    refusal = InputError(
        "PARAPHRASE_DATABASE_URL names neither a SQLite file nor a PostgreSQL database. "
        "Write it as sqlite:///path/to/file.db or postgresql://user:password@host/database."
    )
    try:
        url = sa.make_url(settings.database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))
    raise refusal


def _sqlite(url: sa.URL, path: Path) -> sa.Engine:
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = sa.create_engine(url, max_overflow=-1, connect_args={"timeout": PATIENCE_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # transactions begin where `exclusive` says, not where the driver guesses
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA cache_size = -32000")

    return engine


def _postgresql(url: sa.URL) -> sa.Engine:
    # Without these a server that has gone silent holds a page for many minutes.
    limits = {"connect_timeout": "5", "tcp_user_timeout": "30000", "keepalives_idle": "30"}
    try:
        return sa.create_engine(url.set(query=limits | dict(url.query)), pool_pre_ping=True, pool_timeout=60)
    except ImportError as error:
        raise UnavailableError("PostgreSQL needs its driver. Install it with: pip install 'psycopg[binary]'") from error
