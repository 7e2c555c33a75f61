"""Turns texts into sentences, and holds the lexicon and the models that this takes."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from paraphrase.core.lazy import once
from paraphrase.lexicon.nouns import Nouns, load_nouns
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, NUMBER, VERB, Entry, WordNet, load_wordnet
from paraphrase.lexicon.wu_palmer import WuPalmer
from paraphrase.resources import Resources
from paraphrase.text import tagging
from paraphrase.text.entities import EntityTagger
from paraphrase.text.sentence import Sentence, Word
from paraphrase.text.tokens import Token, tokenise
from paraphrase.text.vocabulary import NUMBERS, STOP_WORDS, cardinal

CACHED_SENTENCES = 2_048

_OPEN_CLASSES = {"NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB}
_INFLECTED = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}


class Analyser:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self.entity_tagger = EntityTagger()
        self.analyse = lru_cache(CACHED_SENTENCES)(self._analyse)

    @once
    def wordnet(self) -> WordNet:
        return load_wordnet()

    @once
    def wu_palmer(self) -> WuPalmer:
        return WuPalmer(self.wordnet)

    @once
    def nouns(self) -> Nouns:
        """Chosen once and kept, so that a signature read at any time is true of every score."""
        return load_nouns(self._resources, self.wordnet)

    def _analyse(self, text: str) -> Sentence:
        tokens = tokenise(text)
        tags = tagging.tag(tokens)
        words = tuple(word for token, tag in zip(tokens, tags, strict=True) if (word := self._word(token, tag)))
        numbers = tuple(Word(*token, NUMBER, figures) for token in tokens if (figures := cardinal(token.lower)))
        terms = self._terms(tokens, words)
        return Sentence(text, tokens, tags, words, numbers, terms, self._noun, self.entity_tagger.of)

    def _word(self, token: Token, tag: str) -> Word | None:
        pos, lower = _OPEN_CLASSES.get(tag[:2]), token.lower.lstrip("#")
        if pos is None or not lower[:1].isalpha() or lower in STOP_WORDS or lower in NUMBERS:
            return None
        return Word(*token, pos, self.wordnet.lemmatise(lower, pos, inflected=tag in _INFLECTED))

    def _noun(self, entry: Entry) -> str:
        return self.nouns.of(entry)

    def _terms(self, tokens: Sequence[Token], words: Sequence[Word]) -> dict[str, float]:
        """Frequencies come from the lexicon and not from the batch, which would make a score depend on its company."""
        lemmas = {word.start: word.lemma for word in words}
        kept = (token for token in tokens if not token.is_punctuation and token.lower not in STOP_WORDS)
        counts = Counter(lemmas.get(token.start, token.lower) for token in kept)
        weights = {term: count * self.wordnet.rarity(term) for term, count in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
