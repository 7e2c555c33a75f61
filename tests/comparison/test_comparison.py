import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from paraphrase.api.compare import ComparisonJson
from paraphrase.api.workspace import Workspace
from paraphrase.comparison import wording
from paraphrase.comparison.comparer import Comparer
from paraphrase.comparison.notes import cautions
from paraphrase.comparison.removal import removals
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, UnavailableError
from paraphrase.text import entities
from paraphrase.wikipedia.nwd import Counts
from paraphrase.wikipedia.relating import Wikipedia
from tests.judging import SureOfItsScores
from tests.lexical.capitals import CapitalsTagger

PAIR = Pair("Ada quickly founded the IEEE", "the foundation of FIFA")
QUESTIONS = {"strict": 0.01, "intent": 0.99}
ODD_PAIRS = [
    ("it is", "of the"),
    ("😀", "😀😢"),
    ("Привет, мир", "猫が好きです"),
    ("\u200b", "..."),
    ("[SEP] [CLS]", "<s>"),
    ("word " * 400, "9" * 2000),
]


class FakeNeural(SureOfItsScores):
    """Says "different" exactly when one sentence has a "not"."""

    name = signature = "fake"
    threshold = 0.5
    calls = 0

    def score(self, pairs):
        self.calls += 1
        return np.array([0.1 if ("not" in a) != ("not" in b) else 0.9 for a, b in pairs])


class Constant(SureOfItsScores):
    threshold = 0.5

    def __init__(self, name):
        self.name = self.signature = name

    def score(self, pairs):
        return np.full(len(pairs), QUESTIONS[self.name])

    def remembering(self, memory):
        return self

    def relation(self, pair):
        return None


@pytest.fixture
def neural():
    return FakeNeural()


@pytest.fixture
def multilingual():
    scorer = FakeNeural()
    scorer.name = scorer.signature = "multilingual"
    return scorer


@pytest.fixture
def comparer(workspace, neural, multilingual, monkeypatch):
    """Real lexical scorers and store, with no model to load."""
    workspace.analyser.entity_tagger = CapitalsTagger()
    matrix = SimpleNamespace(a=["x"], b=["y"], similarities=np.zeros((1, 1)), truncated=False)

    class Deep:
        name, signature, threshold = "augdeep", "augdeep", 0.5

        def score(self, pairs):
            return np.array([0.6])

        def matrix(self, pair):
            return matrix

    fakes = {"neural": neural, "multilingual": multilingual, "strict": Constant("strict"), "intent": Constant("intent")}
    find = workspace.scorers._find
    monkeypatch.setattr(workspace.scorers, "_find", lambda name: fakes.get(name) or find(name))
    monkeypatch.setattr(workspace.scorers, "_transformer_model", lambda name: None)
    monkeypatch.setattr(workspace.scorers, "of_facts", lambda name: fakes["strict"])
    monkeypatch.setattr(workspace.scorers, "deep", lambda name: Deep())
    embedder = SimpleNamespace(words=lambda words: np.ones((len(words), 1)), sentences=lambda texts: np.ones((2, 1)))
    return Comparer(workspace.scorers, workspace.analyser, embedder, workspace.wikipedia)


def test_json_has_the_promised_keys_and_names_each_fallback(comparer):
    found = json.loads(json.dumps(ComparisonJson.of(comparer.compare(PAIR)).model_dump(mode="json"), allow_nan=False))
    assert found["verdict"] == {
        "model": "fake",
        "probability": 0.9,
        "paraphrase": True,
        "sure": True,
        "reasons": [],
        "relation": None,
    }
    assert (found["words"]["a"], found["words"]["b"]) == (["quickly", "founded"], ["foundation"])
    assert found["words"]["matrix"][1] == [1]
    founded = {"word": "founded", "lemma": "found", "noun": "foundation", "source": "WordNet derivations"}
    assert founded in found["conversions"]
    assert found["entities"]["source"].startswith("built-in:")
    assert set(found["words"]) == {"a", "b", "matrix"} and found["weights"] == {"words": 3, "names": 3}
    names = [(pair["a"], pair["b"], pair["basis"], pair["counts"]["articles"]) for pair in found["entities"]["pairs"]]
    assert names == [("Ada", "FIFA", "counts", 197_146), ("IEEE", "FIFA", "counts", 197_146)]
    assert "distance" in found["entities"]["pairs"][0]
    assert "paraphrase data fetch catvar" in found["notes"][0]


