import pytest

from paraphrase.core.pair import Pair
from paraphrase.evaluation.slices import error_rates
from paraphrase.evaluation.traits import by_trait, traits
from paraphrase.lexicon.wordnet import WordNet

CASES = {
    "Numbers differ": Pair("The fee is 20 dollars a month.", "The fee is 30 dollars a month."),
    "Names differ": Pair("We flew to Paris last spring.", "We flew to Rome last spring."),
    "Negation": Pair("The parcel has arrived.", "The parcel has not arrived."),
    "Same words, other order": Pair("The dog chased the cat.", "The cat chased the dog."),
    "One side adds detail": Pair("The old bridge closed.", "The old bridge closed after heavy winter storms."),
    "Low overlap": Pair("Prices fell.", "Goods got cheaper."),
    "Noisy spelling": Pair(
        "I forgot my pasword for the colour printer.", "I forgot my password for the colour printer."
    ),
}


@pytest.fixture(scope="module")
def wordnet():
    return WordNet()


@pytest.mark.parametrize(("name", "pair"), CASES.items())
def test_each_case_has_its_own_trait_alone_in_either_order(wordnet, name, pair):
    assert traits(pair, wordnet) == traits(pair.swapped(), wordnet) == [name]


@pytest.mark.parametrize("text", ["I forgot my password for the colour printers.", "?!", "🙂"])
def test_a_text_against_itself_has_no_trait(wordnet, text):
    assert traits(Pair(text, text), wordnet) == []


def test_only_slices_with_pairs_get_an_error_rate(wordnet):
    slices = by_trait([CASES["Negation"], CASES["Low overlap"], CASES["Negation"]], wordnet)
    rates = error_rates(slices, [True, True, False])
    assert [(rate.name, rate.pairs, rate.error_rate) for rate in rates] == [("Negation", 2, 0.5), ("Low overlap", 1, 1)]
