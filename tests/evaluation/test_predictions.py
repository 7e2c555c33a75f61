import numpy as np
import pytest

from paraphrase.core.jobs import Cancelled
from paraphrase.core.pair import Pair
from paraphrase.evaluation.predictions import Predictions
from paraphrase.evaluation.shipped import Shipped
from paraphrase.evaluation.similar import most_similar
from tests.evaluation.fakes import Lengths

PAIRS = [Pair("x" * n, "y" * 100) for n in range(100, 0, -1)]
SCORES = [n / 100 for n in range(100, 0, -1)]


@pytest.fixture
def shipped(tmp_path):
    return Shipped(tmp_path / "shipped")


@pytest.fixture
def predictions(workspace, shipped):
    return Predictions(workspace.cache, shipped)


def test_a_pair_is_scored_once_whatever_its_order_and_spacing_but_not_its_case(predictions):
    scorer = Lengths()
    pairs = [Pair("a b", "abcdef"), Pair("abcdef", "a b"), Pair("A b", "abcdef")]
    assert np.isnan(predictions.known(scorer, pairs)).all()
    assert predictions.complete(scorer, pairs).tolist() == [0.5] * 3
    assert predictions.known(scorer, [Pair(" a   b", "abcdef")]).tolist() == [0.5]
    predictions.complete(scorer, pairs)
    assert len(scorer.asked) == 2


def test_another_signature_knows_nothing(predictions, shipped):
    shipped.put(Lengths(), [PAIRS[0].key()], np.array([1.0]))
    predictions.complete(Lengths(), PAIRS)
    assert np.isnan(predictions.known(Lengths("lengths|2"), PAIRS)).all()


def test_cancelled_work_is_kept_and_resumed(predictions):
    def stop_after_one_chunk(note, done=0, total=None):
        if done:
            raise Cancelled

    scorer = Lengths()
    with pytest.raises(Cancelled):
        predictions.complete(scorer, PAIRS, stop_after_one_chunk)
    assert 0 < np.isfinite(predictions.known(scorer, PAIRS)).sum() < len(PAIRS)
    assert predictions.complete(scorer, PAIRS).tolist() == SCORES
    assert len(scorer.asked) == len(PAIRS)


def test_committed_scores_are_used_unless_fresh_ones_are_asked_for(predictions, shipped):
    scorer = Lengths()
    shipped.put(scorer, [PAIRS[1].key(), PAIRS[0].key()], np.array([0.7, 0.123456]))
    assert predictions.complete(scorer, PAIRS[:3]).tolist() == [0.123456, 0.7, 0.98]
    assert scorer.asked == [PAIRS[2]]
    assert predictions.complete(scorer, PAIRS[:3], fresh=True).tolist() == SCORES[:3]


def test_scores_from_before_and_after_a_change_of_source_are_never_mixed(predictions):
    class Changing(Lengths):
        def score(self, pairs):
            if self.asked:
                self.signature = "lengths|halved"
            return super().score(pairs) / (2 if self.signature == "lengths|halved" else 1)

    assert predictions.complete(Changing(), PAIRS).tolist() == [score / 2 for score in SCORES]
    kept = predictions.known(Lengths(), PAIRS)
    assert (np.isnan(kept) | (kept == SCORES)).all()


def test_similar_pairs_are_those_nearest_to_any_one_error():
    def embed(texts):
        return np.array([[np.cos(np.radians(int(text))), np.sin(np.radians(int(text)))] for text in texts])

    errors = [Pair("0", "0"), Pair("80", "100")]
    between, near_second, near_first = Pair("45", "45"), Pair("80", "80"), Pair("10", "0")
    assert most_similar(errors, [between, near_second, near_first], embed, 2) == [near_first, near_second]