def test_scores_are_the_scorers_own(comparer, workspace):
    scores = comparer.compare(PAIR).scores
    for name in ("tfidf", "wordnet", "catvar", "entities", "hybrid"):
        assert scores[name] == workspace.scorers.get(name).score([PAIR]).item()


def test_the_model_runs_once_a_pair_and_again_when_another_is_promoted(comparer, neural):
    comparer.compare(PAIR)
    comparer.compare(PAIR)
    assert neural.calls == 1
    neural.name = neural.signature = "retrained"
    assert comparer.compare(PAIR).verdict.model == "retrained"
    assert neural.calls == 2


def test_the_verdict_and_then_the_matrices_are_heard_before_the_other_questions_are_asked(comparer, monkeypatch):
    heard = []
    monkeypatch.setattr(Constant, "score", lambda *_: heard.append("asked") or np.ones(1))
    found = comparer.compare(PAIR, on_verdict=lambda _, verdict: heard.append(verdict), on_matrices=heard.append)
    assert heard == [found.verdict, found.matrices, "asked", "asked"]


def test_a_saved_threshold_decides_the_verdict(comparer, workspace):
    assert comparer.compare(PAIR).verdict.paraphrase
    workspace.scorers.save_threshold("neural", 0.95)
    assert not comparer.compare(PAIR).verdict.paraphrase


def test_a_verdict_against_the_odds_names_its_threshold(comparer, workspace):
    pair = Pair("it is ready", "it is not ready")
    assert wording.threshold_note(comparer.compare(pair)) == ""
    workspace.scorers.save_threshold("neural", 0.05)
    assert (
        wording.threshold_note(comparer.compare(pair))
        == "That reaches 5%, the threshold that was saved for this model."
    )


def test_any_scorer_can_give_the_verdict(comparer):
    comparison = comparer.compare(Pair("the dog is not barking", "the dog is barking"), "tfidf")
    assert (comparison.verdict.model, comparison.verdict.paraphrase, comparison.scores["neural"]) == (
        "tfidf",
        True,
        0.1,
    )
    assert wording.chance(comparison) == ("1.00", "against a threshold of 0.70")
    with pytest.raises(InputError, match="no scorer named"):
        comparer.compare(PAIR, "nonesuch")


def test_without_the_neural_model_the_rest_is_shown_and_it_is_sought_again_only_on_request(comparer, neural):
    def fail(pairs):
        raise UnavailableError("No network.")

    neural.score = fail
    comparison = comparer.compare(PAIR)
    assert comparison.unavailable == {"neural": "No network."}
    assert ComparisonJson.of(comparison).model_dump(mode="json")["verdict"]["probability"] is None
    assert "hybrid" in comparison.scores
    with pytest.raises(UnavailableError, match="No network"):
        _ = comparison.verdict
    del neural.score
    assert "neural" not in comparer.compare(PAIR).scores
    comparer.retry()
    assert comparer.compare(PAIR).verdict.probability == 0.9


def test_without_the_name_tagger_its_scorers_are_left_out_not_guessed(comparer, workspace, monkeypatch):
    def fail(name):
        raise UnavailableError("No network.")

    monkeypatch.setattr(entities, "model_folder", fail)
    workspace.analyser.entity_tagger = entities.EntityTagger()
    comparison = comparer.compare(PAIR)
    assert set(comparison.scores) == {"neural", *QUESTIONS, "tfidf", "augdeep"}
    assert set(comparison.unavailable) == {"wordnet", "catvar", "entities", "hybrid"}
    assert "founded" in comparison.matrices["catvar"].a


