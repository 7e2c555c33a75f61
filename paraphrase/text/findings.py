"""What the rules find in a pair, with no model: a sure difference, or a reason to doubt that the texts are the same."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.text.language import ENGLISH
from paraphrase.text.values import value as reading
from paraphrase.text.values.conflict import STEM_LETTERS, ReadText
from paraphrase.text.values.dates import ambiguity
from paraphrase.text.values.matching import Match, matches, read, swaps
from paraphrase.text.values.value import Agreement, Moment, Quantity, Value, agreement

LONGEST_QUOTE = 60  # characters
MUCH_ALIKE = 0.5  # the share of their other words that two texts have in common
# A gap that two reports of one event may have, as a share of the figure.
SLIGHT, SLIGHT_IF_SHORT, SLIGHT_IF_HEDGED = 0.01, 0.12, 0.25
SHORT = 20  # words
WORDS_A_DETAIL = 40  # a text may have one detail of its own in this many words, and still be a rewording

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d]+")


class Finding(NamedTuple):
    kind: Literal["different", "doubt"]
    reason: str
    a: Value | None  # None where only the other text has a value
    b: Value | None
    forgivable: bool = False  # two reports of one event may differ so, and still make the same point
    may_be_same: bool = False  # the values may be equal and little else differs, so "different" is not sure either


def findings(pair: Pair) -> list[Finding]:
    """Differences first. No reason says which text came first."""
    found = [*matches(pair)]
    if not found:
        return []
    texts = read(pair)
    swapped = swaps(pair)[:1]
    conflicts = [match for match in found + swapped if match.conflict]
    are_two_reports = bool(conflicts) and not _is_rewording(texts, found, conflicts)
    listed = [_of_swap(match, are_two_reports) for match in swapped]
    for match in found:
        if match.a and match.b:
            listed += _of_both(match.a, match.b, match, texts, are_two_reports)
        else:
            listed += _of_one(match, texts, is_alone=sum(each.agreement < Agreement.ALIKE for each in found) == 1)
    return sorted(listed, key=lambda finding: (finding.kind == "doubt", not (finding.a and finding.b)))


def _of_swap(match: Match, forgivable: bool) -> Finding:
    both = f"{_quoted(match.a)} and {_quoted(match.b)}"
    if match.conflict:
        return Finding("different", f"{both} have changed places.", match.a, match.b, forgivable)
    return Finding("doubt", f"{both} may have changed places.", match.a, match.b, forgivable=True)


def _of_both(
    a: Value, b: Value, match: Match, texts: tuple[ReadText, ReadText], are_two_reports: bool
) -> Iterator[Finding]:
    here, there = _quoted(a, beside=b), _quoted(b, beside=a)
    if match.conflict:
        # A name with a digit in it, such as COVID-19, may be mistyped like any other name.
        forgivable = _are(a, b, "name") or (are_two_reports and not _are(a, b, "code", "operator", "address"))
        yield Finding("different", f"{here} conflicts with {there}.", a, b, forgivable)
    elif match.agreement == Agreement.DIFFERENT:
        if not (a.is_doubtful or b.is_doubtful):
            periods = _other_periods(a, b, *texts)  # £10 a month is £120 a year
            if periods:
                here, there = f"{here} per {periods[0]}", f"{there} per {periods[1]}"
            reason, may_be_same = f"One text has {here} and the other {there}.", periods and _are_much_alike(*texts)
            yield Finding("doubt", reason, a, b, forgivable=True, may_be_same=bool(may_be_same))
        elif not (a.is_doubtful and b.is_doubtful):
            yield from _of_one(Match(None, b) if a.is_doubtful else Match(a, None), texts, is_alone=False)
    elif match.agreement == Agreement.AMBIGUOUS:
        reason = ambiguity(a) or ambiguity(b) or f"{here} is {there} in one reading, but not in another."
        yield Finding("doubt", reason, a, b, forgivable=True, may_be_same=_are_much_alike(*texts))
    elif match.agreement == Agreement.CLOSE:
        reason = f"{_hedged(a)} is close to {_hedged(b)}, but not equal."
        if a.hedge:
            reason = reason[0].upper() + reason[1:]
        yield Finding("doubt", reason, a, b, forgivable=True, may_be_same=_are_much_alike(*texts))
    elif periods := _other_periods(a, b, *texts):
        yield Finding("different", f"{here} per {periods[0]} conflicts with {there} per {periods[1]}.", a, b)
    elif a.hedge != b.hedge and _has_known_hedge(a, texts[0], b) and _has_known_hedge(b, texts[1], a):
        yield Finding("doubt", f"One text has {_hedged(a)} and the other {_hedged(b)}.", a, b, forgivable=True)


def _of_one(match: Match, texts: tuple[ReadText, ReadText], *, is_alone: bool) -> Iterator[Finding]:
    """Of a value that has no counterpart."""
    value, (own, other) = (match.a, texts) if match.a else (match.b, texts[::-1])
    assert value
    reason, is_all_that_differs = f"Only one text has {_quoted(value)}.", is_alone and own.words == other.words
    if is_all_that_differs and re.match(r"`?--?[A-Za-z]", value.text):
        yield Finding("different", reason, match.a, match.b)
    elif (is_all_that_differs and value.text not in "-/") or not _may_be_put_in_words(value, other):
        yield Finding("doubt", reason, match.a, match.b, forgivable=True)


def _may_be_put_in_words(value: Value, other: ReadText) -> bool:
    """Whether the other text may well say this in a way that no rule reads."""
    if value.is_doubtful or _are(value, value, "operator", "mark"):
        return True
    if other.language != ENGLISH:
        from paraphrase.text.values.foreign import reader

        if value.is_spelt or value.amount in reader(other.language).spelt_out(other.text):
            return True
    is_repeated = any(agreement(value, each) >= Agreement.ALIKE for each in other.values)
    return is_repeated or (value.is_spelt and value.amount == 2 and "both" in other.words)


def _other_periods(a: Value, b: Value, first: ReadText, second: ReadText) -> tuple[str, str] | None:
    """Those of two values, if neither text names the other's."""
    here, there = first.period(a), second.period(b)
    return (here, there) if here and there and here not in second.frames and there not in first.frames else None


