"""Set aside what two texts share, such as a footer, so that a network reads what tells them apart."""

import re
from difflib import SequenceMatcher

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity

LONG = 20  # words
DILUTING = 3  # sentences

# Only stops that surely end a sentence: one that is missed sets less aside, but "Mr." must stay with its name.
_BETWEEN_SENTENCES = re.compile(
    r"""(?:(?<=[!?])|(?<=[a-z]{4}\.)|(?<=\ [a-z]{2}\.)(?<!vs\.)|(?<=\ [a-z]{3}\.)|(?<=[\d)%]\.)|(?<=[.!?]["”]))
        \s+(?=["“]?[A-Z])
      | \s*\n\s*(?![a-z\s])
      | (?<=[。！？])""",
    re.VERBOSE,
)


def sentences(text: str) -> list[str]:
    return [identity(sentence) for sentence in _BETWEEN_SENTENCES.split(text) if sentence.strip()]


def without_shared_sentences(pair: Pair) -> Pair:
    """The sentences that each text has to itself. If one has none, there is nothing to set the other's against."""
    own = _own_sentences(pair)
    return own if all(own) else pair


def without_shared_passages(pair: Pair) -> Pair:
    """As `without_shared_sentences`, but a short sentence in both texts may be the request itself, and stays."""
    own = _own_passages(pair)
    return own if all(own) else pair


def added_to_shared_passage(pair: Pair) -> str:
    """What one text has beside a long passage that is the whole of the other. Empty for any other pair."""
    own = _own_passages(pair)
    return "" if all(own) else own.a or own.b


def is_diluted(pair: Pair) -> bool:
    """Whether a text has so many sentences of its own that a network may overlook a change in one."""
    return max(len(sentences(text)) for text in without_shared_sentences(pair)) >= DILUTING


def _own_sentences(pair: Pair) -> Pair:
    a, b = map(sentences, pair)
    shared = set(a) & set(b)
    if not shared:
        return pair
    return Pair(*(" ".join(sentence for sentence in side if sentence not in shared) for side in (a, b)))


def _own_passages(pair: Pair) -> Pair:
    if min(len(text.split()) for text in pair) < LONG:
        return pair
    own = _own_sentences(pair)
    if min(len(whole.split()) - len(part.split()) for whole, part in zip(pair, own, strict=True)) < LONG:
        own = pair
    return _without_long_runs(own)


def _without_long_runs(pair: Pair) -> Pair:
    """For a footer that no stop or line break parts from the text before it."""
    if pair > pair.swapped():
        return _without_long_runs(pair.swapped()).swapped()
    a, b = (text.split() for text in pair)
    runs = [run for run in SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks() if run.size >= 2 * LONG]
    for start_a, start_b, size in reversed(runs):
        del a[start_a : start_a + size], b[start_b : start_b + size]
    return Pair(" ".join(a), " ".join(b)) if runs else pair
