import math
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers.lexical import lexical_scorers
from paraphrase.text import entities
from paraphrase.text.analyser import Analyser
from paraphrase.wikipedia.nwd import Counts
from paraphrase.wikipedia.source import Relatedness
from tests.lexical.capitals import CapitalsTagger

WORD_FORMS = Pair(
    "The transformation of word forms is an improvement for the sentence similarity.",
    "Converting word forms enhances the sentence similarity.",
)
CHAMBERLAIN = Pair(
    "Joseph Chamberlain was the first chancellor of the University of Birmingham.",
    "Joseph Chamberlain founded the University of Birmingham.",
)
# Has the paper's counts for IEEE and FIFA, whatever it is asked.
IEEE_AND_FIFA = SimpleNamespace(
    source_name="paper",
    relater=lambda: (
        lambda a, b: Relatedness(
            a, b, 1.0 if a == b else Counts(13_225, 46_218, 30, 4_738_956).similarity, "counts", "paper"
        )
    ),
)

WORDS = "dog cat the not runs quickly happy founded 2 3 Paris Ada 😀 кот . zzyzx reports reported"
texts = st.lists(st.sampled_from(WORDS.split()) | st.text(min_size=1, max_size=4), min_size=1, max_size=8).map(" ".join)


def score(scorers, pair):
    return {name: scorer.score([pair]).item() for name, scorer in scorers.items()}


@pytest.fixture(scope="module")
def quick(analyser):
    """The five scorers, with capitals standing in for the name tagger."""
    plain = Analyser(analyser._resources)
    plain.entity_tagger = CapitalsTagger()
    return lexical_scorers(plain, IEEE_AND_FIFA)


@pytest.mark.slow
def test_the_papers_examples(catvar_analyser, workspace):
    scorers = lexical_scorers(catvar_analyser, workspace.wikipedia)
    first, second = score(scorers, WORD_FORMS), score(scorers, CHAMBERLAIN)
    assert first["catvar"] > first["wordnet"] == pytest.approx(0.786, abs=0.01)
    assert second["wordnet"] == 0 < second["catvar"] < 0.7 <= second["hybrid"]
    # Two words and four names, each of several words counted once.
    assert second["hybrid"] == pytest.approx((2 * second["catvar"] + 4 * 1) / 6)


def test_the_hybrid_weighs_by_counts_of_words_and_names(quick):
    scores = score(quick, Pair("the IEEE rules and fees", "the FIFA rules and fees"))
    assert scores["entities"] == pytest.approx(0.287, abs=0.001)
    assert scores["hybrid"] == pytest.approx(4 / 6 * 1 + 2 / 6 * 0.287, abs=0.001)


def test_what_only_one_sentence_has_carries_no_weight(quick):
    assert score(quick, Pair("the FIFA rules", "the rules"))["hybrid"] == 1
    assert score(quick, Pair("the FIFA rules", "the IEEE"))["hybrid"] == pytest.approx(0.287, abs=0.001)


def test_a_number_matches_its_value_and_nothing_else(quick):
    assert score(quick, Pair("two dogs", "2 dogs"))["catvar"] == 1
    assert score(quick, Pair("2 dogs", "3 dogs"))["catvar"] == 0.5


def test_with_nothing_to_compare_only_the_same_text_is_the_same(quick):
    assert set(score(quick, Pair("it is", "it  is")).values()) == {1}
    assert set(score(quick, Pair("it is", "they were")).values()) == {0}


def test_tfidf_is_a_cosine_in_which_rare_words_count_for_more(quick):
    tfidf = quick["tfidf"].score
    assert tfidf([Pair("zzyzx qwop", "zzyzx")]).item() == pytest.approx(1 / math.sqrt(2))
    rare, common = tfidf([Pair("a man, a zebra", "a zebra"), Pair("a man, a zebra", "a man")])
    assert rare > common


def test_tfidf_needs_no_download(workspace, monkeypatch):
    monkeypatch.setattr(entities, "model_folder", pytest.fail)
    monkeypatch.setattr(workspace.resources, "fetch", pytest.fail)
    tfidf = lexical_scorers(workspace.analyser, workspace.wikipedia)["tfidf"]
    assert tfidf.signature.startswith("tfidf|")
    assert tfidf.score([Pair("Dogs bark.", "The dog barked")]).item() == pytest.approx(1)


def test_signatures_name_the_sources_that_change_the_number(quick):
    assert [name for name, s in quick.items() if "nouns:WordNet derivations" in s.signature] == ["catvar", "hybrid"]
    assert [name for name, s in quick.items() if "counts:paper" in s.signature] == ["entities", "hybrid"]


@given(texts, texts, texts)
def test_scores_are_bounded_symmetric_highest_for_the_same_text_and_blind_to_the_batch(quick, a, b, c):
    for scorer in quick.values():
        forwards, backwards, itself, _ = scorer.score([Pair(a, b), Pair(b, a), Pair(a, a), Pair(b, c)])
        assert 0 <= forwards <= 1
        assert forwards == pytest.approx(backwards)
        assert itself == pytest.approx(1)
        assert scorer.score([Pair(a, b)]).item() == forwards


@pytest.mark.slow
def test_sixteen_threads_from_cold_get_the_single_threaded_numbers(workspace):
    pairs = [labelled.pair for labelled in CORPORA["sample"].read(workspace.resources, "dev")[:32]]
    shared, alone = (lexical_scorers(Analyser(workspace.resources), workspace.wikipedia) for _ in range(2))
    with ThreadPoolExecutor(16) as threads:
        together = list(threads.map(lambda pair: list(score(shared, pair).values()), pairs))
    assert ([scorer.score(pairs) for scorer in alone.values()] == np.array(together).T).all()
