"""Paper 1 (Mohamed and Oussalah): WordNet, CatVar and Wikipedia, with its TF-IDF baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from paraphrase.catalogue import ENTITY_TAGGER
from paraphrase.core.lazy import once
from paraphrase.core.pair import Pair
from paraphrase.core.progress import in_chunks
from paraphrase.lexicon.wordnet import ADJECTIVE, NOUN, NUMBER, VERB, Entry, WordNet
from paraphrase.lexicon.wu_palmer import Matrix, WuPalmer, best_match_mean
from paraphrase.scorers import Scorer, Scores
from paraphrase.text.analyser import Analyser
from paraphrase.text.sentence import Sentence, Word
from paraphrase.wikipedia.relating import Wikipedia
from paraphrase.wikipedia.source import Relatedness, by_name

NAMES = ("tfidf", "wordnet", "catvar", "entities", "hybrid")
THRESHOLD = 0.7
# Raise them with any change to tokens, tags or stop words, or to names or formulas: it retires cached scores.
TOKENS_REVISION, REVISION = 1, 3
MAX_LOOK_UPS = 400  # A pair whose names make more combinations than this is matched by name.
CHUNK_PAIRS = 512

_COUNTING = ("entities", "hybrid")
_ARTICLES = {"a", "an", "the", "every", "my", "your", "his", "its", "our", "their"}
_DETERMINERS = _ARTICLES | {"each", "another", "any", "no", "this", "that", "her"}  # these can also stand alone

Unit = TypeVar("Unit")
Relate = Callable[[str, str], Relatedness]


@dataclass(frozen=True, eq=False)
class Matching(Generic[Unit]):
    """The words or the names of two sentences, and the similarity of each with each."""

    a: Sequence[Unit]
    b: Sequence[Unit]
    matrix: Matrix

    @property
    def score(self) -> float:
        """Equations 1, 4 and 5."""
        return best_match_mean(self.matrix)

    @property
    def count(self) -> int:
        """How many items are weighed: none if one sentence has nothing for the other's to match."""
        return len(self.a) + len(self.b) if self.matrix.size else 0


def words_of(sentence: Sentence, wordnet: WordNet) -> list[Word]:
    """The words outside names. The tagger ignores context, so those that it fails to see as nouns are put right."""
    places = {token.start: place for place, token in enumerate(sentence.tokens)}
    words = []
    for word in sentence.common_words:
        place = places[word.start]
        noun = wordnet.lemmatise(word.text.lower(), NOUN, inflected=sentence.tags[place] == "VBZ")
        is_noun = Entry(noun, NOUN) in wordnet and _ends_noun_phrase(sentence, place, word.pos)
        words.append(word._replace(pos=NOUN, lemma=noun) if is_noun else word)
    return words


def _ends_noun_phrase(sentence: Sentence, place: int, pos: str) -> bool:
    """Whether a supposed adjective or verb closes a phrase such as "each flat" or "a long wait"."""
    tags = sentence.tags
    if tags[place] not in ("JJ", "VB", "VBP", "VBZ"):
        return False
    start = place
    while start > 0 and tags[start - 1] == "JJ":
        start -= 1
    opener = sentence.tokens[start - 1].lower if start else ""
    if opener not in (_DETERMINERS if pos == ADJECTIVE else _ARTICLES):
        return False
    if tags[place] == "VBZ" and start < place:  # "the flat looks clean"
        return False
    following = [*tags[place + 1 : place + 3], "", ""]
    if following[0] in (",", "CC"):  # "a flat, open field"
        return following[1] not in ("JJ", "VBG", "VBN")
    if following[0] in ("VBG", "VBN"):  # "a flat paved road", but "the flat overlooked the park"
        return not following[1].startswith("NN")
    if following[0] == "VB" or sentence.text.startswith("-", sentence.tokens[place].end):  # "a great pick", "blue-chip"
        return False
    return not following[0].startswith(("NN", "JJ", "CD"))


def match_words(wu_palmer: WuPalmer, a: Sequence[Word], b: Sequence[Word]) -> Matching[Word]:
    """Nouns with nouns, verbs with verbs, and a number with the same number."""
    a, b = ([word for word in words if word.pos in (NOUN, VERB, NUMBER)] for words in (a, b))
    return Matching(a, b, wu_palmer.similarities([word.entry for word in a], [word.entry for word in b]))


