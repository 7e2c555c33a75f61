"""The kinds of pair that tend to trip a scorer, told from the two texts alone."""

import re
from collections.abc import Sequence

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.evaluation.slices import Slices
from paraphrase.lexicon.wordnet import WordNet
from paraphrase.text.tagging import is_known
from paraphrase.text.tokens import Token, tokenise
from paraphrase.text.unmatched import unmatched
from paraphrase.text.vocabulary import STOP_WORDS

TRAITS = {
    "Numbers differ": "One sentence has a number that the other lacks.",
    "Names differ": "One sentence has a capitalised name or an @name that the other lacks.",
    "Negation": "One sentence has more negations than the other.",
    "Same words, other order": "Nine tenths of the content words are shared, but their order differs.",
    "One side adds detail": "One sentence has at least three more unmatched words than the other, and twice as many.",
    "Low overlap": "Fewer than a quarter of the content words are shared.",
    "Noisy spelling": "A lower-case word is not in the dictionary, is stretched (sooo) or is text-speak (u, dont).",
}

_TEXT_SPEAK = re.compile(
    r".*(.)\1\1.*|u|ur|r|im|ive|thats|whats|youre|theyre|gonna|wanna|gotta|lol|omg|plz|pls|thx"
    r"|(ai|are|ca|could|did|does|do|has|have|is|should|was|wo|would)nt"
)


def traits(pair: Pair, wordnet: WordNet) -> list[str]:
    """The names in TRAITS that hold for this pair, whichever text comes first."""
    found, tokens = unmatched(pair), [tokenise(text) for text in pair]
    a, b = ([t.lower for t in side if not t.is_punctuation and t.lower not in STOP_WORDS] for side in tokens)
    shared, either = {*a} & {*b}, {*a, *b}
    overlap = len(shared) / len(either) if either else 1.0
    reordered = [word for word in a if word in shared] != [word for word in b if word in shared]
    fewer, more = sorted(map(len, found))
    holds = {
        "Numbers differ": "number" in found.kinds,
        "Names differ": "name" in found.kinds,
        "Negation": "negation" in found.kinds,
        "Same words, other order": overlap >= 0.9 and reordered,
        "One side adds detail": more >= max(fewer + 3, 2 * fewer),
        "Low overlap": overlap < 0.25,
        "Noisy spelling": any(_is_noisy(token, wordnet) for side in tokens for token in side),
    }
    return [name for name in TRAITS if holds[name]]


def by_trait(pairs: Sequence[Pair], wordnet: WordNet, progress: Progress = silent) -> Slices:
    """A slice for each of TRAITS. A pair may be in several, or in none."""
    members: dict[str, list[int]] = {name: [] for name in TRAITS}
    for position, pair in enumerate(pairs):
        progress("Sorting pairs into slices", position, len(pairs))
        for name in traits(pair, wordnet):
            members[name].append(position)
    return members


def _is_noisy(token: Token, wordnet: WordNet) -> bool:
    word = token.text
    if not (word.isascii() and word.isalpha() and word.islower()):
        return False
    if _TEXT_SPEAK.fullmatch(word):
        return True
    return not (is_known(word) or is_known(word.capitalize()) or wordnet.has_form(word))