def _has_known_hedge(value: Value, text: ReadText, counterpart: Value) -> bool:
    """Whether its hedge, or the lack of one, can be relied on."""
    before = text.text[max(0, value.start - 12) : value.start].lower()
    if re.search(r"\b(?:after|before|prior to)\s$", before):  # "after 5 days" is not "over 5 days"
        return False
    if counterpart.hedge == "at most" and re.search(r"\b(?:within|limited to|capped at|as long as)\s$", before):
        return False
    return text.language == ENGLISH and isinstance(value.likeliest, Quantity) and not value.is_doubtful


def _are(a: Value, b: Value, *kinds: str) -> bool:
    """Whether both are literals of one of these kinds."""
    return all(isinstance(each.likeliest, reading.Literal) and each.likeliest.kind in kinds for each in (a, b))


def _quoted(value: Value | None, beside: Value | None = None) -> str:
    """Of a long one, such as a block of code, the part where it first differs from the one beside it."""
    text, other = (" ".join(each.text.split()) if each else "" for each in (value, beside))
    if len(text) > LONGEST_QUOTE:
        place = next((n for n, (x, y) in enumerate(zip(text, other, strict=False)) if x != y), len(other))
        start = max(0, place - LONGEST_QUOTE // 2)
        end = start + LONGEST_QUOTE
        text = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    return text if re.match(r"[-–−]?[\d$£€¥`]", text) else f"“{text}”"


def _hedged(value: Value) -> str:
    return f"{value.hedge} {value.text}" if value.hedge and not value.is_date else _quoted(value)


def _are_much_alike(a: ReadText, b: ReadText) -> bool:
    """The words of two languages cannot be compared, so those may always be."""
    return a.language != b.language or len(a.stems & b.stems) >= MUCH_ALIKE * max(len(a.stems), len(b.stems))


def _is_rewording(texts: tuple[ReadText, ReadText], found: Sequence[Match], conflicts: Sequence[Match]) -> bool:
    """Whether the conflict is all that tells the texts apart, as it is not between two reports of one event."""
    unshared = texts[0].stems ^ texts[1].stems
    if not {stem for stem in unshared if len(stem) > 1}:
        return True
    names = {name for text in texts for name in _NAME.findall(text.without_values)}
    details = sum(name.lower()[:STEM_LETTERS] in unshared for name in names)
    for match in found:
        is_a_value = any(value and not value.is_doubtful for value in (match.a, match.b))
        if is_a_value and match.agreement <= Agreement.DIFFERENT:
            details += 1
    if any(match.conflict for match in found):
        details -= 1  # the conflict itself
    words = min(len(text.text.split()) for text in texts)
    return details <= words // WORDS_A_DETAIL and not all(_is_slight(each, words) for each in conflicts)


def _is_slight(conflict: Match, words: int) -> bool:
    """Such as comes of a later report: another estimate, a price that has moved, the next day."""
    assert conflict.a and conflict.b
    a, b = conflict.a.likeliest, conflict.b.likeliest
    if isinstance(a, Moment) and isinstance(b, Moment):
        return a.weekday is not None and b.weekday is not None and (a.weekday - b.weekday) % 7 in (1, 6)
    if isinstance(a, Quantity) and isinstance(b, Quantity) and a.unit == b.unit:
        most = SLIGHT_IF_SHORT if words < SHORT else SLIGHT
        if conflict.a.hedge or conflict.b.hedge:
            most = SLIGHT_IF_HEDGED
        is_rounding = abs(a.amount - b.amount) <= max(a.step, b.step) / 2
        return is_rounding or abs(a.amount - b.amount) <= most * max(abs(a.amount), abs(b.amount))
    return False