def test_pending_counts_are_marked_and_then_replace_the_stand_in(comparer, workspace, monkeypatch):
    answered, known = threading.Event(), {}

    def counts(a, b):
        answered.wait()
        return known.setdefault((a, b), Counts(13_225, 46_218, 30, 4_738_956))

    source = SimpleNamespace(name="live:wiki", counts=counts, known=lambda a, b: known.get((a, b)))
    monkeypatch.setattr(Wikipedia, "source", source)
    assert comparer.compare(PAIR, wait=False).entities.provisional
    answered.set()
    settled = comparer.compare(PAIR)
    assert not settled.entities.provisional
    assert settled.scores["entities"] == pytest.approx(0.287, abs=0.001)


def test_a_failed_count_costs_only_the_scores_that_need_it(comparer, monkeypatch):
    def counts(a, b):
        raise UnavailableError("Wikipedia is busy.")

    monkeypatch.setattr(Wikipedia, "source", SimpleNamespace(name="live:wiki", counts=counts))
    comparison = comparer.compare(PAIR)
    assert comparison.unavailable == {"entities": "Wikipedia is busy.", "hybrid": "Wikipedia is busy."}
    assert set(comparison.scores) == {"neural", *QUESTIONS, "tfidf", "wordnet", "catvar", "augdeep"}


def test_a_flood_of_names_is_matched_by_name_and_says_so(comparer, monkeypatch):
    monkeypatch.setattr(Wikipedia, "_relate", pytest.fail)
    names = ", ".join(f"Name{n}" for n in range(21))
    comparison = comparer.compare(Pair(names, names))
    assert comparison.scores["entities"] == 1
    assert "matched by name alone" in comparison.notes[-1]


def test_disagreement_is_put_in_words_and_idle_scorers_have_no_say(comparer):
    comparison = comparer.compare(Pair("the dog is not barking", "the dog is barking"))
    assert wording.agreement(comparison).startswith("tfidf, wordnet, catvar, hybrid and augdeep disagree")
    assert (
        wording.agreement(comparer.compare(Pair("the dog", "the dog"))) == "The papers' scorers agree with the verdict."
    )


def test_the_headline_names_what_changed_though_the_point_is_the_same(comparer):
    comparison = comparer.compare(Pair("The fee is £80.", "The fee is £180."))
    assert wording.headline(comparison) == "Same point, but not the same facts: £80 became £180"
    first = {"kind": "number", "a": "£80", "b": "£180", "a_span": [11, 14], "b_span": [11, 15], "conflict": True}
    assert ComparisonJson.of(comparison).model_dump(mode="json")["differences"] == [first | {"note": ""}]


def test_an_ambiguous_date_is_called_ambiguous_even_where_the_facts_pass(comparer, monkeypatch):
    monkeypatch.setitem(QUESTIONS, "strict", 0.99)
    comparison = comparer.compare(Pair("It is due on 03/04/2025.", "The deadline is 3 April 2025."))
    assert wording.headline(comparison) == "Same meaning: 03/04/2025 may not be 3 April 2025"
    assert "03/04/2025 is ambiguous: it may be 3 April 2025 or 4 March 2025." in comparison.notes


@pytest.mark.parametrize(
    ("probability", "shown"), [(1, ">99.9%"), (0.9962, "99.6%"), (0.5, "50%"), (0.004, "0.4%"), (0, "<0.1%")]
)
def test_a_probability_is_never_shown_as_certain(probability, shown):
    assert wording.percent(probability) == shown


def test_a_score_is_not_rounded_up_to_a_threshold_that_it_misses():
    assert [wording.figure(score, 0.7) for score in (0.698, 0.7, 0.706)] == ["0.69", "0.70", "0.71"]


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("El gato está en la casa.", "not look like English"),
        ("Der Hund schläft im Garten.", "not look like English"),
        ("猫が好きです", "not look like English"),
        ("Kathy와 그녀의 남편 Pete Beale(Peter Dean)은 안정적입니다.", "not look like English"),
        ("😀 !!", "no words"),
        ("it is what it is", "skip"),
    ],
)
def test_cautions_name_the_sentence(workspace, text, caution):
    english, odd = map(workspace.analyser.analyse, ("The leaders met François Hollande in 2014.", text))
    (found,) = cautions(english, odd)
    assert found.startswith("The second sentence")
    assert caution in found


