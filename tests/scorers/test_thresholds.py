import numpy as np
import pytest

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.errors import StaleError
from paraphrase.scorers.transformer.scorer import NeuralScorer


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


def test_another_threshold_keeps_the_cached_scores_that_are_far_from_it(workspace, tiny_model):
    pairs, own = [Pair("a", "b"), Pair("c", "d")], NeuralScorer(tiny_model, "int8")
    workspace.store.scores.put(own.signature, {pairs[0].key(): 0.27, pairs[1].key(): 0.9})
    np.testing.assert_equal(workspace.predictions.known(own.at(0.3), pairs), [np.nan, 0.9])


def test_a_scorer_without_the_second_look_takes_one_pass_and_shares_no_cached_score(tiny_model, monkeypatch):
    monkeypatch.setattr("paraphrase.scorers.second_look.CLOSE_CALL", 1)
    usual, passes = NeuralScorer(tiny_model, "int8"), []
    logits = usual.engine.logits
    monkeypatch.setattr(usual.engine, "logits", lambda *given, fine: passes.append(fine) or logits(*given, fine=fine))
    quicker = usual.without_second_look().at(0.3)
    quicker.score([Pair("a", "b")])
    usual.score([Pair("a", "b")])
    assert passes == [False, False, True]
    assert not quicker.signature.startswith(usual.signature)
