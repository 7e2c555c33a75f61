"""What `score` makes of several sentences. The model is untrained, so the tests set its scores against each other."""

import pytest

import paraphrase
from paraphrase.core.pair import Pair
from paraphrase.documents.long_pairs import has_pieces
from paraphrase.scorers.passages import is_diluted, without_shared_sentences
from paraphrase.text.embeddings import Embedder
from tests.documents.fakes import BagOfWords

OPENING = "The board met at noon. Ada took the chair. Nobody was late. "
A, B = "The plan was approved.", "The plan was rejected."


@pytest.fixture(autouse=True)
def embedder(monkeypatch):
    monkeypatch.setattr(Embedder, "sentences", BagOfWords())


def test_neural_scores_a_change_as_if_it_stood_alone(tiny_model):
    last, alone, moved = paraphrase.score([(OPENING + A, OPENING + B), (A, B), (f"{B} {OPENING}", OPENING + A)])
    assert last == pytest.approx(alone, abs=1e-6) == moved


def test_strict_scores_long_texts_as_diff_does_in_either_order(tiny_model):
    a, b = f"At noon the board met. {A}", f"{B} The board met at noon. Rain fell."
    assert paraphrase.score([(a, b), (b, a)], "strict").tolist() == [paraphrase.diff(a, b).score] * 2


def test_only_texts_with_sentences_to_align_are_taken_apart():
    assert not any(map(has_pieces, [Pair(A, B), Pair(A, "It was put. It passed."), Pair("---", OPENING)]))
    assert all(map(has_pieces, [Pair(A, f"{A} {B}"), Pair(f"{A} {B}", OPENING), Pair(A, OPENING + B)]))


def test_nothing_is_set_aside_if_one_text_would_be_left_empty():
    assert without_shared_sentences(Pair(OPENING + A, f"{B}\n{OPENING}")) == (A, B)
    assert without_shared_sentences(longer := Pair(OPENING, OPENING + A)) == longer


def test_a_text_dilutes_by_the_sentences_that_are_its_own():
    assert is_diluted(Pair(OPENING, A)) and not is_diluted(Pair(OPENING + A, OPENING + B))
