"""The most that a pair may score when its values conflict, whatever a network makes of it."""

import math
import re

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.text.values import Agreement, Match, conflicts, matches
from paraphrase.text.values.value import Code, Moment, Quantity
from paraphrase.text.vocabulary import STOP_WORDS

DIFFERENT = 0.1
DOUBTFUL = 0.6
# A gap that decides nothing, as a share of the figure. In a short text the network has not overlooked it.
SLIGHT, SLIGHT_IF_SHORT, SLIGHT_IF_HEDGED = 0.01, 0.12, 0.25
SHORT = 20  # words
WORDS_A_DETAIL = 40  # a text may have one detail of its own in this many words, and still be a rewording

_WORD = re.compile(r"[^\W\d]{2,}")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d]+")


def ceiling(pair: Pair, question: Question) -> float:
    """Two reports of one event often quote two figures, and readers still find the same point in them.

    So under that question a conflict decides only in a rewording, and elsewhere takes away the confidence.
    """
    found = capping(pair, question)
    if not found:
        return 1
    return DIFFERENT if question != "point" or _is_rewording(pair, found) else DOUBTFUL


def capping(pair: Pair, question: Question) -> list[Match]:
    """A name with a digit in it may be mistyped, so for the point it is left to the network like any other name."""
    return [match for match in conflicts(pair) if question != "point" or not _is_name(match)]


def _is_name(conflict: Match) -> bool:
    return all(value and isinstance(value.likeliest, Code) and value.text[0].isalpha() for value in conflict[:2])


def _is_rewording(pair: Pair, found: list[Match]) -> bool:
    a, b = ({word[:4] for word in _WORD.findall(text.lower()) if word not in STOP_WORDS} for text in _without(pair))
    if a == b:
        return True
    names = {name for text in _without(pair) for name in _NAME.findall(text) if name.lower()[:4] in a ^ b}
    others = [
        match
        for match in matches(pair)
        if match.agreement <= Agreement.DIFFERENT and any(value and not value.is_doubtful for value in match[:2])
        if match != found[0]
    ]
    words = min(len(text.split()) for text in pair)
    return len(names) + len(others) <= words // WORDS_A_DETAIL and not all(_is_slight(each, words) for each in found)


def _without(pair: Pair) -> list[str]:
    """The texts without their values."""
    texts = [list(text) for text in pair]
    for match in matches(pair):
        for letters, value in zip(texts, (match.a, match.b), strict=True):
            if value:
                letters[value.start : value.end] = "0" * len(value.text)
    return ["".join(letters) for letters in texts]


def _is_slight(conflict: Match, words: int) -> bool:
    """Such as comes of a later report: another estimate, a price that has moved, the next day."""
    assert conflict.a and conflict.b
    a, b = conflict.a.likeliest, conflict.b.likeliest
    if isinstance(a, Moment) and isinstance(b, Moment):
        return a.weekday is not None and b.weekday is not None and (a.weekday - b.weekday) % 7 in (1, 6)
    if isinstance(a, Quantity) and isinstance(b, Quantity) and a.unit == b.unit:
        is_hedged = conflict.a.hedge or conflict.b.hedge
        most = SLIGHT_IF_HEDGED if is_hedged else SLIGHT_IF_SHORT if words < SHORT else SLIGHT
        return math.isclose(a.amount, b.amount, rel_tol=most)
    return False
