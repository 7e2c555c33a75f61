import pytest

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.store.imports import NewPair
from paraphrase.store.projects import Totals
from tests.store.projects import answer, fill, numbered, pair


def add(store, rows, annotator="file"):
    return store.imports.add("p", rows, source="pairs.csv", annotator=annotator)


def test_an_import_reports_duplicates_and_conflicts_and_keeps_the_first(store):
    extra = {"z": "00123", "a": None, "tags": ["😀", 1.0]}
    rows = [
        NewPair(pair(0), 1, extra, line=2),
        NewPair(pair(0).swapped(), 0, line=3),
        NewPair(pair(1), None, line=4),
        NewPair(pair(1), 0, line=5),
    ]
    receipt = add(store, rows)
    assert (receipt.added, receipt.duplicates, receipt.labels) == (2, 2, 2)
    assert receipt.conflicts == [(3, pair(0).swapped(), 0, 1)]
    items = list(store.labels.items("p"))
    assert [(item.pair, item.label) for item in items] == [(pair(0), 1), (pair(1), 0)]
    assert list(items[0].extra.items()) == list(extra.items())
    again = add(store, rows)
    assert (again.import_id, again.added, again.duplicates, again.labels) == (None, 0, 4, 0)
    assert store.projects.totals("p") == Totals(pairs=2, finished=2, labels=2, annotators=1)


def test_a_file_never_replaces_its_annotators_answer_but_another_annotators_adds_to_it(store):
    add(store, numbered(1, label=1), "ann")
    assert len(add(store, numbered(1, label=0), "ann").conflicts) == 1
    assert store.labels.final("p")[0].label == 1
    assert len(add(store, numbered(1, label=0), "bob").conflicts) == 1
    assert store.labels.final("p")[0].label is None


def test_an_import_that_fails_leaves_nothing(store):
    with pytest.raises(InputError, match="empty"):
        add(store, [*numbered(3), NewPair(Pair("a", " "))])
    with pytest.raises(Exception, match="JSON"):
        add(store, [*numbered(5_001), NewPair(Pair("a", "b"), extra={"x": object()})])
    assert [project.name for project in store.projects.all()] == ["corrections"]


def test_undoing_an_import_keeps_the_pairs_answered_since(store):
    add(store, numbered(1))
    wrong = add(store, numbered(4, label=1))
    answer(store, 2, "different")
    assert store.imports.undo("p", wrong.import_id) == (2, 1)
    assert [(each.pair, each.label) for each in store.labels.final("p")] == [(pair(0), None), (pair(2), 0)]
    assert [dealt.pair for dealt in store.queue.deal("p", "bob", 9)] == [pair(0)]
    with pytest.raises(InputError, match="already"):
        store.imports.undo("p", wrong.import_id)


def test_a_project_is_renamed_and_deleted_with_its_labels_and_its_id_is_not_reused(store):
    fill(store, 2, guideline="Be strict.")
    answer(store, 0, "same")
    old = store.projects.rename("p", "<b>$5 & 😀</b>")
    assert (store.projects.get(old.name).guideline, store.projects.totals(old.name).labels) == ("Be strict.", 1)
    store.projects.delete(old.name)
    assert store.projects.create(old.name).id != old.id
    assert store.projects.totals(old.name) == Totals(0, 0, 0, 0)


def test_what_projects_refuse(store):
    projects = store.projects
    projects.create("p")
    for refused, words in [
        (lambda: projects.get("q"), "Choose one of: corrections, p"),
        (lambda: projects.get("\0"), "not text"),
        (lambda: projects.create("p"), "already"),
        (lambda: projects.create(" "), "empty"),
        (lambda: projects.create("x" * 101), "100 or fewer"),
        (lambda: projects.rename("p", "corrections"), "already"),
        (lambda: projects.rename("corrections", "q"), "built in"),
        (lambda: projects.delete("corrections"), "built in"),
        (lambda: projects.change("p", labels_per_pair=0), "1 to 20"),
        (lambda: projects.change("p", queue_order="best"), "uncertain"),
    ]:
        with pytest.raises(InputError, match=words):
            refused()


def test_preferences_and_counts_come_back_as_they_went_in(store):
    for value in (1.0, "1", [None, "😀"], None):
        store.preferences.set("key", value)
        assert repr(store.preferences.get("key")) == repr(value)
    for count in (6_400_000_000, 0):
        store.counts.put("live", '"IEEE"', count)
        assert (store.counts.get("live", '"IEEE"'), store.counts.get("index", '"IEEE"')) == (count, None)


def files_holding(text, home):
    return [path.name for path in home.glob("paraphrase.db*") if text in path.read_bytes()]


@pytest.mark.parametrize("how", ["deleting the project", "undoing the import"])
def test_deleted_text_leaves_the_database_files_while_they_are_open(workspace, home, how):
    store = workspace.store
    imported = fill(store, 200)
    assert files_holding(b"We have not closed", home) == ["paraphrase.db-wal"]
    if how == "deleting the project":
        store.projects.delete("p")
    else:
        store.imports.undo("p", imported.import_id)
    assert files_holding(b"We have not closed", home) == []


def test_text_that_a_reader_kept_in_the_log_leaves_with_the_next_write(workspace, home, monkeypatch):
    monkeypatch.setattr("paraphrase.store.database.ERASING_WAIT_SECONDS", 0)
    store = workspace.store
    fill(store, 200)
    with store.database.read() as reader:
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT count(*) FROM pairs").all()
        store.projects.delete("p")
        assert files_holding(b"We have not closed", home)
    store.preferences.set("anything", 1)
    assert files_holding(b"We have not closed", home) == []
