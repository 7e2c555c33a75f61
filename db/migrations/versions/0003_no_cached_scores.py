"""Scores are cached in the home folder, within a size limit, and no longer in the database and its backups."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_table("scores")
