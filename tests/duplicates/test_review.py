from functools import partial

import pytest

from paraphrase.api.duplicates import review
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.listing import read_listing
from paraphrase.api.duplicates.match import find_matches
from paraphrase.api.duplicates.project import Settings, TableProject, projects_with_decisions
from paraphrase.api.imports import import_rows
from paraphrase.core.pair import Pair
from paraphrase.errors import StaleError
from paraphrase.store.imports import NewPair

pytestmark = pytest.mark.usefixtures("ruler")

TEXTS = ["cat 0", "cat 1", "cat 5", "dog 0", "dog 15", "tea 0", "tea 0", "tea 0"]
ROWS = [{"id": f"r{n}", "text": text} for n, text in enumerate(TEXTS, 1)]


class Tab:
    """It decides on what it last looked at."""

    def __init__(self, project):
        self.project, self.review = project, review.Review(project)
        self.look()

    def look(self, rows=ROWS):
        self.seen = find_duplicates(rows, "text", keep="first", project=self.project.found and self.project.name)
        return self.seen

    def decide(self, change, line, lines, name="Ada"):
        about = [self.seen.listing.text(one) for one in (line, *(lines if isinstance(lines, list) else [lines]))]
        self.review.decide(name, about, self.seen.decisions, partial(change, self.seen, line, lines))
        regrouped = self.seen.with_decisions(self.project.decisions())
        assert regrouped.fates == self.look().fates
        return self.seen


@pytest.fixture
def tab(workspace):
    return Tab(TableProject("faq"))


def labels(workspace):
    return {(*item.pair, item.label) for item in workspace.store.labels.trainable("faq")}


def test_decisions_are_labels_that_bind_the_next_run_and_can_be_trained_on(tab, workspace):
    assert (tab.seen.removed, tab.seen.possible, tab.project.found) == ({2: 1, 3: 1, 7: 6, 8: 6}, {5: 4}, None)
    tab.decide(review.accept, 3, [1, 2, 3])
    now = tab.decide(review.tell_apart, 4, 5)
    assert (now.removed, now.possible, review.kept_apart(now)) == ({1: 3, 2: 3, 7: 6, 8: 6}, {}, [(4, 5)])
    assert labels(workspace) == {("cat 5", "cat 0", 1), ("cat 5", "cat 1", 1), ("dog 0", "dog 15", 0)}
    assert tab.project.found.question == "request"
    assert tab.decide(review.accept, 4, [4, 5]).removed[5] == 4


def test_next_weeks_rows_displace_no_accepted_keeper_and_are_known_as_new(tab):
    tab.decide(review.accept, 1, [1, 2, 3])
    tab.decide(review.accept, 7, [6, 7, 8])
    tab.project.remember(tab.seen.listing, Settings("first"))
    later = tab.look([{"id": "n1", "text": "cat 2"}, {"id": "n2", "text": "cat 0"}, *ROWS])
    assert [later.listing.cells[line][0] for line in later.groups] == ["r1", "r7"]
    assert (later.removed[1], later.removed[2], tab.project.new_lines(later.listing)) == (3, 3, {1})
    assert (review.is_accepted(later, 3), review.is_accepted(later, 9)) == (False, True)


def test_a_keeper_is_taken_out_and_the_rest_of_its_group_stays_together(tab, workspace):
    tab.decide(review.accept, 1, [1, 2, 3, 5])
    now = tab.decide(review.take_out, 1, [1, 2, 3, 5])
    assert (now.removed, review.kept_apart(now)) == ({3: 2, 5: 2, 7: 6, 8: 6}, [(1, 2)])
    assert {("cat 1", "cat 5", 1), ("cat 1", "dog 15", 1), ("cat 0", "cat 1", 0)} <= labels(workspace)


def test_a_row_that_was_taken_out_is_not_removed_into_another_group(workspace):
    rows = [{"text": text} for text in ("cat 0", "cat 18", "cat 8")]
    tab = Tab(TableProject("faq"))
    seen = tab.look(rows)
    tab.review.decide("Ada", ["cat 8"], seen.decisions, partial(review.take_out, seen, 3, [1, 3]))
    assert tab.look(rows).fates[3].keep


