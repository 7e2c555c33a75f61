"""Reasons to trust the scores of a text less than usual."""

import unicodedata
from collections.abc import Iterator

from paraphrase.lexicon import WordNet
from paraphrase.text import Sentence
from paraphrase.text.vocabulary import STOP_WORDS

FEWEST_WORDS_TO_JUDGE = 3
SHORTEST_TELLING_WORD = 4  # WordNet has an abbreviation for most shorter strings: "el", "la", "der", "un"
ENGLISH_SHARE = 0.45


def cautions(a: Sentence, b: Sentence, wordnet: WordNet) -> Iterator[str]:
    first, second = _caution(a, wordnet), _caution(b, wordnet)
    if first and first == second:
        yield f"Each sentence {first}"
        return
    for which, caution in (("first", first), ("second", second)):
        if caution:
            yield f"The {which} sentence {caution}"


def _caution(sentence: Sentence, wordnet: WordNet) -> str | None:
    if not any(character.isalpha() for character in sentence.text):
        return "has no words. Every scorer was made for English words, so the scores say little."
    if not _looks_english(sentence, wordnet):
        return "does not look like English. Every scorer was made for English, so do not rely on the scores."
    if not sentence.words:
        return "has only words that the word-matching scorers skip, such as “it” and “the”. Go by the verdict."
    return None


def _looks_english(sentence: Sentence, wordnet: WordNet) -> bool:
    letters = [character for character in sentence.text if character.isalpha()]
    if sum("LATIN" in unicodedata.name(letter, "") for letter in letters) < len(letters) / 2:
        return False
    entries = {word.start: word.entry for word in sentence.words}
    spelt = [token for token in sentence.tokens if token.text.isalpha()]
    # Past the first word a capital suggests a name, and English text is full of foreign names.
    plain = spelt[:1] + [token for token in spelt[1:] if token.text.islower()]
    english = sum(
        token.lower in STOP_WORDS
        or (token.start in entries and wordnet.is_attested(entries[token.start].lemma))
        or (len(token.text) >= SHORTEST_TELLING_WORD and token.start in entries and entries[token.start] in wordnet)
        for token in plain
    )
    return len(plain) < FEWEST_WORDS_TO_JUDGE or english >= ENGLISH_SHARE * len(plain)
