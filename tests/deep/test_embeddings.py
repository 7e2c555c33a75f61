from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from paraphrase.catalogue import EMBEDDER
from paraphrase.resources import model_folder
from paraphrase.text import embeddings
from paraphrase.text.embeddings import Embedder

pytestmark = pytest.mark.slow

TEXTS = ["How do I reset my password?", "ok", "Shares fell 3% in Zürich 📉", "no", "very long " * 300]


@pytest.fixture(scope="module")
def embedder():
    return Embedder()


def test_sentence_vectors_are_those_of_the_models_own_library(embedder):
    from sentence_transformers import SentenceTransformer

    peer = SentenceTransformer(str(model_folder(EMBEDDER.name)), device="cpu")
    peer.max_seq_length = 256
    expected = peer.encode(TEXTS, normalize_embeddings=True, batch_size=1)
    np.testing.assert_allclose(embedder.sentences(TEXTS), expected, atol=1e-5)


def test_int8_keeps_the_tuned_embedders_vectors(embedder, monkeypatch):
    monkeypatch.setenv("PARAPHRASE_PRECISION", "int8")
    rounded = Embedder("requests").sentences(TEXTS)
    monkeypatch.setenv("PARAPHRASE_PRECISION", "fp32")
    exact = Embedder("requests").sentences(TEXTS)
    assert 0.998 < (rounded * exact).sum(axis=1).min() < 0.99999
    assert (embedder.sentences(TEXTS) * exact).sum(axis=1).min() < 0.99


def test_progress_counts_up_to_every_text(embedder):
    seen = []
    embedder.sentences(TEXTS[:4], lambda note, done, total: seen.append((done, total)))
    assert seen == sorted(seen)
    assert seen[-1] == (4, 4)


def test_a_misspelt_word_is_nearer_its_spelling_than_other_words(embedder):
    misspelt, *others = embedder.words(["awesomee", "awesome", "invoice", "river"])
    assert np.argmax(np.array(others) @ misspelt) == 0


def test_nothing_asked_gives_no_rows(embedder):
    assert embedder.words([]).shape == embedder.sentences([]).shape == (0, 384)


def test_threads_get_the_right_vectors_from_a_cache_too_small_for_them(embedder, monkeypatch):
    monkeypatch.setattr(embeddings, "CACHED_WORDS", 3)
    words = ["one", "river", "tax", "river", "unbelievably", "blue"]
    expected = embedder.sentences(words)
    with ThreadPoolExecutor(4) as pool:
        for start, found in enumerate(pool.map(lambda start: embedder.words(words[start:]), range(6))):
            np.testing.assert_allclose(found, expected[start:], atol=1e-5)
