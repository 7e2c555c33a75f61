import json

import pytest

import paraphrase
from paraphrase.api import models
from paraphrase.errors import InputError, StaleError
from paraphrase.scorers.models import ModelRecord

BETTER = {"significant": True, "difference": 0.3, "p": 0.01}


@pytest.fixture(autouse=True)
def trained(workspace):
    """Records without weights, which is all that promotion reads."""
    for name, question in (("a-1", "point"), ("a-2", "point"), ("a-3", "point"), ("b-4", "facts")):
        (folder := workspace.models.folder / name).mkdir(parents=True)
        ModelRecord("transformer", "2026-01-01", 0, "base", project="p", question=question).write(folder)


def report(workspace, **more):
    figures = {"model": "a-1", "before": {"scorer": "general"}, "after": {"pairs": 20}, "fixed": 6, "broken": 0}
    (workspace.models.folder / "a-1/report.json").write_text(
        json.dumps(figures | {"test": BETTER, "general": []} | more)
    )
    return models.report_of(workspace, workspace.models.get("a-1"))


def test_a_rollback_or_promotion_from_a_stale_screen_changes_nothing(workspace):
    for name in ("a-1", "a-2"):
        models.promote(name)
    seen = models.promotions(workspace, "point")
    assert models.rollback("point", seen=seen).active == "a-1"
    with pytest.raises(StaleError, match="a-1 is active"):
        models.rollback("point", seen=seen)
    with pytest.raises(StaleError):
        models.promote("a-3", replacing="a-2")
    for name in ("a-3", "a-2"):  # a-2 is active again, but a rollback no longer leads to a-1
        models.promote(name)
    with pytest.raises(StaleError):
        models.rollback("point", seen=seen)
    assert workspace.models.promotions() == ["general", "a-1", "a-3", "a-2"]


def test_each_question_has_its_own_active_model_and_a_rollback_undoes_the_last_promotion(cli):
    for name in ("a-1", "b-4", "a-2"):
        paraphrase.promote(name)
    active = paraphrase.models().dropna(subset="active_for").set_index("active_for")["name"].to_dict()
    assert active == {"point": "a-2", "facts": "b-4", "request": "general-intent"}
    assert "active as strict" in next(line for line in cli("models", "list").out.splitlines() if "b-4" in line)
    assert [paraphrase.rollback().active for _ in range(2)] == ["a-1", "general-strict"]
    assert "nothing to roll back" in cli("models", "rollback", "--question", "facts").err
    assert paraphrase.rollback().active == "general"
    with pytest.raises(InputError, match="no question 'strict'"):
        paraphrase.rollback("strict")


def test_promotion_says_which_threshold_then_applies(workspace, cli):
    workspace.store.projects.create("tickets")
    workspace.scorers.save_threshold("neural", 0.3)
    workspace.scorers.save_threshold("a-1", 0.7, "tickets")
    assert cli("models", "promote", "a-1").out == (
        "a-1 is now the active model. The scorer neural says “same” from 0.5, its own threshold. "
        "In “tickets” it is 0.7. The 0.3 that was saved stays with the model before it.\n"
    )
    back = json.loads(cli("models", "rollback", "--json").out)
    assert (back["active"], back["threshold"], back["threshold_source"]) == ("general", 0.3, "saved")


def test_a_report_advises_promotion_only_against_the_active_model_and_without_a_general_loss(workspace):
    assert report(workspace).advice == "promote"
    lossy = report(workspace, general=[{"corpus": "PAWS", "test": BETTER | {"difference": -0.12}}])
    assert lossy.advice == "beware" and "It lost 12.0 points of accuracy on PAWS." in lossy.conclusion
    models.promote("b-4")
    assert report(workspace).advice == "promote"
    models.promote("a-2")
    assert report(workspace).advice == "beware" and report(workspace).conclusion.startswith("a-2 is active now")
