import pytest

from paraphrase.core.pair import Pair
from paraphrase.scorers.deep import SHIPPED, DeepScorer
from paraphrase.scorers.deep.scorer import VERSION

PAIRS = [
    Pair("The company said profits rose sharply last year.", "Profits rose sharply last year, the firm said."),
    Pair("Twelve happy fans cheered the Bulls!", "12 glad supporters cheer for the Bulls, not 13"),
]
# What each version's code gave with random word vectors. Add a row for a new version; never edit one.
SCORES = {
    1: {
        "sentmod": [0.50386, 0.24017],
        "pairwise": [0.86825, 0.68312],
        "deep": [0.87895, 0.65060],
        "augdeep": [0.41347, 0.06159],
    }
}


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_networks_scores_change_only_with_the_version(name, analyser, encoder_sized_vectors):
    scorer = DeepScorer(name, SHIPPED[name], analyser, encoder_sized_vectors)
    assert scorer.score(PAIRS) == pytest.approx(SCORES[VERSION][name], abs=1e-4)
