import numpy as np
import pytest

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.errors import StaleError


def test_a_score_at_the_threshold_is_the_same():
    assert is_same(np.array([0.69, 0.7, 0.71]), 0.7).tolist() == [False, True, True]


def test_a_projects_threshold_applies_there_alone_and_outranks_the_models(workspace):
    scorers = workspace.scorers
    for name in ("tickets", "claims"):
        workspace.store.projects.create(name)
    scorers.save_threshold("hybrid", 0.9, "tickets")
    assert [scorers.threshold("hybrid", name) for name in ("tickets", "claims")] == [(0.9, "project"), (0.7, "model")]
    scorers.save_threshold("hybrid", 0.6)
    assert [scorers.get("hybrid", name).threshold for name in ("tickets", "claims", None)] == [0.9, 0.6, 0.6]
    assert scorers.get("hybrid", "tickets", threshold=0.1).threshold == 0.1


def test_a_threshold_stays_with_its_model_and_a_promotion_with_its_question(workspace, tiny_model):
    workspace.scorers.save_threshold("neural", 0.3)
    workspace.models.rollback(replacing="tiny-1")
    with pytest.raises(StaleError, match="general is"):
        workspace.models.rollback(replacing="tiny-1")
    assert [workspace.scorers.get(name).threshold for name in ("neural", "tiny-1")] == [0.5, 0.3]
    assert [workspace.scorers.get(name).name for name in ("neural", "strict")] == ["general", "tiny-strict"]


def test_cached_scores_serve_every_threshold(workspace, tiny_model):
    pairs = [Pair("a", "b"), Pair("c", "d")]
    scores = workspace.predictions.complete(workspace.scorers.get("neural"), pairs)
    assert workspace.predictions.known(workspace.scorers.get("neural", threshold=0.3), pairs).tolist() == list(scores)
