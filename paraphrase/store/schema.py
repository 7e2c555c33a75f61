"""Every table. A change here needs a revision in db/migrations, and REVISION must name it."""

from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

REVISION = "0003"


class UtcTime(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets the zone, and PostgreSQL answers in the server's own."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def now() -> datetime:
    return datetime.now(UTC)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "uq": "%(table_name)s_%(column_0_N_name)s_unique",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
    }
)

preferences = Table(
    "preferences",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),  # JSON, kept as text: SQLite would turn a bare 1.0 into 1
)

counts = Table(
    "counts",
    metadata,
    Column("source", Text, primary_key=True),
    Column("query", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("key_hash", Text, nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False, default=now),
    Column("revoked_at", UtcTime),
)

projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("guideline", Text, nullable=False),
    Column("queue_order", Text, nullable=False),
    Column("labels_per_pair", Integer, nullable=False),
    Column("overlap_share", Double, nullable=False),  # this share of the pairs gets at least two labels
    Column("blind", Boolean, nullable=False),
    Column("handed_out", BigInteger, nullable=False, default=0),  # how many pairs the queue has dealt
    Column("created_at", UtcTime, nullable=False, default=now),
    Column("uid", Text, nullable=False),  # random, so that no project of another home or backup ever has it
    Column("version", Integer, nullable=False),  # rises each time that the settings change
    Column("question", Text, nullable=False),
    Index("projects_by_uid", "uid", unique=True),
    sqlite_autoincrement=True,  # preferences are filed under the id, so it is never used twice
)

imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("project_id", ForeignKey("projects.id", ondelete="CASCADE"), nullable=False),
    Column("source", Text, nullable=False),
    Column("annotator", Text, nullable=False),
    Column("added", Integer, nullable=False),
    Column("labels", Integer, nullable=False),
    Column("created_at", UtcTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

pairs = Table(
    "pairs",
    metadata,
    Column("id", Integer, primary_key=True),  # rises in import order
    Column("project_id", ForeignKey("projects.id", ondelete="CASCADE"), nullable=False),
    Column("import_id", ForeignKey("imports.id", ondelete="SET NULL")),
    Column("key", Text, nullable=False),  # Pair.key(): a hash, so its order is the fixed random order
    Column("a", Text, nullable=False),
    Column("b", Text, nullable=False),
    Column("extra", sa.JSON(none_as_null=True)),  # the file's other columns
    Column("missing", Integer, nullable=False),  # labels still wanted; derived from the log by log.recount
    Column("priority", Double),  # under a model-driven order, the highest is dealt first
    Column("front", Integer),  # place among the pairs sent to the front of the queue, lowest first
    sa.UniqueConstraint("project_id", "key"),
    Index("pairs_by_project", "project_id", "id"),
    Index("pairs_by_import", "import_id"),
    # One index for each way to deal, holding unfinished pairs only: dealing costs the same in any size of project.
    _partial_index("open_in_file_order", "project_id", "id", where="missing > 0"),
    _partial_index("open_at_random", "project_id", "key", where="missing > 0"),
    _partial_index("open_by_priority", "project_id", "priority", where="missing > 0 AND priority IS NOT NULL"),
    _partial_index("open_at_front", "project_id", "front", where="missing > 0 AND front IS NOT NULL"),
)

# Every import that held a pair, whether or not it was the first to bring it.
import_pairs = Table(
    "import_pairs",
    metadata,
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True),
    Column("pair_id", ForeignKey("pairs.id", ondelete="CASCADE"), primary_key=True),
    Index("import_pairs_by_pair", "pair_id"),
    sqlite_with_rowid=False,
)

# The append-only log. A person's latest event on a pair is their answer; the latest adjudication overrules all.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),  # rises in commit order
    Column("token", Text, unique=True),  # made by the sender, so that sending twice records once
    Column("project_id", ForeignKey("projects.id", ondelete="CASCADE"), nullable=False),
    Column("pair_id", ForeignKey("pairs.id", ondelete="CASCADE"), nullable=False),
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE")),
    Column("annotator", Text, nullable=False),
    Column("answer", Text, nullable=False),  # same, different, unsure, skip or undo
    Column("adjudication", Boolean, nullable=False),
    Column("note", Text),
    Column("reason", Text),
    Column("seconds", Double),
    Column("model", Text),  # with probability: the verdict that was on screen
    Column("probability", Double),
    Column("held_out", Boolean, nullable=False),  # a benchmark's test pair: never trained on, in any project
    Column("chosen_by_model", Boolean, nullable=False),  # dealt by a model-driven order: unfit for a holdout
    Column("created_at", UtcTime, nullable=False),
    Index("events_by_pair", "pair_id", "annotator", "id"),
    Index("events_by_annotator", "project_id", "annotator", "id"),
    Index("events_by_import", "import_id"),
)

leases = Table(
    "leases",
    metadata,
    Column("pair_id", ForeignKey("pairs.id", ondelete="CASCADE"), primary_key=True),
    Column("annotator", Text, primary_key=True),
    Column("project_id", ForeignKey("projects.id", ondelete="CASCADE"), nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("chosen_by_model", Boolean, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)
