"""A project's lasting identity, question and settings version; the imports that hold a pair; keys in NFC."""

import hashlib
import unicodedata
import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

VOTES = ("same", "different", "unsure")


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column("projects", sa.Column("uid", sa.Text(), nullable=False, server_default=""))
    op.add_column("projects", sa.Column("version", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("projects", sa.Column("question", sa.Text(), nullable=False, server_default="point"))
    for project in connection.scalars(sa.text("SELECT id FROM projects")).all():
        run("UPDATE projects SET uid = :uid WHERE id = :id", uid=uuid.uuid4().hex, id=project)
    op.create_index("projects_by_uid", "projects", ["uid"], unique=True)

    op.create_table(
        "import_pairs",
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("pair_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="import_pairs_import_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["pair_id"], ["pairs.id"], name="import_pairs_pair_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("import_id", "pair_id", name="import_pairs_pk"),
        sqlite_with_rowid=False,
    )
    op.create_index("import_pairs_by_pair", "import_pairs", ["pair_id"])
    run(
        "INSERT INTO import_pairs (import_id, pair_id) SELECT import_id, id FROM pairs WHERE import_id IS NOT NULL "
        "UNION SELECT import_id, pair_id FROM events WHERE import_id IS NOT NULL"
    )

    rekey_pairs()


def run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def key_of(*texts: str) -> str:
    composed = sorted(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return hashlib.blake2b("\n".join(composed).encode(), digest_size=16).hexdigest()


def rekey_pairs() -> None:
    """Pairs that differ only in Unicode's composition become one, which keeps the events of both."""
    decomposed = [
        (pair, project, key_of(a, b))
        for pair, project, a, b in run("SELECT id, project_id, a, b FROM pairs ORDER BY id")
        if not unicodedata.is_normalized("NFC", f"{a}\n{b}")
    ]
    for pair, project, key in decomposed:
        twin = run("SELECT id FROM pairs WHERE project_id = :project AND key = :key", project=project, key=key).scalar()
        kept = merge(*sorted((pair, twin))) if twin and twin != pair else pair
        wanted, share = run("SELECT labels_per_pair, overlap_share FROM projects WHERE id = :id", id=project).one()
        if share and int(key[-4:], 16) <= round(share * 0xFFFF):
            wanted = max(wanted, 2)
        labels = standing_labels(kept)
        missing = 0 if None in labels else wanted - len(labels)
        run("UPDATE pairs SET key = :key, missing = :missing WHERE id = :id", key=key, missing=missing, id=kept)


def standing_labels(pair: int) -> dict[str | None, int]:
    """The event of each annotator's vote, and under None that of the ruling."""
    events = run("SELECT id, annotator, adjudication, answer FROM events WHERE pair_id = :id ORDER BY id", id=pair)
    latest = {None if ruling else annotator: (event, answer) for event, annotator, ruling, answer in events}
    return {who: event for who, (event, answer) in latest.items() if answer in VOTES}


def merge(kept: int, dropped: int) -> int:
    before = standing_labels(kept) | standing_labels(dropped)
    run("UPDATE events SET pair_id = :kept WHERE pair_id = :dropped", kept=kept, dropped=dropped)
    run(
        "INSERT INTO import_pairs (import_id, pair_id) SELECT import_id, :kept FROM import_pairs "
        "WHERE pair_id = :dropped ON CONFLICT DO NOTHING",
        kept=kept,
        dropped=dropped,
    )
    for table in ("import_pairs", "leases"):
        run(f"DELETE FROM {table} WHERE pair_id = :dropped", dropped=dropped)
    run("DELETE FROM pairs WHERE id = :dropped", dropped=dropped)
    # Skipping the twin of a pair that one had answered must not withdraw that answer.
    columns = (
        "project_id, pair_id, import_id, annotator, answer, adjudication, note, reason, seconds, model, probability, "
        "held_out, chosen_by_model, created_at"
    )
    for who in before.keys() - standing_labels(kept).keys():
        run(f"INSERT INTO events ({columns}) SELECT {columns} FROM events WHERE id = :id", id=before[who])
    return kept
