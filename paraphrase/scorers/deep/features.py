"""The statistical features of section 4.3, by the paper's numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from paraphrase.lexicon.wordnet import ADJECTIVE, NOUN, VERB, Entry
from paraphrase.lexicon.wu_palmer import best_match_mean
from paraphrase.scorers.deep.vectors import unit
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Vectors
from paraphrase.text.sentence import Sentence

TFIDF, MEAN_VECTORS, VERBS, NOUNS, ADJECTIVES, STATES, NGRAMS = range(1, 8)
GRAM_SIZES = (1, 2, 3)


class ReadText(NamedTuple):
    """One text of a pair. All fields but the first have an item for each token that is read."""

    sentence: Sentence
    tokens: list[str]
    words: list[str]  # the tokens in lower case, by which their vectors are found
    lemmas: list[str]
    tags: list[str]
    vectors: Vectors


def feature_count(wanted: Sequence[int]) -> int:
    """How many numbers `features` gives."""
    return sum({STATES: 0, NGRAMS: 2 * len(GRAM_SIZES)}.get(feature, 1) for feature in wanted)


def features(wanted: Sequence[int], a: ReadText, b: ReadText, analyser: Analyser) -> list[float]:
    """The wanted features, the same in either order. The cosine of the LSTM's states is left to the network."""
    values = []
    if TFIDF in wanted:
        values.append(a.sentence.cosine(b.sentence))
    if MEAN_VECTORS in wanted:
        values.append(float(unit(a.vectors.mean(axis=0)) @ unit(b.vectors.mean(axis=0))))
    for feature, pos in ((VERBS, VERB), (NOUNS, NOUN), (ADJECTIVES, ADJECTIVE)):
        if feature in wanted:
            ours, theirs = _entries(a.sentence, pos), _entries(b.sentence, pos)
            values.append(best_match_mean(analyser.wu_palmer.similarities(ours, theirs)) if ours or theirs else 1.0)
    if NGRAMS in wanted:
        values += [share for size in GRAM_SIZES for share in shared_ngrams(a.lemmas, b.lemmas, size)]
    return values


def shared_ngrams(a: Sequence[str], b: Sequence[str], size: int) -> list[float]:
    """The share of each text's n-grams that the other has too, the smaller share first."""
    from nltk import ngrams

    # A text too short to have an n-gram counts as one.
    ours, theirs = (set(ngrams(text, size)) or {tuple(text)} for text in (a, b))
    return sorted(len(ours & theirs) / len(grams) for grams in (ours, theirs))


def _entries(sentence: Sentence, pos: str) -> list[Entry]:
    """Adjectives have no taxonomy, so their nouns stand for them."""
    words = [word for word in sentence.words if word.pos == pos]
    return [sentence.nominalised(word) if pos == ADJECTIVE else word.entry for word in words]
