"""The first schema, with the built-in project."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def only(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def upgrade() -> None:
    op.create_table(
        "counts",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("source", "query", name="counts_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "preferences",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="preferences_pk"),
    )
    projects = op.create_table(
        "projects",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("guideline", sa.Text(), nullable=False),
        sa.Column("queue_order", sa.Text(), nullable=False),
        sa.Column("labels_per_pair", sa.Integer(), nullable=False),
        sa.Column("overlap_share", sa.Double(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("handed_out", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="projects_pk"),
        sa.UniqueConstraint("name", name="projects_name_unique"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scores",
        sa.Column("signature", sa.Text(), nullable=False),
        sa.Column("pair_key", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("signature", "pair_key", name="scores_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "users",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("key_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name="users_pk"),
        sa.UniqueConstraint("key_hash", name="users_key_hash_unique"),
        sa.UniqueConstraint("name", name="users_name_unique"),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("annotator", sa.Text(), nullable=False),
        sa.Column("added", sa.Integer(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="imports_project_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="imports_pk"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pairs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("a", sa.Text(), nullable=False),
        sa.Column("b", sa.Text(), nullable=False),
        sa.Column("extra", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("missing", sa.Integer(), nullable=False),
        sa.Column("priority", sa.Double(), nullable=True),
        sa.Column("front", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="pairs_import_id_fk", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="pairs_project_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pairs_pk"),
        sa.UniqueConstraint("project_id", "key", name="pairs_project_id_key_unique"),
    )
    op.create_index("open_at_front", "pairs", ["project_id", "front"], **only("missing > 0 AND front IS NOT NULL"))
    op.create_index("open_at_random", "pairs", ["project_id", "key"], **only("missing > 0"))
    op.create_index(
        "open_by_priority", "pairs", ["project_id", "priority"], **only("missing > 0 AND priority IS NOT NULL")
    )
    op.create_index("open_in_file_order", "pairs", ["project_id", "id"], **only("missing > 0"))
    op.create_index("pairs_by_import", "pairs", ["import_id"])
    op.create_index("pairs_by_project", "pairs", ["project_id", "id"])
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("pair_id", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.Column("annotator", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("adjudication", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("probability", sa.Double(), nullable=True),
        sa.Column("held_out", sa.Boolean(), nullable=False),
        sa.Column("chosen_by_model", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="events_import_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["pair_id"], ["pairs.id"], name="events_pair_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="events_project_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="events_pk"),
        sa.UniqueConstraint("token", name="events_token_unique"),
    )
    op.create_index("events_by_annotator", "events", ["project_id", "annotator", "id"])
    op.create_index("events_by_import", "events", ["import_id"])
    op.create_index("events_by_pair", "events", ["pair_id", "annotator", "id"])
    op.create_table(
        "leases",
        sa.Column("pair_id", sa.Integer(), nullable=False),
        sa.Column("annotator", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("chosen_by_model", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["pair_id"], ["pairs.id"], name="leases_pair_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="leases_project_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pair_id", "annotator", name="leases_pk"),
    )
    op.execute(
        projects.insert().values(
            name="corrections",
            guideline="",
            queue_order="file",
            labels_per_pair=1,
            overlap_share=0,
            blind=True,
            handed_out=0,
            created_at=datetime.now(UTC),
        )
    )
