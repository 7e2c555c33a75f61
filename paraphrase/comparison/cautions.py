"""Reasons to trust the scores of a text less than usual."""

from collections.abc import Iterator

from paraphrase.text.language import ENGLISH, language
from paraphrase.text.sentence import Sentence

ENGLISH_ONLY = (
    "does not look like English. Only multilingual reads other languages: the three questions, the other scores, "
    "the word matrix, conversions and entities are for English alone."
)


def cautions(a: Sentence, b: Sentence) -> Iterator[str]:
    first, second = _caution(a), _caution(b)
    if first and first == second:
        yield f"Each sentence {first}"
        return
    for which, caution in (("first", first), ("second", second)):
        if caution:
            yield f"The {which} sentence {caution}"


def _caution(sentence: Sentence) -> str | None:
    if not any(character.isalpha() for character in sentence.text):
        return "has no words. Every scorer was made for words, so the scores say little."
    if language(sentence.text) != ENGLISH:
        return ENGLISH_ONLY
    if not sentence.words:
        return "has only words that the word-matching scorers skip, such as “it” and “the”. Go by the verdict."
    return None
