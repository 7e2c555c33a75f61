import pytest

from paraphrase.api import review
from paraphrase.errors import StaleError
from tests.store.projects import answer, fill, key


@pytest.fixture
def project(workspace):
    fill(workspace.store, 2)
    answer(workspace.store, 0, "different")
    answer(workspace.store, 1, "same")
    return workspace.store.projects.get("p")


def test_a_ruling_never_replaces_one_that_was_not_seen(workspace, project):
    seen = workspace.store.labels.item(project, key(0))
    for _ in range(2):  # a double click
        review.rule(workspace, project, seen, "same", "ada")
    with pytest.raises(StaleError, match="have changed"):
        review.rule(workspace, project, seen, "different", "cy")
    assert [each.label for each in review.survey(workspace, project).decided] == [1, 1]


def test_the_audit_follows_the_projects_threshold_and_drops_what_is_ruled_on(workspace, project):
    workspace.predictions.keep(workspace.scorers.get("neural").signature, {key(0): 0.85, key(1): 0.1})
    opinions = review.opinions(workspace, review.survey(workspace, project))

    def disputed():
        return [
            each.example.id for each in review.findings(workspace, review.survey(workspace, project), opinions).disputes
        ]

    assert disputed() == [key(1), key(0)]
    workspace.scorers.save_threshold("neural", 0.9, "p")
    assert disputed() == [key(1)]
    review.rule(workspace, project, workspace.store.labels.item(project, key(1)), "same", "ada")
    assert disputed() == []


def test_the_audit_asks_the_model_for_the_projects_question(workspace, project):
    strict = workspace.scorers.get("strict")
    workspace.predictions.keep(strict.signature, {key(0): 0.0, key(1): 0.0})
    labels = review.survey(workspace, workspace.store.projects.change(project, question="facts"))
    disputes, judged, _ = review.findings(workspace, labels, review.opinions(workspace, labels))
    assert [(each.example.id, judged[each.example.id].model) for each in disputes] == [(key(1), strict.name)]
