from itertools import count

import pytest

from paraphrase.api import label, projects
from tests.store.projects import answer, fill, key, number

TOKENS = count(1_000_000)
SCORES = {key(0): 0.5, key(1): 0.7, key(2): 0.9}


@pytest.fixture
def project(workspace):
    fill(workspace.store, 3, queue_order="file", labels_per_pair=2)
    workspace.predictions.keep(workspace.scorers.get("neural").signature, SCORES)
    return workspace.store.projects.get("p")


def pending(project, n, answer, replacing=None):
    seen = {"project": project.uid, "question": project.question, "pair_key": key(n), "replacing": replacing}
    return seen | {"answer": answer, "token": str(next(TOKENS))}


def logged(workspace, project="p"):
    return [(number(pair), event.answer) for pair, event in workspace.store.labels.events(project)]


def test_answers_sent_twice_are_recorded_once_and_not_refused(workspace, project):
    answers = [pending(project, 0, "same"), pending(project, 0, "different", replacing="same")]
    assert [label.record(workspace, "ann", answers) for _ in range(2)] == ["", ""]
    assert logged(workspace) == [(0, "same"), (0, "different")]
    [entry] = label.work(workspace, project, "ann").history
    assert (entry.own.answer, entry.former.answer) == ("different", "same")


@pytest.mark.parametrize(("seconds", "newest", "former"), [(None, 1, None), (1.5, 0, "different")])
def test_an_undone_change_is_no_step_to_undo_but_a_change_back_is(workspace, project, seconds, newest, former):
    given = [pending(project, 0, "same"), pending(project, 1, "same"), pending(project, 0, "different", "same")]
    label.record(workspace, "ann", [*given, pending(project, 0, "same", "different") | {"seconds": seconds}])
    history = {number(entry.pair): entry.former for entry in label.work(workspace, project, "ann").history}
    assert (next(iter(history)), history[0] and history[0].answer) == (newest, former)


@pytest.mark.parametrize("stale", ["different", "skip", "undo"])
def test_an_answer_never_replaces_one_that_its_browser_had_not_seen(workspace, project, stale):
    answer(workspace.store, 0, "same")
    refusal = label.record(workspace, "ann", [pending(project, 0, stale), {}, pending(project, 1, "same")])
    assert refusal.startswith("2 answers were not saved. The first: You had answered “same” to that pair elsewhere")
    assert logged(workspace) == [(0, "same"), (1, "same")]


def test_an_answer_to_a_question_that_is_no_longer_asked_is_refused(workspace, project):
    workspace.store.projects.change(project, question="facts")
    assert "another question" in label.record(workspace, "ann", [pending(project, 0, "same")])
    assert logged(workspace) == []


def test_an_answer_that_waited_in_a_browser_through_the_upgrade_is_recorded(workspace, project):
    answer(workspace.store, 0, "same")
    waiting = {"project": project.id, "pair_key": key(0), "answer": "different", "token": "1-2-3-4"}
    assert label.record(workspace, "ann", [waiting]) == ""
    assert logged(workspace)[-1] == (0, "different")


def test_a_blind_project_reveals_opinions_only_after_an_answer(workspace, project):
    for n in range(3):
        answer(workspace.store, n, "different", "bob")
    label.record(workspace, "ann", [pending(project, 0, "same"), pending(project, 1, "skip")])
    work = label.work(workspace, project, "ann", search="ticket 1")
    shown = {number(entry.pair): (bool(entry.verdict), len(entry.others)) for entry in work.hand + work.history}
    assert shown == {0: (True, 1), 1: (False, 0), 2: (False, 0)}
    assert [number(entry.pair) for entry in work.found] == [1]


def test_the_verdicts_and_the_queue_follow_the_projects_threshold_there_and_back(workspace, project):
    project = workspace.store.projects.change(project, queue_order="uncertain", blind=False)
    for threshold, expected in [(0.5, {0: True, 1: True, 2: True}), (0.72, {1: False, 0: False, 2: True})] * 2:
        workspace.scorers.save_threshold("neural", threshold, "p")
        workspace.predictions.keep(workspace.scorers.get("neural", "p").signature, SCORES)
        label.work(workspace, project, "ann")
        assert workspace.jobs.get(("queue order", project.uid)).wait(60)
        workspace.store.queue.release("ann")
        hand = label.work(workspace, project, "ann").hand
        assert {number(entry.pair): entry.verdict.same for entry in hand} == expected
        assert number(next(entry for entry in hand if entry.chosen_by_model).pair) == next(iter(expected))


def test_the_guideline_the_verdicts_and_the_queue_follow_the_question(workspace, project):
    intent = workspace.scorers.get("intent")
    workspace.predictions.keep(intent.signature, {key(0): 0.0, key(1): intent.threshold, key(2): 1.0})
    project = workspace.store.projects.change(project, question="request", queue_order="uncertain", blind=False)
    assert projects.guideline(project).startswith("Same if one answer or action would serve both")
    label.work(workspace, project, "ann")
    assert workspace.jobs.get(("queue order", project.uid)).wait(60)
    workspace.store.queue.release("ann")
    first = next(entry for entry in label.work(workspace, project, "ann").hand if entry.chosen_by_model)
    assert (number(first.pair), first.verdict) == (1, label.ShownVerdict(intent.name, intent.threshold, True, False))


def test_unsure_first_deals_a_pair_that_a_check_doubts_before_sure_ones_nearer_the_threshold(workspace, project):
    neural = workspace.scorers.get("neural")
    low, high = neural.unsure
    scores = {key(0): (high + 1) / 2, key(1): low / 2, key(2): 1.0}
    workspace.predictions.keep(neural.signature, scores, overrides={key(2): -1})
    project = workspace.store.projects.change(project, queue_order="uncertain", blind=False)
    label.work(workspace, project, "ann")
    assert workspace.jobs.get(("queue order", project.uid)).wait(60)
    workspace.store.queue.release("ann")
    first = next(entry for entry in label.work(workspace, project, "ann").hand if entry.chosen_by_model)
    assert (number(first.pair), first.verdict.sure) == (2, False)
