"""What the rules find in a pair, with no model: a sure difference, or a reason to doubt that the texts are the same."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.values import Agreement, Match, Value, matches
from paraphrase.text.values.value import Code, Moment, Quantity
from paraphrase.text.vocabulary import STOP_WORDS

# A gap that decides nothing, as a share of the figure. In a short text the network has not overlooked it.
SLIGHT, SLIGHT_IF_SHORT, SLIGHT_IF_HEDGED = 0.01, 0.12, 0.25
SHORT = 20  # words
WORDS_A_DETAIL = 40  # a text may have one detail of its own in this many words, and still be a rewording

_WORD = re.compile(r"[^\W\d]{2,}")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d]+")


class Finding(NamedTuple):
    kind: Literal["different", "doubt"]
    reason: str
    a: Value | None  # None where only the other text has a value
    b: Value | None
    forgivable: bool = False  # two reports of one event may differ so, and still make the same point
    may_be_same: bool = False  # the values may be equal and little else differs, so "different" is not sure either


def findings(pair: Pair, languages: tuple[str, str] | None = None) -> list[Finding]:
    """Differences first. The languages are detected unless they are given."""
    found = [match for match in matches(pair) if match.conflict]
    forgivable = bool(found) and not _is_rewording(pair, found)
    return [
        Finding("different", f"{a.text} conflicts with {b.text}.", a, b, forgivable or _is_name(a, b))
        for a, b, *_ in found
        if a and b
    ]


def _is_name(*values: Value) -> bool:
    return all(isinstance(value.likeliest, Code) and value.text[0].isalpha() for value in values)


def _is_rewording(pair: Pair, found: Sequence[Match]) -> bool:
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