def test_an_exact_repeat_is_kept_by_its_row_wherever_that_moves(tab, workspace):
    now = tab.decide(review.take_out, 7, [6, 7, 8])
    assert (now.groups[6], review.kept_apart(now), labels(workspace)) == ([8], [(6, 7)], set())
    moved = tab.look(ROWS[::-1])
    assert [moved.listing.cells[line][0] for line in (1, 2, 3) if moved.fates[line].keep] == ["r7", "r6"]
    tab.look()
    assert tab.decide(review.accept, 6, [6, 8, 7]).groups[6] == [7, 8]


def test_each_step_can_be_undone(tab):
    states = []
    for step in (
        (review.accept, 1, [1, 2, 3]),
        (review.accept, 3, [1, 2, 3]),
        (review.take_out, 1, [3, 1, 2]),
        (review.take_out, 6, [6, 7, 8]),
    ):
        states.append(tab.seen.fates)
        assert tab.decide(*step).decisions.chosen
    assert tab.seen.removed == {2: 3, 8: 7}
    while states:
        tab.review.undo()
        assert tab.look().fates == states.pop()
    assert tab.project.decisions() == ([], [])


def test_a_stale_tab_overwrites_nothing_but_may_decide_on_other_rows(tab):
    stale = Tab(tab.project)
    tab.decide(review.take_out, 3, [1, 2, 3])
    with pytest.raises(StaleError, match="decided on elsewhere"):
        stale.decide(review.accept, 1, [1, 2, 3])
    assert stale.decide(review.accept, 4, [4, 5]).removed == {2: 1, 5: 4, 7: 6, 8: 6}
    stale.decide(review.accept, 1, [1, 2, 3])
    with pytest.raises(StaleError):
        tab.review.undo()


def test_a_decision_binds_where_somebody_else_said_otherwise(tab, workspace):
    import_rows(workspace, "faq", [NewPair(Pair("DOG 0", "dog 15"), 1)], "labels")
    assert tab.look().removed[5] == 4
    assert tab.decide(review.take_out, 5, [4, 5]).fates[5].keep
    tab.review.undo()
    assert tab.project.decisions().labels == [(("DOG 0", "dog 15"), 1)]


def test_a_review_follows_its_project_through_a_rename(tab, workspace):
    tab.decide(review.accept, 1, [1, 2, 3])
    workspace.store.projects.rename("faq", "answers")
    tab.decide(review.accept, 4, [4, 5])
    assert projects_with_decisions([read_listing(TEXTS[::-1])]) == {"answers": 3}
    assert projects_with_decisions([read_listing(["cat 0", "dog 0"])]) == {"answers": 2}  # by their keepers
    assert projects_with_decisions([read_listing(["cat 77"])]) == {}


def test_a_project_remembers_its_keep_rule_and_a_raised_threshold(tab):
    tab.project.remember(tab.seen.listing, Settings("central", "votes", 0.97))
    rows = [{"text": "cat 0", "votes": 1}, {"text": "cat 1", "votes": 2}, {"text": "cat 6", "votes": 0}]
    assert find_duplicates(rows, "text", project="faq").removed == {1: 2}
    assert find_duplicates(rows, "text", project="faq", keep="first", threshold=0.9).removed == {2: 1, 3: 1}


def test_the_keepers_that_the_second_release_stored_still_bind(tab, workspace):
    import_rows(workspace, "faq", [NewPair(Pair("cat 5", "cat 0"), 1)], "labels")
    workspace.store.preferences.set(f"project/{tab.project.found.id}/keepers", ["cat 5"])
    assert tab.look().groups[3] == [1, 2]


def test_a_match_is_rejected_or_changed_and_no_other_takes_its_place_unasked(workspace):
    project = TableProject("faq")
    person, first = review.Review(project), find_matches(["cat 0"], ["cat 2", "cat 7", "dog 0"])

    def best(change, *arguments):
        person.decide("Ada", ["cat 0"], project.decisions(), partial(change, first, 1, *arguments))
        now = find_matches(["cat 0"], ["cat 2", "cat 7", "dog 0"], project="faq")
        assert first.with_decisions(project.decisions()).matches == now.matches
        return now.matches[1][0].line, now.matches[1][0].title

    assert (first.matches[1][0].line, first.matches[1][0].title) == (1, "paraphrase")
    assert best(review.reject_matches, [1]) == (2, "unsure")
    assert best(review.choose_match, 3, 2) == (3, "paraphrase")
    assert labels(workspace) == {("cat 0", "cat 2", 0), ("cat 0", "cat 7", 0), ("cat 0", "dog 0", 1)}
    assert best(review.reject_matches, [1, 2, 3])[1] == "no match"
