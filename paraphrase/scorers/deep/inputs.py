"""From a pair of texts to the arrays that the network reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.scorers.deep.extras import pair_features, word_traits
from paraphrase.scorers.deep.features import ReadText, features
from paraphrase.scorers.deep.model import WIDTH, Design
from paraphrase.scorers.deep.vectors import Space, WordVectors
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Embedder, Vectors
from paraphrase.text.sentence import Sentence
from paraphrase.text.tokens import Token
from paraphrase.text.vocabulary import cardinal

CHUNK_PAIRS = 512  # read at a time


class SimilarityMatrix(NamedTuple):
    """Cosines from -1 to 1, with a row for each token of `a` and a column for each of `b`."""

    a: list[str]
    b: list[str]
    similarities: Vectors
    truncated: bool  # a text has more than `width` tokens, and the rest are not in the matrix
    width: int = WIDTH


class Inputs(NamedTuple):
    a: list[Vectors]  # one for each token; texts that share a word share its array, which saves memory
    b: list[Vectors]
    matrix: Vectors
    features: Vectors
    traits: tuple[Vectors, Vectors]  # of the matrix's rows and of its columns; empty without the extras

    @property
    def length(self) -> int:
        return max(len(self.a), len(self.b))

    def swapped(self) -> "Inputs":
        return Inputs(self.b, self.a, self.matrix.T, self.features, self.traits[::-1])


@dataclass(frozen=True)
class Reader:
    analyser: Analyser
    embedder: Embedder
    vectors: WordVectors  # the embedder's, or a file's
    space: Space
    design: Design

    def read(self, pairs: Sequence[Pair]) -> list[Inputs]:
        if not pairs:
            return []
        sentences = [self.analyser.analyse(text) for pair in pairs for text in pair]
        vectors = self._vectors(sentences)
        sides = [_side(sentence, vectors) for sentence in sentences]
        cosines = self._sentence_cosines(pairs) if self.design.extras else [0.0] * len(pairs)
        reduced = dict(zip(vectors, self.space.reduced(np.array([*vectors.values()])), strict=True))
        return [
            self._inputs(a, b, reduced, cosine) for a, b, cosine in zip(sides[::2], sides[1::2], cosines, strict=True)
        ]

    def matrix(self, pair: Pair) -> SimilarityMatrix:
        sentences = [self.analyser.analyse(text) for text in pair]
        vectors = self._vectors(sentences)
        a, b = (_side(sentence, vectors) for sentence in sentences)
        truncated = max(len(a.tokens), len(b.tokens)) > WIDTH
        return SimilarityMatrix(a.tokens[:WIDTH], b.tokens[:WIDTH], _similarities(a, b), truncated)

    def _vectors(self, sentences: Sequence[Sentence]) -> dict[str, Vectors]:
        words = vocabulary(sentence.tokens for sentence in sentences)
        return dict(zip(words, self.space.centred(self.vectors.words(words)), strict=True))

    def _sentence_cosines(self, pairs: Sequence[Pair]) -> list[float]:
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        vectors = dict(zip(texts, self.embedder.sentences(texts), strict=True))
        return [float(vectors[a] @ vectors[b]) for a, b in pairs]

    def _inputs(self, a: ReadText, b: ReadText, reduced: dict[str, Vectors], sentence_cosine: float) -> Inputs:
        matrix, values = _similarities(a, b), features(self.design.features, a, b, self.analyser)
        traits = matrix[:, :0], matrix.T[:, :0]
        if self.design.extras:
            wordnet, softly = self.analyser.wordnet, self.design.soft_partners
            values += pair_features(a, b, matrix, wordnet, sentence_cosine)
            traits = (
                word_traits(a, b, matrix, wordnet, softly=softly),
                word_traits(b, a, matrix.T, wordnet, softly=softly),
            )
        words_a, words_b = ([reduced[word] for word in side.words] for side in (a, b))
        return Inputs(words_a, words_b, matrix, np.array(values, dtype=np.float32), traits)


def vocabulary(texts: Iterable[Sequence[Token]]) -> list[str]:
    """The words that need a vector."""
    return sorted({token.lower for tokens in texts for token in _read(tokens)})


def _read(tokens: Sequence[Token]) -> list[Token]:
    """Punctuation is left out, as it is from PIT's tweets, unless it is all there is."""
    return [token for token in tokens if not token.is_punctuation] or list(tokens) or [Token("", 0, 0)]


def _side(sentence: Sentence, vectors: dict[str, Vectors]) -> ReadText:
    tokens, lemma_at = _read(sentence.tokens), {word.start: word.lemma for word in sentence.words}
    words = [token.lower for token in tokens]
    lemmas = [lemma_at.get(token.start) or cardinal(word) or word for token, word in zip(tokens, words, strict=True)]
    tag_of = dict(zip(sentence.tokens, sentence.tags, strict=True))
    tags = [tag_of.get(token, "") for token in tokens]
    return ReadText(
        sentence, [token.text for token in tokens], words, lemmas, tags, np.array([vectors[word] for word in words])
    )


def _similarities(a: ReadText, b: ReadText) -> Vectors:
    """A word matches its own lemma fully, with or without a vector. A number matches nothing else: 12 is not 13."""
    ours, theirs = a.lemmas[:WIDTH], b.lemmas[:WIDTH]
    matrix: Vectors = (a.vectors[:WIDTH] @ b.vectors[:WIDTH].T).clip(-1, 1)
    matrix[[lemma.lstrip("-")[:1].isdigit() for lemma in ours], :] = 0
    matrix[:, [lemma.lstrip("-")[:1].isdigit() for lemma in theirs]] = 0
    matrix[np.equal.outer(np.array(ours), np.array(theirs))] = 1
    return matrix
