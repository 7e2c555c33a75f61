"""What the second schema makes of rows that the first one stored."""

import hashlib
import unicodedata

import pytest
import sqlalchemy as sa

from paraphrase.store import migration, schema

COMPOSED = ("Le café est fermé.", "Café closed.")
DECOMPOSED = tuple(unicodedata.normalize("NFD", text) for text in COMPOSED)


def raw_key(texts):
    return hashlib.blake2b("\n".join(sorted(texts)).encode(), digest_size=16).hexdigest()


@pytest.fixture
def upgraded(store):
    """Import 1 brought a decomposed pair. Import 2 brought its composed twin, and a label for the pair "x", "y"."""
    with store.database.exclusive() as connection:
        migration.apply(connection, "0001")
        old = sa.MetaData()
        old.reflect(connection)
        when = {"project_id": 1, "created_at": schema.now()}
        for source in ("one.csv", "two.csv"):
            connection.execute(
                old.tables["imports"].insert().values(source=source, annotator="i", added=1, labels=0, **when)
            )
        for import_id, (a, b) in [(1, DECOMPOSED), (2, COMPOSED), (1, ("x", "y"))]:
            row = {"project_id": 1, "import_id": import_id, "key": raw_key((a, b)), "a": a, "b": b, "missing": 1}
            connection.execute(old.tables["pairs"].insert(), row)
        flags = dict.fromkeys(["adjudication", "held_out", "chosen_by_model"], False)
        for pair_id, annotator, answer, import_id in [
            (1, "ann", "same", None),
            (2, "ann", "skip", None),
            (2, "bob", "different", None),
            (3, "i", "same", 2),
        ]:
            row = {"pair_id": pair_id, "annotator": annotator, "answer": answer, "import_id": import_id}
            connection.execute(old.tables["events"].insert(), row | when | flags)
    return store


def test_twins_become_one_pair_with_every_answer_and_every_import(upgraded):
    merged, _ = upgraded.labels.items("corrections")
    assert (merged.key, merged.pair) == (raw_key(COMPOSED), DECOMPOSED)
    assert {vote.annotator: vote.answer for vote in merged.votes} == {"ann": "same", "bob": "different"}
    assert merged.pair not in upgraded.queue.unfinished("corrections")
    with upgraded.database.read() as connection:
        assert set(connection.execute(schema.import_pairs.select())) == {(1, 1), (2, 1), (1, 3), (2, 3)}
    project = upgraded.projects.get("corrections")
    assert (project.question, project.version, len(project.uid)) == ("point", 1, 32)
