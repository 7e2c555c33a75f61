"""Reasons to trust a comparison's scores less than usual."""

from collections.abc import Iterator, Mapping

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.scorers.deep.inputs import SimilarityMatrix
from paraphrase.scorers.passages import is_diluted
from paraphrase.text.language import ENGLISH, language
from paraphrase.text.sentence import Sentence

ENGLISH_ONLY = (
    "does not look like English. Only multilingual reads other languages: the three questions, the other scores, "
    "the word matrix, conversions and entities are for English alone."
)
DILUTED = "A long text dilutes a change, so neural may overlook one. Go by strict, which compares each sentence."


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


def score_notes(pair: Pair, verdicts: Mapping[str, Verdict], deep: SimilarityMatrix | None) -> Iterator[str]:
    if deep and deep.truncated:
        yield f"augdeep's matrix holds the first {deep.width} words of each sentence."
    if "neural" in verdicts and is_diluted(pair):
        yield DILUTED
    if capped := {name: verdict for name, verdict in verdicts.items() if verdict.capped}:
        cause = next(iter(capped.values())).reasons[0].removesuffix(".")
        held = ", ".join(f"{name} at {verdict.score:.0%}" for name, verdict in capped.items())
        yield f"{cause}, so these scores were capped: {held}."
