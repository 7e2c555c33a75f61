"""What a network overlooks. A check can object to a verdict, and never makes two texts the same."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from paraphrase.core.decision import Question
from paraphrase.core.messages import abridged
from paraphrase.core.pair import Pair
from paraphrase.scorers import edits, passages
from paraphrase.scorers.edits import Edit
from paraphrase.text.findings import findings
from paraphrase.text.language import ENGLISH, language_name, languages
from paraphrase.text.repeats import repeat_key

DIFFERENT = 0.1  # the most that a pair may score once a check has found it different
FORGIVEN = 0.6  # and the most with a difference that two reports of one event may have
MOST_QUOTED = 3

_DIGIT = re.compile(r"\d")


class Objection(NamedTuple):
    """With "different" the verdict is surely so. "doubt" bars a sure same, and "unreliable" any sure verdict."""

    kind: Literal["different", "doubt", "unreliable"]
    reason: str
    cap: float = 1.0  # the most that the pair may score


def literals(pair: Pair, question: Question) -> list[Objection]:
    """Figures, dates, codes and addresses. Reports that make one point often quote other figures, or leave some out."""
    objections = []
    for finding in findings(pair):
        if finding.kind == "different" and question == "point" and finding.forgivable:
            objections.append(Objection("doubt", finding.reason, FORGIVEN))
        elif finding.kind == "different":
            objections.append(Objection("different", finding.reason, DIFFERENT))
        elif finding.may_be_same:
            objections.append(Objection("unreliable", finding.reason))
        elif question != "point" or (finding.a and finding.b):
            objections.append(Objection("doubt", finding.reason))
    return objections or _digits_or_case(pair)


def _digits_or_case(pair: Pair) -> list[Objection]:
    """Texts that differ only in digits, or in case that counts, are never surely the same, even with no value read."""
    differ_in_case = pair.a.lower() == pair.b.lower() and repeat_key(pair.a) != repeat_key(pair.b)
    if not differ_in_case and len({_DIGIT.sub("0", text) for text in pair}) > 1:
        return []
    changed = [(a, b) for a, b in zip(*(text.split() for text in pair), strict=True) if a != b]
    return [Objection("doubt", f"{_quoted([a])} may not mean {_quoted([b])}.") for a, b in changed[:1]]


def english(pair: Pair) -> list[Objection]:
    if others := other_languages(pair):
        return [Objection("unreliable", f"This looks like {others}, and the model was made for English.")]
    return []


def other_languages(pair: Pair) -> str:
    """Such as "French and German". Empty if both texts are English."""
    return " and ".join(sorted({language_name(code) for code in languages(pair) if code != ENGLISH}))


def one_sided(pair: Pair) -> list[Objection]:
    words = edits.one_sided(pair)
    return [Objection("doubt", f"Only one text has {_quoted(words)}.")] if words else []


def small_edit(
    edit: Edit, *, is_telling: bool, same_alone: bool, surely_differs_alone: bool, same_in_whole: bool
) -> list[Objection]:
    """From the network's answers about an edit with a few words around it, and about the texts that it stands in."""
    a, b = (_quoted([words]) for words in edit.words)
    one_sided = "" if all(edit.words) else f"Only one text has {a if edit.words.a else b}."
    if (surely_differs_alone and not same_in_whole) or (not same_alone and edit.is_lone and is_telling):
        return [Objection("different", one_sided or f"{a} differs from {b}.", DIFFERENT)]
    if not same_alone or is_telling:
        return [Objection("doubt", one_sided or f"{a} may not mean {b}.")]
    return []


def shared_passage(pair: Pair) -> list[Objection]:
    """One text is all boilerplate, so nothing was set aside, and the network may have missed what the other adds."""
    added = passages.added_to_shared_passage(pair)
    return [Objection("doubt", f"Only one text has {_quoted([added])}.")] if added else []


def length(pair: Pair) -> list[Objection]:
    if passages.is_diluted(pair):
        return [Objection("doubt", "In a text of several sentences the model may overlook one change.")]
    return []


def no_words(pair: Pair) -> list[Objection]:
    if all(any(map(str.isalnum, text)) for text in pair):
        return []
    return [Objection("doubt", "A text has no words, and the model was made for words.")]


def unread(is_cut: bool, unknown: Sequence[str]) -> list[Objection]:
    """`unknown` is what differs between the texts and is not in the model's vocabulary."""
    if is_cut:
        return [Objection("unreliable", "This is longer than the model reads, so its end was left out.")]
    return [Objection("doubt", f"The model cannot read {_quoted(unknown)}.")] if unknown else []


def _quoted(words: Sequence[str]) -> str:
    rest = f" and {len(words) - MOST_QUOTED} more" if len(words) > MOST_QUOTED else ""
    return ", ".join(f"“{abridged(each)}”" for each in words[:MOST_QUOTED]) + rest
