import pytest

from paraphrase.api.imports import import_file
from paraphrase.errors import StaleError
from paraphrase.files.reader import read_pairs
from paraphrase.files.table import Upload
from paraphrase.store.records import Event
from tests.support import CASES


def add(workspace, name, numbers, label="", project="p", **options):
    text = "a,b,label\n" + "".join(f"Row {n},Line {n},{label}\n" for n in numbers)
    return import_file(workspace, project, read_pairs(Upload(name, text.encode())), **options)


def held(workspace):
    return {int(item.pair.a.split()[1]): item.label for item in workspace.store.labels.final("p")}


def test_undoing_an_import_leaves_what_another_brought_with_its_labels(workspace):
    imports = workspace.store.imports
    first, second = add(workspace, "A", range(1, 7), 1), add(workspace, "B", range(4, 10), 1)
    within = add(workspace, "C", [1])
    assert imports.undo("p", first.import_id) == (2, 4)
    assert held(workspace) == {1: None} | dict.fromkeys(range(4, 10), 1)
    assert [(entry.source, entry.added) for entry in imports.all("p")] == [("C", 1), ("B", 6)]
    assert (imports.undo("p", second.import_id), imports.undo("p", within.import_id)) == ((6, 0), (1, 0))


def test_a_pair_that_was_only_skipped_or_whose_answer_was_withdrawn_goes_with_its_import(workspace):
    receipt = add(workspace, "A", range(3))
    skipped, withdrawn, answered = (item.id for item in workspace.store.labels.final("p"))
    answers = [(skipped, "skip"), (withdrawn, "same"), (withdrawn, "undo"), (answered, "different")]
    workspace.store.labels.record("p", [Event(key, "ann", answer) for key, answer in answers])
    workspace.store.imports.undo("p", receipt.import_id)
    assert held(workspace) == {2: 0}


def test_a_mended_label_replaces_the_imported_one_on_request_and_undo_brings_that_back(workspace):
    add(workspace, "A", [1], 1)
    assert len(add(workspace, "A", [1], 0).conflicts) == 1
    mended = add(workspace, "A", [1], 0, replace=True)
    assert (mended.conflicts, mended.replaced, held(workspace)) == ([], 1, {1: 0})
    workspace.store.imports.undo("p", mended.import_id)
    assert held(workspace) == {1: 1}


def test_each_annotators_row_is_kept_as_their_answer(workspace):
    receipt = import_file(workspace, "p", read_pairs(CASES / "row-for-each-annotator.csv"))
    assert (receipt.added, receipt.labels, receipt.duplicates, receipt.conflicts) == (2, 6, 0, [])
    assert [{vote.annotator: vote.answer for vote in item.votes} for item in workspace.store.labels.items("p")] == [
        {"w1": "different", "w2": "same", "w3": "same"},
        {"w1": "same", "w2": "different", "w3": "different"},
    ]


def test_nothing_is_imported_into_a_project_that_was_renamed_since_it_was_seen(workspace):
    seen = workspace.store.projects.create("p")
    workspace.store.projects.rename("p", "q")
    with pytest.raises(StaleError, match="renamed"):
        add(workspace, "A", [1], project=seen)