class Evidence:
    """The paper's measures of one pair, each worked out when first asked for."""

    def __init__(self, a: Sentence, b: Sentence, wu_palmer: WuPalmer, relate: Relate) -> None:
        self.a, self.b = a, b
        self._wu_palmer = wu_palmer
        self._relate = relate

    @once
    def _common_words(self) -> tuple[list[Word], list[Word]]:
        return words_of(self.a, self._wu_palmer.wordnet), words_of(self.b, self._wu_palmer.wordnet)

    @once
    def words(self) -> Matching[Word]:
        return match_words(self._wu_palmer, *self._common_words)

    @once
    def nouns(self) -> Matching[Word]:
        """Every word with every word, by way of their nouns."""
        a, b = self._common_words
        matrix = self._wu_palmer.similarities([*map(self.a.nominalised, a)], [*map(self.b.nominalised, b)])
        # A lemma matches itself even where one use of it was converted and the other was a noun already.
        matrix[np.equal.outer(_lemmas(a), _lemmas(b))] = 1
        return Matching(a, b, matrix)

    @once
    def relations(self) -> list[Relatedness]:
        """Each name in the first sentence with each in the second, row by row."""
        a, b = _names(self.a), _names(self.b)
        relate = self._relate if len(a) * len(b) <= MAX_LOOK_UPS else by_name
        return [relate(x, y) for x in a for y in b]

    @once
    def names(self) -> Matching[str]:
        a, b = _names(self.a), _names(self.b)
        return Matching(a, b, np.array([relation.similarity for relation in self.relations]).reshape(len(a), len(b)))

    def score(self, scorer: str) -> float:
        match scorer:
            case "tfidf" if self.a.terms or self.b.terms:
                return self.a.cosine(self.b)
            case "wordnet" if self.words.count:
                return self.words.score
            case "catvar" if self.nouns.count:
                return self.nouns.score
            case "entities" if self.names.count:
                return self.names.score
            case "hybrid" if self.nouns.count or self.names.count:
                return hybrid(self.nouns, self.names)
        # With nothing to compare, all that can be said is whether the texts are the same.
        return float([token.lower for token in self.a.tokens] == [token.lower for token in self.b.tokens])


def _lemmas(words: Sequence[Word]) -> np.ndarray:
    return np.array([word.lemma for word in words], dtype=object)


def _names(sentence: Sentence) -> list[str]:
    return list(dict.fromkeys(" ".join(entity.text.split()) for entity in sentence.entities))


def hybrid(words: Matching[Word], names: Matching[str]) -> float:
    """Equations 6 and 7: the two scores, weighted by how many words and names there are."""
    return (words.count * words.score + names.count * names.score) / (words.count + names.count)


@dataclass(frozen=True)
class LexicalScorer:
    name: str
    analyser: Analyser
    wikipedia: Wikipedia
    threshold: float = THRESHOLD

    @property
    def signature(self) -> str:
        parts = [self.name, f"version:{TOKENS_REVISION}", "wordnet:3.0"]
        if self.name != "tfidf":
            parts.append(f"tagger:{ENTITY_TAGGER.name}|rules:{REVISION}")
        if self.name in ("catvar", "hybrid"):
            parts.append(f"nouns:{self.analyser.nouns.signature}")
        if self.name in _COUNTING:
            parts.append(f"counts:{self.wikipedia.source_name}")
        return "|".join(parts)

    def score(self, pairs: Sequence[Pair]) -> Scores:
        analyse, scores = self.analyser.analyse, []
        relate = self.wikipedia.relater() if self.name in _COUNTING else by_name
        for chunk in in_chunks(pairs, CHUNK_PAIRS):
            if self.name != "tfidf":
                self.analyser.entity_tagger.of_all([text for pair in chunk for text in pair])
            for a, b in chunk:
                evidence = Evidence(analyse(a), analyse(b), self.analyser.wu_palmer, relate)
                scores.append(evidence.score(self.name))
        return np.array(scores, dtype=np.float64)


def lexical_scorers(analyser: Analyser, wikipedia: Wikipedia) -> dict[str, Scorer]:
    return {name: LexicalScorer(name, analyser, wikipedia) for name in NAMES}
