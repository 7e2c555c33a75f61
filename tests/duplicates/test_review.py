import pytest

from paraphrase.api.duplicates import review as service
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.review import Review
from paraphrase.api.imports import import_rows
from paraphrase.core.pair import Pair
from paraphrase.errors import StaleError
from paraphrase.store.imports import NewPair

TEXTS = ["tea 0", "tea 1", "dog 0", "dog 9", "cat 0", "cat 1", "cat 5"]


@pytest.fixture
def review(workspace):
    return Review(workspace, "faq")


@pytest.fixture
def run(workspace, ruler, review):
    return lambda texts=TEXTS: find_duplicates(texts, keep="first", project=review.project)


def texts_of(deduped, groups):
    return [[row.text for row in service.shown(deduped, group).rows] for group in groups]


def kept(deduped):
    return [text for text, fate in zip(TEXTS, deduped.fates, strict=True) if fate.keep]


def test_the_largest_and_least_sure_come_first_and_a_decision_moves_no_group(run, review):
    first = run([*TEXTS, "tea 80", "TEA 80"])
    unsettled, settled = service.by_need(first, first)
    assert texts_of(first, unsettled) == [["cat 0", "cat 5", "cat 1"], ["dog 0", "dog 9"], ["tea 0", "tea 1"]]
    assert service.shown(first, *settled) == ([(8, "tea 80", 2, None)], 2, 0)
    review.take_out("Ada", "cat 5", "cat 0", ["cat 1"])
    review.accept("Ada", "tea 0", ["tea 1"])
    now = first.regrouped(first.threshold, review.decisions())
    assert texts_of(now, service.by_need(now, first)[0]) == [["cat 0", "cat 1"], ["dog 0", "dog 9"]]


def test_decisions_are_labels_that_bind_the_next_run_and_can_be_trained_on(run, review, workspace):
    assert (kept(run()), review.project) == (["tea 0", "dog 0", "cat 0"], None)
    review.take_out("Ada", "dog 9", "dog 0", [])
    review.keep("Ada", "cat 5", ["cat 0", "cat 1"])
    assert kept(run()) == ["tea 0", "dog 0", "dog 9", "cat 5"]
    labels = [(item.pair, item.label) for item in workspace.store.labels.trainable("faq")]
    assert labels == [(("dog 0", "dog 9"), 0), (("cat 5", "cat 0"), 1), (("cat 5", "cat 1"), 1)]
    assert review.project.question == "request"


def test_a_row_leaves_a_group_that_was_accepted_twice_and_each_step_can_be_undone(run, review):
    states, reversals = [], []
    for decide, *texts in (
        (review.accept, "cat 0", ["cat 1", "cat 5"]),
        (review.keep, "cat 1", ["cat 0", "cat 5"]),
        (review.keep, "cat 5", ["cat 0", "cat 1"]),
        (review.take_out, "cat 0", "cat 5", ["cat 1"]),
    ):
        states.append(run().fates)
        reversals.append(decide("Ada", *texts))
    assert [fate.duplicate_of for fate in run().fates[4:]] == [None, 7, None]
    while reversals:
        review.undo(reversals.pop())
        assert run().fates == states.pop()
    assert review.decisions() == ([], [])


def test_a_decision_binds_where_somebody_else_said_otherwise(run, review, workspace):
    import_rows(workspace, "faq", [NewPair(Pair("dog 0", "dog 9"), 1)], "labels")
    reversal = review.take_out("Ada", "dog 9", "dog 0", [])
    assert "dog 9" in kept(run())
    review.undo(reversal)
    assert review.decisions().labels == [(("dog 0", "dog 9"), 1)]


def test_a_renamed_project_is_not_made_again(review, workspace):
    review.accept("Ada", "tea 0", ["tea 1"])
    workspace.store.projects.rename("faq", "answers")
    with pytest.raises(StaleError, match="renamed"):
        review.accept("Ada", "dog 0", ["dog 9"])