def test_multilingual_gives_the_verdict_on_another_language_and_reads_no_english_figures(comparer):
    found = comparer.compare(Pair("The parcel weighs 1,500 grams.", "Das Paket wiegt genau 1.500 Gramm."))
    assert (found.scorer, found.verdict.model, found.differences) == ("multilingual", "multilingual", ())
    assert wording.headline(found) == "Same meaning"
    assert "for English alone" in found.notes[0]


def test_english_and_a_chosen_scorer_never_load_multilingual(comparer, multilingual):
    assert comparer.compare(PAIR).scorer == "neural"
    assert comparer.compare(Pair("El gato está en la casa.", "Hay un gato."), "tfidf").scorer == "tfidf"
    assert multilingual.calls == 0


def test_without_multilingual_the_english_model_answers_and_says_so(comparer, multilingual):
    def offline(pairs):
        raise UnavailableError("The hub is out of reach.")

    multilingual.score = offline
    found = comparer.compare(Pair("El gato está en la casa.", "Hay un gato en la casa."))
    assert (found.scorer, found.unavailable) == ("neural", {"multilingual": "The hub is out of reach."})
    assert "not look like English" in found.notes[0]


def test_removal_finds_the_word_that_decides(neural):
    first, *others = removals(neural, Pair("It is not ready.", "It is ready."))
    assert (first.side, first.token.text, first.change) == ("a", "not", pytest.approx(0.8))
    assert [removal.change for removal in others] == [0] * 6


def test_removal_refuses_a_long_pair_before_running_the_model(neural):
    with pytest.raises(InputError, match="160 words"):
        removals(neural, Pair("word " * 160, "word"))
    assert neural.calls == 0


@pytest.mark.parametrize(("a", "cause"), [(" ", "is empty"), ("x" * 2001, "the limit is 2,000")])
def test_the_command_refuses_unusable_text(cli, a, cause):
    result = cli("compare", a, "fine", "--json")
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.slow
def test_the_command_prints_words_or_json(tiny_model, cli):
    pair = "Ada Lovelace quickly founded it in London [bold]", "Lovelace founded it"
    found, plain = json.loads(cli("compare", *pair, "--json").out), cli("compare", *pair)
    assert found["verdict"]["model"] == tiny_model.name
    assert {"neural", *QUESTIONS, "tfidf", "wordnet", "catvar", "entities", "hybrid", "augdeep"} == set(found["scores"])
    assert plain.out.startswith("Same" if found["verdict"]["paraphrase"] else "Different meaning")
    assert all(text in plain.out for text in ("hybrid = ", "foundation", "part name", "NWD", "N = 197,146"))
    assert "derivation links" in plain.err


@pytest.mark.slow
def test_a_capped_score_is_named_with_its_cause(tiny_model, workspace):
    replace(tiny_model.record, scale=0.1, offset=5.0).write(tiny_model.folder)
    comparison = workspace.comparer.compare(Pair("Refund £80 to me.", "Refund £180 to me."))
    assert "neural" in comparison.capped
    assert comparison.verdict.reasons == ("£80 conflicts with £180.",)
    assert "£80 conflicts with £180, so these scores were capped: neural at 10%" in " ".join(comparison.notes)


@pytest.mark.slow
def test_odd_text_gets_finite_scores_from_the_real_parts(tiny_model, workspace):
    for a, b in ODD_PAIRS:
        comparison = workspace.comparer.compare(Pair(a, b))
        json.dumps(ComparisonJson.of(comparison).model_dump(mode="json"), allow_nan=False)
        assert all(0 <= score <= 1 for score in comparison.scores.values()), (a, b)
        assert not comparison.unavailable


@pytest.mark.slow
def test_sixteen_threads_on_a_cold_start_get_the_single_threaded_numbers(tiny_model, workspace):
    pairs = [row.pair for row in CORPORA["sample"].read(workspace.resources)[:16]]
    with ThreadPoolExecutor(16) as threads:
        together = list(threads.map(workspace.comparer.compare, pairs))
    alone = Workspace().comparer
    for pair, found in zip(pairs, together, strict=True):
        expected = alone.compare(pair)
        assert not found.unavailable
        assert found.scores == pytest.approx(expected.scores, abs=1e-5)
        assert found.matrices["catvar"] == expected.matrices["catvar"]
