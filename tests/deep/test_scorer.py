import math
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, UnavailableError
from paraphrase.lexicon import nouns
from paraphrase.scorers.deep.extras import word_traits
from paraphrase.scorers.deep.features import ReadText, shared_ngrams
from paraphrase.scorers.deep.inputs import Reader
from paraphrase.scorers.deep.model import PAPERS_RECIPES, DeepModel, Layout, save
from paraphrase.scorers.deep.network import DeepParaphrase, SentenceModel
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.scorers.deep.vectors import Space
from paraphrase.scorers.models import Model, ModelRecord
from paraphrase.text.analyser import Analyser
from paraphrase.training.deep import DEEP_RECIPES
from tests.support import ROOT

DESIGNS = {name: DEEP_RECIPES[name].design for name in ("sentmod", "pairwise", "deep", "augdeep")}
SPACE = Space(np.zeros(128, dtype=np.float32), np.eye(128, 384, dtype=np.float32))
LONG = " ".join(f"w{number}" for number in range(70))
PAIRS = [
    Pair("Yes", "No"),
    Pair("The cat sat on the mat.", "A dog sat down"),
    Pair(LONG, "w1 w2 w69"),
    Pair("?!", "😀"),
]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory, analyser, random_vectors):
    def build(name, seed=0):
        torch.manual_seed(seed)
        folder, weights = tmp_path_factory.mktemp(name) / name, DeepParaphrase(DESIGNS[name]).weights()
        save(DeepModel(Layout(DESIGNS[name], "random"), weights, SPACE), folder)
        ModelRecord("deep", "2026-01-01", seed, threshold=0.4).write(folder)
        return DeepScorer(Model.read(folder), analyser, random_vectors), folder

    return build


@pytest.fixture(scope="module")
def augdeep(untrained):
    return untrained("augdeep")[0]


@pytest.mark.parametrize("name", DESIGNS)
def test_neither_padding_nor_order_changes_a_score(untrained, name):
    scorer, _ = untrained(name)
    alone = [scorer.score([pair])[0] for pair in PAIRS]
    assert len(set(alone)) == len(PAIRS)
    assert scorer.score(PAIRS) == pytest.approx(alone, abs=1e-6)
    assert scorer.score([pair.swapped() for pair in PAIRS]) == pytest.approx(alone, abs=1e-6)


def test_scores_keep_their_order_across_chunks(augdeep):
    assert augdeep.score(PAIRS[:2] * 300) == pytest.approx(np.tile(augdeep.score(PAIRS[:2]), 300), abs=1e-6)
    assert augdeep.score([]).shape == (0,)


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_gets_a_probability(augdeep, a, b):
    assert 0 <= augdeep.score([Pair(a, b)])[0] <= 1


def test_the_matrix_matches_lemmas_fully_and_other_numbers_not_at_all(augdeep):
    matrix = augdeep.matrix(Pair("Twelve cats, 7 birds.", "12 cat 8"))
    assert (matrix.a, matrix.b) == (["Twelve", "cats", "7", "birds"], ["12", "cat", "8"])
    assert matrix.similarities[:3].tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert 0 < abs(matrix.similarities[3, 1]) < 0.4


@pytest.mark.parametrize(("tokens", "truncated"), [(64, False), (65, True)])
def test_the_matrix_says_when_a_text_is_longer_than_its_width(augdeep, tokens, truncated):
    matrix = augdeep.matrix(Pair("one word", "word " * tokens))
    assert (matrix.similarities.shape, len(matrix.b), matrix.truncated) == ((2, 64), 64, truncated)


def test_the_sentence_model_reads_beyond_the_width(untrained):
    scorer, _ = untrained("sentmod")
    same, changed = scorer.score([Pair(LONG, LONG), Pair(LONG, LONG + " not")])
    assert abs(same - changed) > 1e-5


@pytest.mark.parametrize(("size", "shares"), [(1, [3 / 5, 3 / 3]), (2, [1 / 4, 1 / 2]), (3, [0, 0]), (6, [0, 0])])
def test_ngram_shares(size, shares):
    assert shared_ngrams(["a", "b", "x", "c", "y"], ["a", "b", "c"], size) == shares


def test_features_follow_the_papers_list(analyser, random_vectors):
    reader = Reader(analyser, random_vectors, random_vectors, SPACE, DEEP_RECIPES["augdeep-msrpc"].design)
    same, other = reader.read(
        [Pair("Happy dogs bark", "Happy dogs bark"), Pair("The car stopped", "The red automobile")]
    )
    assert same.features == pytest.approx([1] * 11)
    tfidf, mean_vectors, verbs, nouns, adjectives, *ngrams = other.features
    assert (tfidf, verbs, nouns, adjectives) == (0, 0, 1, 0)
    assert math.isclose(mean_vectors, 1 / 3, abs_tol=0.2)  # one word in three is shared, and the rest are random
    assert ngrams == pytest.approx([1 / 3, 1 / 3, 0, 0, 0, 0])


