"""What is known about single words: WordNet's taxonomy, Wu-Palmer similarity, and the noun behind a word."""

from paraphrase.lexicon.nouns import Nouns, load_nouns
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, NUMBER, VERB, Entry, WordNet, load_wordnet
from paraphrase.lexicon.wu_palmer import Kinship, Matrix, WuPalmer, best_match_mean

__all__ = [
    "ADJECTIVE",
    "ADVERB",
    "NOUN",
    "NUMBER",
    "VERB",
    "Entry",
    "Kinship",
    "Matrix",
    "Nouns",
    "WordNet",
    "WuPalmer",
    "best_match_mean",
    "load_nouns",
    "load_wordnet",
]
