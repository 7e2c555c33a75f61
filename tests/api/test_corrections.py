import pytest

from paraphrase.api import corrections, exports
from paraphrase.errors import StaleError
from paraphrase.store.projects import Totals
from paraphrase.store.records import Event
from tests.store.projects import answer, fill, key, pair


def test_a_correction_is_one_persons_label_and_can_be_withdrawn(workspace):
    corrections.save(workspace, pair(0), 1, "ann", replacing=None, model="general", score=0.25)
    assert [corrections.current(workspace, pair(0).swapped(), name) for name in ("ann", "bob")] == [1, None]
    [(_, event)] = workspace.store.labels.events("corrections")
    assert (event.model, event.probability, event.held_out) == ("general", 0.25, False)
    with pytest.raises(StaleError, match="changed elsewhere"):
        corrections.save(workspace, pair(0), 0, "ann", replacing=None)
    assert corrections.by_key(workspace) == {key(0): 1}
    corrections.save(workspace, pair(0), None, "ann", replacing=1)
    assert corrections.by_key(workspace) == {}


def test_a_withdrawn_correction_is_neither_counted_nor_queued_nor_exported(workspace):
    store = workspace.store
    for n in range(2):
        corrections.save(workspace, pair(n), 1, "ann", replacing=None)
    corrections.save(workspace, pair(0), None, "ann", replacing=1)
    assert store.projects.totals("corrections") == Totals(pairs=1, finished=1, labels=1, annotators=1)
    assert store.queue.deal("corrections", "bob", 5) == store.queue.unfinished("corrections") == []
    assert list(exports.project_table(workspace, "corrections").rows) == [[*pair(1), 1]]
    assert len(list(exports.project_table(workspace, "corrections", events=True).rows)) == 3
    corrections.save(workspace, pair(0), 0, "ann", replacing=None)
    assert corrections.by_key(workspace) == {key(0): 0, key(1): 1}


def test_an_undone_decision_leaves_any_project_unless_its_pair_was_imported(workspace):
    store = workspace.store
    fill(store, 1)
    for n in range(2):  # as the Duplicates page and a comparison of documents record theirs
        store.labels.record("p", [Event(key(n), "ann", "same")], adding=pair(n))
        answer(store, n, "undo")
    assert store.projects.totals("p") == Totals(pairs=1, finished=0, labels=0, annotators=0)
    assert [dealt.pair for dealt in store.queue.deal("p", "bob", 5)] == [pair(0)]
    assert list(exports.project_table(workspace, "p").rows) == [[*pair(0), None]]
    fill(store, 2)
    assert store.projects.totals("p").pairs == 2


def test_in_a_project_a_correction_is_a_ruling(workspace):
    fill(workspace.store, 1)
    answer(workspace.store, 0, "same")
    project = workspace.store.projects.get("p")
    corrections.save(workspace, pair(0), 0, "bob", replacing=None, project=project)
    assert corrections.current(workspace, pair(0), "cy", project) == 0
    assert [each.label for each in workspace.store.labels.final("p")] == [0]
    with pytest.raises(StaleError, match="no longer in 'p'"):
        corrections.save(workspace, pair(1), 0, "bob", replacing=None, project=project)
