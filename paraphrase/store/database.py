"""Connections to SQLite or PostgreSQL: one writer at a time, and failures that say what to do."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite

from paraphrase.core.lazy import once
from paraphrase.core.messages import DISK_FULL, is_disk_full
from paraphrase.core.settings import Settings
from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.store import backup, migration, schema

TIMEOUT_SECONDS = 120
ERASING_WAIT_SECONDS = 3  # for readers to finish, while every writer waits
WRITER_LOCK = 0x70617261  # any number will do, if every process uses the same
PARAMETERS_A_QUERY = 5_000
LEAST_FREE_BYTES = 100_000

Parameter = TypeVar("Parameter")

_RESTORE = Remedy("restore your latest backup", command="restore FILE")


class Database:
    """`read()` and `write()` bring the schema up to date first. `engine` and `exclusive()` do not."""

    def __init__(self, settings: Settings) -> None:
        self.home = settings.home
        self.url = _url(settings)
        self.path = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self._writer = threading.Lock()
        self._opening = threading.Lock()
        self._opened: int | None = None  # the identity of the file that the pooled connections have open
        self._existed = False
        self._log_holds_deleted_text = False

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}))  # hides the password

    @once
    def engine(self) -> sa.Engine:
        return _sqlite(self.url) if self.path else _postgresql(self.url)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained():
            self._open()
            with self.engine.connect() as connection:
                yield connection

    @contextmanager
    def write(self, *, erasing: bool = False) -> Iterator[sa.Connection]:
        """A transaction that is on disk once the block ends. No other write, in any process, runs meanwhile.

        With `erasing`, what it deletes also leaves SQLite's write-ahead log.
        """
        with self._explained():
            identity = self._open()
            with self.exclusive() as connection:
                yield connection
            if self._identity() != identity:
                raise UnavailableError(f"The database at {self} was moved while this was being saved. Try again.")
            if self.path and (erasing or self._log_holds_deleted_text):
                self._empty_log(ERASING_WAIT_SECONDS if erasing else 0)

    @contextmanager
    def exclusive(self, *, foreign_keys: bool = True) -> Iterator[sa.Connection]:
        with self._write_lock(), self.engine.connect() as connection:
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

    def exists(self) -> bool:
        """Asking makes no database."""
        if self.path:
            return self.path.exists()
        with self._explained(), self.engine.connect() as connection:
            return migration.revision(connection) is not None

    def create(self) -> None:
        """Make the SQLite file if there is none. A moved one leaves its log behind, which this one must not share."""
        if self.path is None:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._write_lock():
            if not self.path.exists():
                self.close()
                Path(f"{self.path}-shm").unlink(missing_ok=True)
                with suppress(FileNotFoundError):
                    Path(f"{self.path}-wal").rename(f"{self.path}-wal.{schema.now():%Y-%m-%d-%H%M%S}")
                self.path.touch(0o644)

    def close(self) -> None:
        """The next call connects afresh."""
        self._opened = None
        if "engine" in vars(self):
            self.engine.dispose()

    def _empty_log(self, wait_seconds: float) -> None:
        """A long read, such as a backup, keeps the log in use. Each later write then tries again."""
        self._log_holds_deleted_text = True
        with (
            self._write_lock(),
            suppress(sqlite3.OperationalError),  # the write itself is committed, and must not be reported as failed
            closing(sqlite3.connect(str(self.path), timeout=wait_seconds)) as connection,
        ):
            is_in_use, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            self._log_holds_deleted_text = bool(is_in_use)

    def _has_no_room(self) -> bool:
        """When SQLite cannot grow its shared-memory file, it reports only a "disk I/O error"."""
        folder = self.path.parent if self.path else None
        return folder is not None and folder.is_dir() and shutil.disk_usage(folder).free < LEAST_FREE_BYTES

    def _identity(self) -> int | None:
        """Which file is at the path now. An open connection follows a moved file, and would go on writing to it."""
        try:
            return self.path.stat().st_ino if self.path else 0
        except FileNotFoundError:
            return None

    def _open(self) -> int | None:
        """Connect to the database that is there now, at this version's schema, and give its identity."""
        with self._opening:
            identity = self._identity()
            if identity is None and self._existed:
                raise UnavailableError(f"The database at {self} was moved or deleted.", Remedy("put it back"), _RESTORE)
            if identity is None:
                self.create()
                identity = self._identity()
            if identity != self._opened:
                self.close()
                self._prepare()
                self._opened, self._existed = identity, True
            return identity

    def _prepare(self) -> None:
        with self.engine.connect() as connection:
            current = self._is_current(connection)
            in_wal = not self.path or connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        if not in_wal:
            with self._write_lock(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if not current:
            self._upgrade()

    def _is_current(self, connection: sa.Connection) -> bool:
        found = migration.revision(connection)
        if found and not (found.isdecimal() and int(found) <= int(schema.REVISION)):
            raise UnavailableError(
                f"The database at {self} comes from a newer version (schema {found}; this version knows "
                f"{schema.REVISION}) and was left untouched. Upgrade paraphrase-workbench to open it."
            )
        return found == schema.REVISION

    def _upgrade(self) -> None:
        """One transaction, so a failure changes nothing. Of several processes that start at once, the first does it."""
        # With foreign keys on, SQLite's way to alter a table (copy, drop, rename) would delete every dependent row.
        with self.exclusive(foreign_keys=False) as connection:
            if self._is_current(connection):
                return
            if migration.revision(connection):
                backup.back_up_before("upgrade", self.engine, self.home)
            migration.apply(connection, schema.REVISION)
            if self.path and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise UnavailableError(
                    f"Upgrading the database at {self} would break its links, so it was left as it was. "
                    "Go back to the previous version, and report this."
                )

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        """SQLite before 3.51 can lose a commit that races a checkpoint, so its own locks are not enough."""
        file_lock = FileLock(f"{self.path}.lock", TIMEOUT_SECONDS, poll_interval=0.002) if self.path else nullcontext()
        with self._writer, file_lock:
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            self.close()  # the file or server may be back by the next call
            if is_disk_full(original := getattr(error, "orig", error)) or self._has_no_room():
                raise UnavailableError(f"{DISK_FULL} Saved work is safe.") from error
            cause = str(original).strip().partition("\n")[0].rstrip(".")
            failure = f"The database at {self} cannot be used: {cause}."
            if any(sign in cause for sign in ("malformed", "not a database", "no such table")):
                raise UnavailableError(f"{failure} It is damaged: move it aside first.", _RESTORE) from error
            if self.path:
                remedy = "Check the free disk space and the folder's permissions, then try again. Saved work is safe."
            else:
                remedy = "Check that the server is running and PARAPHRASE_DATABASE_URL is right, then try again."
            raise UnavailableError(f"{failure} {remedy}") from error


def chunks(items: Sequence[Parameter]) -> Iterator[Sequence[Parameter]]:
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


def _sqlite(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, max_overflow=-1, connect_args={"timeout": TIMEOUT_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # transactions begin where `exclusive` says, not where the driver guesses
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -32000")

    return engine


def _postgresql(url: sa.URL) -> sa.Engine:
    # Without these a server that has gone silent holds a page for many minutes.
    limits = {"connect_timeout": "5", "tcp_user_timeout": "30000", "keepalives_idle": "30"}
    try:
        return sa.create_engine(url.set(query=limits | dict(url.query)), pool_pre_ping=True, pool_timeout=60)
    except ImportError as error:
        raise UnavailableError("PostgreSQL needs its driver. Install it with: pip install 'psycopg[binary]'") from error
