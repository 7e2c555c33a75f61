"""Read and advance a database's schema revision. Alembic is imported only when there is something to do."""

import threading

import sqlalchemy as sa

from paraphrase.core.settings import app_root

_ALEMBIC = threading.Lock()  # its `op` and `context` are globals


def revision(connection: sa.Connection) -> str | None:
    """The schema that a database has, or None if it is empty."""
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return found


def apply(connection: sa.Connection, target: str) -> None:
    """Run the revisions up to `target` inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(app_root() / "db" / "migrations").replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, target)
