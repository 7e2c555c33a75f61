"""Bring a database to this version's schema. Alembic is imported only when there is something to do."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

import sqlalchemy as sa

from paraphrase.core.settings import app_root
from paraphrase.errors import UnavailableError
from paraphrase.store import schema

if TYPE_CHECKING:
    from paraphrase.store.database import Database

_ALEMBIC = threading.Lock()  # its `op` and `context` are globals


def revision(connection: sa.Connection) -> str | None:
    """The schema that a database has, or None if it is empty."""
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return found


def is_current(database: Database, connection: sa.Connection) -> bool:
    found = revision(connection)
    if found and not (found.isdecimal() and int(found) <= int(schema.REVISION)):
        raise UnavailableError(
            f"The database at {database} comes from a newer version (schema {found}; this version knows "
            f"{schema.REVISION}) and was left untouched. Upgrade paraphrase-workbench to open it."
        )
    return found == schema.REVISION


def upgrade(database: Database) -> None:
    """One transaction, so a failure changes nothing. Of several processes that start at once, the first does it."""
    from paraphrase.store.backup import back_up_before

    # With foreign keys on, SQLite's way to alter a table (copy, drop, rename) would delete every dependent row.
    with database.exclusive(foreign_keys=False) as connection:
        if is_current(database, connection):
            return
        if revision(connection):
            back_up_before(database, "upgrade")
        apply(connection, schema.REVISION)
        if database.path and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise UnavailableError(
                f"Upgrading the database at {database} would break its links, so it was left as it was. "
                "Go back to the previous version, and report this."
            )


def apply(connection: sa.Connection, target: str) -> None:
    """Run the revisions up to `target` inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(app_root() / "db" / "migrations").replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, target)
