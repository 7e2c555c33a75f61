"""Whether a text is English. In doubt it is, since the other answer downloads a model."""

import unicodedata

from paraphrase.lexicon import WordNet
from paraphrase.text.sentence import Sentence
from paraphrase.text.vocabulary import STOP_WORDS

FEWEST_WORDS_TO_JUDGE = 3
SHORTEST_TELLING_WORD = 4  # WordNet has an abbreviation for most shorter strings: "el", "la", "der", "un"
ENGLISH_SHARE = 0.45
LATIN_SHARE = 0.8  # of the letters: a few Korean or Chinese ones are a whole sentence around some Latin names


def looks_english(sentence: Sentence, wordnet: WordNet) -> bool:
    letters = [character for character in sentence.text if character.isalpha()]
    if sum("LATIN" in unicodedata.name(letter, "") for letter in letters) < LATIN_SHARE * len(letters):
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
