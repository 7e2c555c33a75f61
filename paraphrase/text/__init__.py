"""A text's tokens, tags, lemmas, nouns and entities, with character offsets."""

from paraphrase.text.analyser import Analyser
from paraphrase.text.sentence import Entity, Sentence, Word

__all__ = ["Analyser", "Entity", "Sentence", "Word"]
