"""A text, analysed once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from paraphrase.lexicon.wordnet import NOUN, NUMBER, Entry
from paraphrase.text.tokens import Token


class Word(NamedTuple):
    """A noun, verb, adjective or adverb that is not a stop word, or a number."""

    text: str
    start: int
    end: int
    pos: str  # lexicon.NOUN, VERB, ADJECTIVE, ADVERB or NUMBER
    lemma: str

    @property
    def entry(self) -> Entry:
        return Entry(self.lemma, self.pos)


class Entity(NamedTuple):
    """A name, which may be several words long."""

    text: str
    start: int
    end: int
    kind: str  # PER, ORG, LOC or MISC


@dataclass(frozen=True)
class Sentence:
    """Asking for nouns may download CatVar, and asking for entities runs a model. The fields need neither."""

    text: str
    tokens: tuple[Token, ...]
    tags: tuple[str, ...]  # a Penn Treebank tag for each token
    words: tuple[Word, ...]  # those inside names too
    numbers: tuple[Word, ...]
    terms: Mapping[str, float] = field(compare=False)  # TF-IDF weights, of length 1 unless there are none
    _noun: Callable[[Entry], str] = field(repr=False, compare=False)
    _entities: Callable[[str], tuple[Entity, ...]] = field(repr=False, compare=False)

    def noun(self, word: Word) -> str:
        """The noun that stands for a word; its own lemma if it is a noun or has none."""
        return self._noun(word.entry)

    def nominalised(self, word: Word) -> Entry:
        return word.entry if word.pos == NUMBER else Entry(self.noun(word), NOUN)

    @property
    def entities(self) -> tuple[Entity, ...]:
        return self._entities(self.text)

    @property
    def common_words(self) -> tuple[Word, ...]:
        """The words and numbers that are no part of a name, in order."""
        entities, words = self.entities, sorted(self.words + self.numbers, key=lambda word: word.start)
        return tuple(word for word in words if not any(name.start <= word.start < name.end for name in entities))

    def without_entities(self) -> "Sentence":
        """This sentence with its names taken for common words, for when the tagger cannot be had."""
        return replace(self, _entities=lambda _: ())

    def cosine(self, other: "Sentence") -> float:
        """The cosine of the two TF-IDF vectors."""
        shared = sorted(self.terms.keys() & other.terms.keys())
        return min(1.0, sum((self.terms[term] * other.terms[term] for term in shared), 0.0))