def test_the_extras_say_how_each_word_is_matched(analyser, random_vectors):
    reader = Reader(analyser, random_vectors, random_vectors, SPACE, DESIGNS["augdeep"])
    same, other = reader.read([Pair("go Bulls", "go Bulls"), Pair("the Bulls won", "go Bulls")])
    matched, capitalised = other.traits[0][:, [0, 5]].T.tolist()
    assert matched == capitalised == [0, 1, 0]
    assert same.features[-1] == pytest.approx(1)
    assert other.features[-1] == pytest.approx(1 / math.sqrt(6), abs=0.2)  # one random word of three, and of two


def test_the_signature_follows_the_weights_and_the_noun_source(untrained, mirror, workspace, random_vectors):
    (first, folder), (again, _), (other, _) = (untrained("augdeep", seed) for seed in (0, 0, 1))
    assert first.signature == again.signature != other.signature
    assert first.signature.endswith(f"vectors:random|nouns:WordNet derivations v{nouns.REVISION}")
    with_catvar = DeepScorer(Model.read(folder), Analyser(workspace.resources), random_vectors)
    assert with_catvar.signature.endswith(f"nouns:CatVar v{nouns.REVISION}")


def test_the_signature_follows_the_code(augdeep, monkeypatch):
    before = augdeep.signature
    monkeypatch.setattr("paraphrase.scorers.deep.scorer.REVISION", 99)
    assert augdeep.signature != before


def test_the_signature_and_threshold_need_no_torch(untrained):
    code = (
        "import sys, pathlib; from paraphrase.scorers.deep.scorer import DeepScorer;"
        "from paraphrase.scorers.models import Model; from paraphrase.api.workspace import Workspace;"
        "w = Workspace(); s = DeepScorer(Model.read(pathlib.Path(sys.argv[1])), w.analyser, w.embedder); s.signature;"
        "print(s.threshold, 'torch' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", code, untrained("augdeep")[1]], capture_output=True, cwd=ROOT)
    assert result.stdout.split() == [b"0.4", b"False"], result.stderr


@pytest.mark.parametrize("file", ["deep.json", "weights.safetensors"])
@pytest.mark.parametrize("content", [None, b"", b"[1]", b'{"format": 1}'])
def test_a_damaged_model_says_what_to_do(untrained, file, content):
    scorer, folder = untrained("deep")
    (folder / file).unlink()
    if content is not None:
        (folder / file).write_bytes(content)
    with pytest.raises(UnavailableError, match=r"incomplete or damaged.*train it again"):
        scorer.score(PAIRS)


def test_weights_that_have_changed_are_refused(untrained, analyser, random_vectors):
    (_, folder), (_, other) = untrained("deep"), untrained("deep", seed=1)
    (other / "weights.safetensors").replace(folder / "weights.safetensors")
    with pytest.raises(UnavailableError, match="do not match their checksum"):
        DeepScorer(Model.read(folder), analyser, random_vectors)


@pytest.mark.parametrize(("softly", "noise"), [(False, 1e-7), (True, 1e-7), (True, 1e-4)])
def test_noise_in_the_matrix_hardly_changes_how_a_word_is_matched(analyser, softly, noise):
    def text(*tokens):
        return ReadText(analyser.analyse(" ".join(tokens)), tokens, tokens, tokens, ["NN"] * len(tokens), None)

    ours, theirs = text("an", "owl"), text("the", "owl", "The")
    exact = np.array([[0.4, 0.1, 0.4], [0.1, 1, 0.1]], dtype=np.float32)
    noisy = exact + np.array([[0, 0, noise], [0, -1e-7, 0]], dtype=np.float32)
    before, after = (word_traits(ours, theirs, matrix, analyser.wordnet, softly=softly) for matrix in (exact, noisy))
    assert after == pytest.approx(before, abs=20 * noise)


def test_the_sentence_model_keeps_each_filters_strongest_response_wherever_it_stands():
    torch.manual_seed(0)
    model = SentenceModel(DESIGNS["sentmod"])
    x, y, z = torch.randn(3, 384)
    texts = torch.stack([torch.stack(words) for words in [(x, y, z), (y, x, z)]])
    unigrams, bigrams = (states[0] - states[1] for states in model(texts.mT, torch.tensor([3, 3])).chunk(2, dim=1))
    assert unigrams.abs().max() < 1e-6 < 0.1 < bigrams.abs().max()


def test_a_recipes_name_says_how_to_train_it_and_names_a_model_that_it_made(workspace):
    assert set(PAPERS_RECIPES) == DEEP_RECIPES.keys() - DESIGNS.keys()
    with pytest.raises(InputError, match=r"is a recipe.*`paraphrase train --recipe deep-pit`"):
        workspace.scorers.get("deep-pit")
    for name in ("deep-pit-1", "augdeep-pit-2"):
        (workspace.models.folder / name).mkdir(parents=True)
    with pytest.raises(InputError, match="scorer='deep-pit-1'"):
        workspace.scorers.get("deep-pit")
