"""What a network overlooks. A check can object to a verdict, and never makes two texts the same."""

from typing import Literal, NamedTuple

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.text.findings import findings
from paraphrase.text.language import ENGLISH, language_name, languages

DIFFERENT = 0.1  # the most that a pair may score once a check has found it different
FORGIVEN = 0.6  # and the most with a difference that two reports of one event may have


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
    return objections


def english(pair: Pair) -> list[Objection]:
    if others := other_languages(pair):
        return [Objection("unreliable", f"This looks like {others}, and the model was made for English.")]
    return []


def other_languages(pair: Pair) -> str:
    """Such as "French and German". Empty if both texts are English."""
    return " and ".join(sorted({language_name(code) for code in languages(pair) if code != ENGLISH}))
