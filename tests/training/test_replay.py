import numpy as np
import pytest
from scipy.special import expit

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import edits, written
from paraphrase.training.holdout import sentences
from paraphrase.training.replay import replay


def test_the_pairs_that_the_parent_is_least_sure_of_are_held_to_its_log_odds(workspace):
    def parent(pairs):
        return expit(np.arange(len(pairs)) / 10 - 10.02)

    anchors, note = replay(workspace.resources, "point", parent, None, 200, set())
    assert all(anchor.is_anchor for anchor in anchors) and "70 built-in pairs" in note
    assert sorted(anchor.target for anchor in anchors) == pytest.approx(np.arange(66, 136) / 10 - 10.02)


def test_no_sentence_of_the_project_is_rehearsed(workspace):
    first, _ = replay(workspace.resources, "point", None, None, 20, set())
    avoid = {text for example in first for text in sentences(example.pair)}
    second, _ = replay(workspace.resources, "point", None, None, 20, avoid)
    assert len(second) == 30 and not any(sentences(example.pair) & avoid for example in second)


@pytest.mark.parametrize(("question", "target"), [("facts", 0), ("request", 1)])
def test_the_bare_base_model_is_given_the_answers_to_its_own_question(workspace, question, target):
    fuller = {row.pair for row in written("train") if (row.relation, row.same_request) == ("b says more", 1)}
    examples, _ = replay(workspace.resources, question, None, None, 1_000, set())
    assert {example.target for example in examples if example.pair in fuller} == {target}


def test_a_corpus_is_rehearsed_only_with_a_parent_and_its_recipe(mirror, workspace):
    def rehearsed(parent, recipe):
        return {example.pair for example in replay(workspace.resources, "point", parent, recipe, 100, set())[0]}

    def undecided(pairs):
        return np.full(len(pairs), 0.5)

    assert rehearsed(undecided, "clean") & {row.pair for row in CORPORA["msrpc"].read(workspace.resources, "train")}
    assert rehearsed(undecided, None) | rehearsed(None, "clean") <= {row.pair for row in edits("train")}
