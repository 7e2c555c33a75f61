"""What the shipped `augdeep` reads beyond the paper.

Two tweets on one topic always share its name, so what counts is which other words match. The paper's matrix and
features cannot tell a matched name from a matched verb, and these can. One feature is of another kind than any of the
paper's: the cosine of the two texts as the sentence encoder reads them whole.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraphrase.lexicon.wordnet import WordNet
from paraphrase.scorers.deep.features import ReadText, shared_ngrams
from paraphrase.scorers.deep.model import WIDTH
from paraphrase.scorers.deep.vectors import unit
from paraphrase.text.embeddings import Vectors
from paraphrase.text.vocabulary import STOP_WORDS

LIKENESSES = (0.15, 0.3, 0.45, 0.6, 0.8)  # cosines, around each of which a row's cells are counted
LIKENESS_WIDTH = 0.02

WORD_TRAITS = 13 + len(LIKENESSES)
PAIR_FEATURES = 22

ROUNDING = 1e-5  # cells this close are equal: the last bits of a cosine depend on the processor
SOFTNESS = 0.05  # a cell this far below the best of its row gets 1/e of its share
RAREST = 12  # about WordNet.rarity of a word that it has never seen
STOP_WORD_WEIGHT = 0.1


def word_traits(ours: ReadText, theirs: ReadText, matrix: Vectors, wordnet: WordNet, *, softly: bool) -> Vectors:
    """For each row of the matrix: how its word is matched, and what kind of word it is."""
    rows, columns = matrix.shape
    tags, partners = ours.tags[:rows], _partners(matrix, softly=softly)
    distances = np.abs(np.subtract.outer(np.arange(rows) / rows, np.arange(columns) / columns))
    around = np.pad(matrix.clip(min=0), 1)
    in_a_run = around[1:-1, 1:-1] * np.maximum(around[:-2, :-2], around[2:, 2:])
    spellings = [_trigrams(token) for token in theirs.tokens[:columns]]
    is_content = np.array([token.lower() not in STOP_WORDS for token in ours.tokens[:rows]])
    traits: list[ArrayLike] = [
        _is_matched(matrix),
        [max(_dice(spelling, other) for other in spellings) for spelling in map(_trigrams, ours.tokens[:rows])],
        in_a_run.max(axis=1),
        (partners * distances).sum(axis=1),
        partners @ _capitalised(theirs),
        _capitalised(ours),
        _weights(ours, wordnet),
        ~is_content,
        [tag.startswith("NNP") for tag in tags],
        [tag in ("NN", "NNS") for tag in tags],
        is_content & [tag.startswith("VB") for tag in tags],
        is_content & [tag.startswith(("JJ", "RB")) for tag in tags],
        [token[:1].isdigit() for token in ours.tokens[:rows]],
        *(np.log1p(np.exp(-((matrix - level) ** 2) / LIKENESS_WIDTH).sum(axis=1)) for level in LIKENESSES),
    ]
    return np.array(traits, dtype=np.float32).T


def pair_features(a: ReadText, b: ReadText, matrix: Vectors, wordnet: WordNet, sentence_cosine: float) -> list[float]:
    def meanings(side: ReadText, matched: NDArray[np.bool_]) -> Vectors:
        """Of all words, of all but shared names, and of the unmatched ones."""
        kept = np.array([np.ones_like(matched), ~(matched & _capitalised(side)), ~matched])
        return unit((kept * _weights(side, wordnet)) @ side.vectors[:WIDTH])

    cosines = (meanings(a, _is_matched(matrix)) * meanings(b, _is_matched(matrix.T))).sum(axis=1)
    letters = [" ".join(side.tokens).lower() for side in (a, b)]
    return [
        *sorted(math.log(min(len(side.tokens), WIDTH)) for side in (a, b)),
        *(share for size in (2, 3) for share in shared_ngrams(letters[0], letters[1], size)),
        *_overlap(letters[0].split(), letters[1].split(), 1),
        *(count for size in (2, 4) for count in _overlap(letters[0], letters[1], size)),
        *cosines.tolist(),
        sentence_cosine,
    ]


def _partners(matrix: Vectors, *, softly: bool) -> Vectors:
    """Each cell's share in being the best match of its row.

    Shared softly, it never jumps when a cosine changes a little. Otherwise the first of the best cells has it all.
    """
    gaps = matrix.max(axis=1, keepdims=True) - matrix
    weights = np.exp(-gaps / SOFTNESS) if softly else np.eye(matrix.shape[1])[(gaps < ROUNDING).argmax(axis=1)]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


def _is_matched(matrix: Vectors) -> NDArray[np.bool_]:
    """For each row, whether the other text has its word."""
    return np.asarray(matrix.max(axis=1) > 1 - ROUNDING)


def _overlap(a: Sequence[str], b: Sequence[str], size: int) -> list[float]:
    """How many n-grams are in both texts, in either, and in each alone, as logarithms."""
    ours, theirs = ({tuple(text[start : start + size]) for start in range(len(text) - size + 1)} for text in (a, b))
    alone = sorted([len(ours - theirs), len(theirs - ours)])
    return [math.log1p(count) for count in (len(ours & theirs), len(ours | theirs), *alone)]


def _weights(side: ReadText, wordnet: WordNet) -> Vectors:
    words = zip(side.tokens[:WIDTH], side.lemmas, strict=False)
    weights = [STOP_WORD_WEIGHT if t.lower() in STOP_WORDS else wordnet.rarity(lemma) / RAREST for t, lemma in words]
    return np.array(weights, dtype=np.float32)


def _capitalised(side: ReadText) -> NDArray[np.bool_]:
    return np.array([place > 0 and token[:1].isupper() for place, token in enumerate(side.tokens[:WIDTH])])


def _trigrams(token: str) -> set[str]:
    padded = f" {token.lower()} "
    return {padded[start : start + 3] for start in range(max(1, len(token)))}


def _dice(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
