"""Which model judges what, and that neither embeds a text again."""

from types import SimpleNamespace

import numpy as np
import pytest

from paraphrase import dedupe, match
from paraphrase.duplicates.matching import Hit, by_score_and_cosine
from paraphrase.scorers.registry import Scorers
from tests.duplicates.fakes import Ruler

# The quick judge gives the second of each topic 0.95, 0.6 and 0.1.
TEXTS = ["cat 0", "cat 5", "dog 0", "dog 40", "tea 0", "tea 90"]


class Doubter(Ruler):
    name, threshold, signature = "doubter", 0.5, "doubter|1"

    def score(self, pairs):
        return np.zeros_like(super().score(pairs))


@pytest.fixture
def doubter(ruler, monkeypatch):
    doubter = Doubter()
    monkeypatch.setattr(Scorers, "_find", lambda self, name: ruler if name == "intent-fast" else doubter)
    return doubter


def test_the_quick_judge_scores_every_pair_and_the_careful_one_decides_its_close_calls(ruler, doubter):
    result = dedupe(TEXTS)
    assert result["keep"].tolist() == [True, False, True, True, True, True]
    assert (len(ruler.judged), doubter.judged) == (3, [("dog 0", "dog 40")])
    assert result.attrs["summary"]["signature"] == "ruler|1; from 0.59 to 0.79: doubter|1"
    assert match(["cat 5", "dog 40"], ["cat 0", "dog 0"])["verdict"].tolist() == ["paraphrase", "no match"]


def test_among_paraphrases_a_much_closer_text_comes_first_and_scores_never_rise_down_the_list():
    sure, close, near_miss = Hit(1, 0.95, 0.7, False), Hit(2, 0.8, 0.9, False), Hit(3, 0.4, 0.99, False)
    ranked = by_score_and_cosine(0.5, [near_miss, sure, close])
    assert [(hit.line, hit.score) for hit in ranked] == [(2, 0.8), (1, 0.8), (3, 0.4)]


def test_the_close_calls_follow_the_threshold(doubter):
    dedupe(TEXTS, threshold=0.94)
    assert doubter.judged == [("cat 0", "cat 5")]


def test_the_usual_judge_merges_less_readily_than_it_matches_until_a_threshold_is_saved(doubter, workspace):
    def thresholds():
        results = dedupe(TEXTS), match(TEXTS, TEXTS), dedupe(TEXTS, scorer="intent")
        return [result.attrs["summary"]["threshold"] for result in results]

    assert thresholds() == [0.7, 0.5, 0.5]
    workspace.scorers.save_threshold("intent", 0.4)
    assert thresholds() == [0.4, 0.4, 0.4]


def test_a_named_scorer_or_a_promoted_model_judges_alone(ruler, doubter, monkeypatch):
    assert dedupe(TEXTS, scorer="intent")["keep"].all()
    monkeypatch.setattr(Scorers, "model", lambda self, name: SimpleNamespace(name="tickets-1"))
    assert dedupe(TEXTS).attrs["summary"]["signature"] == "doubter|1"
    assert not ruler.judged
