"""A filled database of each released schema. `python -m tests.store.released` writes the present schema's."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from paraphrase.core.settings import Settings
from paraphrase.store import Store, schema
from paraphrase.store.imports import NewPair
from paraphrase.store.records import CORRECTIONS, Event
from tests.store.projects import answer, key, numbered, pair

FOLDER = Path(__file__).parent / "databases"
SETTINGS = {
    "guideline": "Be strict 😀",
    "queue_order": "uncertain",
    "labels_per_pair": 2,
    "overlap_share": 0.5,
    "blind": False,
}
DETAILS = {"note": "=1+1", "reason": "number", "seconds": 2.5, "model": "general", "probability": 0.75, "token": "t"}


def fill(store):
    store.preferences.set("threshold/tfidf", 0.6)
    store.counts.put("index", "IEEE", 13_225)
    with store.database.write() as connection:
        connection.execute(schema.users.insert().values(name="ann", role="owner", key_hash="0" * 64))
    store.imports.add(
        "p", [NewPair(pair(0), 1, {"id": "007"}), *numbered(5, start=1)], source="p.csv", annotator="file"
    )
    project = store.projects.change("p", **SETTINGS)
    answer(store, 1, "different", chosen_by_model=True, **DETAILS)
    answer(store, 2, "same")
    answer(store, 2, "different", "bob")
    answer(store, 2, "same", "cy", adjudication=True)
    answer(store, 3, "same")
    answer(store, 3, "undo")
    correction = Event(key(0), "ann", "same", model="general", probability=0.1, held_out=True)
    store.labels.record(CORRECTIONS, [correction], adding=pair(0))
    store.queue.prioritise(project, {key(4): 0.5})
    store.queue.send_to_front("p", [key(5)])
    store.queue.deal("p", "dee", 2)


def check(store):
    assert store.preferences.get("threshold/tfidf") == 0.6
    assert store.counts.get("index", "IEEE") == 13_225
    with store.database.read() as connection:
        assert [(user.name, user.role) for user in connection.execute(schema.users.select())] == [("ann", "owner")]
    assert {name: getattr(store.projects.get("p"), name) for name in SETTINGS} == SETTINGS
    assert [(entry.source, entry.added, entry.labels) for entry in store.imports.all("p")] == [("p.csv", 6, 1)]
    items = list(store.labels.items("p"))
    assert [(item.pair, item.label) for item in items] == list(
        zip(map(pair, range(6)), [1, 0, 1, None, None, None], strict=True)
    )
    assert items[0].extra == {"id": "007"}
    assert {name: getattr(items[1].votes[0], name) for name in DETAILS} == DETAILS
    assert len(list(store.labels.events("p"))) == 7
    assert [each.pair for each in store.labels.trainable("p")] == [pair(1), pair(2)]
    assert store.labels.chosen_by_model("p") == {key(1)}
    assert [(item.pair, item.label) for item in store.labels.items(CORRECTIONS)] == [(pair(0), 1)]
    assert [dealt.pair for dealt in store.queue.deal("p", "eve", 2)] == [pair(5), pair(4)]


if __name__ == "__main__":
    target = FOLDER / f"{schema.REVISION}.sqlite"
    target.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as home:
        store = Store(Settings(home=home, database_url=None))
        fill(store)
        with closing(sqlite3.connect(store.database.path)) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
