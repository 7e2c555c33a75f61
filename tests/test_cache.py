import sqlite3
from contextlib import closing

import numpy as np
import pytest

from paraphrase.cache import CHUNK_TEXTS, Cache, Recent


class Lengths:
    """An embedder whose vector is a text's length, and that length negated."""

    def __init__(self):
        self.asked = []

    def __call__(self, chunks):
        for chunk in chunks:
            self.asked += chunk
            yield np.array([[len(text), -len(text)] for text in chunk], np.float32)


def execute(folder, statement, *values):
    with closing(sqlite3.connect(folder / "cache.db")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def test_one_new_text_costs_one_vector_and_embedders_share_none(tmp_path):
    texts, encode = ["x" * n for n in range(1, CHUNK_TEXTS + 10)], Lengths()
    Cache(tmp_path).vectors("one", texts, Lengths())
    vectors = Cache(tmp_path).vectors("one", ["new", *texts, "new"], encode)
    assert encode.asked == ["new"]
    assert vectors[:, 0].tolist() == [3, *range(1, CHUNK_TEXTS + 10), 3]
    Cache(tmp_path).vectors("other", ["x"], encode)
    assert encode.asked == ["new", "x"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: own[:-1] + bytes([own[-1] ^ 128]),  # still a vector, with one sign changed
        lambda own, other: own[:-4],
        lambda own, other: other,
        lambda own, other: b"",
        lambda own, other: 7,
    ],
)
def test_a_damaged_entry_is_computed_again_and_mended(tmp_path, damage):
    Cache(tmp_path).vectors("one", ["a", "bb"], Lengths())
    (own,), (other,) = execute(tmp_path, "SELECT value FROM Cache ORDER BY rowid")
    execute(tmp_path, "UPDATE Cache SET value = ? WHERE value = ?", damage(own, other), own)
    encode = Lengths()
    for _ in range(2):
        assert Cache(tmp_path).vectors("one", ["a", "bb"], encode).tolist() == [[1, -1], [2, -2]]
    assert encode.asked == ["a"]


def test_a_ruined_file_is_replaced(tmp_path, caplog):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    cache = Cache(tmp_path)
    assert cache.get("n", ["key"]) == {}
    cache.put("n", {"key": b"value"})
    assert cache.get("n", ["key"]) == {"key": b"value"}
    assert "The cache failed" in caplog.text


def test_work_goes_on_where_nothing_can_be_written(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert Cache(tmp_path / "file" / "cache").vectors("one", ["abc"], Lengths()).tolist() == [[3, -3]]
    assert len(caplog.records) == 1


def test_the_oldest_entries_make_room(tmp_path):
    cache = Cache(tmp_path, size_limit=500_000)
    for n in range(20):
        cache.put("n", {f"{n} {m}": bytes(1_500) for m in range(100)})
    assert list(cache.get("n", ["0 0", "19 99"])) == ["19 99"]
    assert execute(tmp_path, "SELECT sum(length(value)) FROM Cache")[0][0] <= 500_000


def test_a_model_is_asked_only_what_it_has_not_just_answered():
    recent, asked = Recent(2), []
    for texts in ("aba", "bc", "a"):
        assert recent.answers(texts, lambda new: asked.append(new) or map(str.upper, new)) == list(texts.upper())
    assert asked == [["a", "b"], ["c"], ["a"]]
