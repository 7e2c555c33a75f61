"""A comparison in plain words, the same on the page and in the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from paraphrase.comparison.result import Comparison, Entities
from paraphrase.core.decision import MULTILINGUAL, QUESTION_SCORERS, QUESTION_TITLES, Outcome, is_same
from paraphrase.core.messages import abridged, counted
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.scorers import lexical
from paraphrase.text.differences import Difference
from paraphrase.wikipedia.source import BY_NAME, Basis, Relatedness

RELATIONS = {
    "a says more": "The first sentence says more than the second.",
    "b says more": "The second sentence says more than the first.",
    "contradiction": "The sentences contradict each other.",
}
UNSURE = "Unsure"
REPLIES: dict[Outcome, str] = {"same": "Yes", "different": "No", "unsure": UNSURE}
FEW_ARTICLES = "It rests on a handful of articles, so it is rough."


class Reason(NamedTuple):
    label: str
    sentence: str


BASES: dict[Basis, Reason] = {
    "same name": Reason("same name", "They are the same name, so nothing is counted."),
    "initials": Reason("initials", "One is the other's initials, so they are taken for one thing."),
    "part name": Reason("part name", "One is part of the other, so they are taken for one thing."),
    "other name": Reason("other name", "They are two names of one country."),
    "hashtag or handle": Reason("hashtag or handle", "One is the other as a hashtag or handle."),
    "counts": Reason("by article counts", "The more articles hold both, the closer they are."),
    "no source": Reason("by name", "They are not counted, and their spelling does not match."),
    "no articles": Reason("by name: no count for one", "One of them has no count, and their spelling does not match."),
    "pending": Reason("by name until the counts arrive", "They are matched by name until the counts arrive."),
    "failed": Reason("by name: the look-up failed", "The look-up failed, so they are matched by name."),
}


def headline(comparison: Comparison) -> str:
    """The answer in one line: "Same point, but not the same facts: £80 became £180"."""
    words = answer(comparison)
    return f"{words}: {changes(comparison.differences)}" if comparison.differences else words


def answer(comparison: Comparison) -> str:
    """The headline up to its colon."""
    verdict, scorer = comparison.verdict, comparison.scorer
    if not verdict.sure:
        return UNSURE
    if verdict.paraphrase and scorer != MULTILINGUAL and "strict" in comparison.scores:
        same = questions(comparison).get(scorer, f"Same by {scorer}")
        if outcome(comparison, "strict") == "different":
            return f"{same}, but not the same facts"
        if outcome(comparison, "strict") == "unsure":
            return f"{same}, but perhaps not the same facts"
    return LABEL_NAMES[verdict.paraphrase]


def changes(differences: Sequence[Difference]) -> str:
    """The first difference in words, and how many follow."""
    first, *others = differences
    if not others:
        return change(first)
    return f"{change(first)}, and {counted(len(others), 'more difference')}"


def change(difference: Difference) -> str:
    a, b = (words and abridged(words) for words in (difference.a, difference.b))
    if a is None or b is None:
        return f"“{a or b}” was {'dropped' if a else 'added'}"
    if difference.note:
        return f"{a} may not be {b}"
    return f"{a} became {b}" if difference.kind in ("number", "date", "name") else f"“{a}” became “{b}”"


def percent(probability: float) -> str:
    """Never 0% or 100%: a model is not certain."""
    if probability > 0.999:
        return ">99.9%"
    if probability < 0.001:
        return "<0.1%"
    return f"{probability:.0%}" if 0.01 <= probability <= 0.99 else f"{probability:.1%}"


def figure(score: float, threshold: float) -> str:
    """Two decimals, but never rounded up to a threshold that the score does not reach."""
    rounded = round(score, 2)
    return f"{rounded - 0.01 if is_same(rounded, threshold) and not is_same(score, threshold) else rounded:.2f}"


def chance(comparison: Comparison) -> tuple[str, str]:
    """The verdict's number, and what it is. A word matcher's or an outside model's may be no probability."""
    score, scorer = comparison.verdict.probability, comparison.scorer
    if scorer in lexical.NAMES or scorer.startswith("hf:"):
        threshold = comparison.thresholds[scorer]
        return figure(score, threshold), f"against a threshold of {threshold:.2f}"
    return percent(score), "likely to mean the same"


def threshold_note(comparison: Comparison) -> str:
    """Why the verdict is not simply the likelier answer; empty where it is."""
    verdict, threshold = comparison.verdict, comparison.thresholds[comparison.scorer]
    is_saved, is_percent = comparison.scorer in comparison.saved_thresholds, chance(comparison)[0].endswith("%")
    if not is_percent:
        return "That threshold was saved for this scorer." if is_saved else ""
    if not is_saved and verdict.paraphrase == is_same(verdict.probability, 0.5):
        return ""
    whose = "the threshold that was saved for this model" if is_saved else "this model's threshold"
    return f"That {'reaches' if verdict.paraphrase else 'is below'} {100 * threshold:.3g}%, {whose}."


def questions(comparison: Comparison) -> dict[str, str]:
    """The scorers of the three questions, as far as they could be had, with their titles."""
    return {name: QUESTION_TITLES[question] for question, name in QUESTION_SCORERS.items() if name in comparison.scores}


def other_scorers(comparison: Comparison) -> list[str]:
    """The papers' scorers that stand beside the verdict."""
    return [name for name in comparison.scores if name not in (comparison.scorer, *QUESTION_SCORERS.values())]


def says_same(comparison: Comparison, scorer: str) -> bool:
    return is_same(comparison.scores[scorer], comparison.thresholds[scorer])


def outcome(comparison: Comparison, scorer: str) -> Outcome:
    if scorer in comparison.unsure:
        return "unsure"
    return "same" if says_same(comparison, scorer) else "different"


def is_idle(comparison: Comparison, scorer: str) -> bool:
    """Whether a scorer found nothing to compare, so that its score is no opinion."""
    words, names = comparison.weights
    matrix = comparison.matrices["wordnet"]
    counts = {"wordnet": len(matrix.a) * len(matrix.b), "catvar": words, "entities": names, "hybrid": words + names}
    return counts.get(scorer) == 0


def agreement(comparison: Comparison) -> str:
    """Which of the papers' scorers disagree with the verdict, and the usual reason."""
    same = comparison.verdict.paraphrase
    others = [name for name in other_scorers(comparison) if not is_idle(comparison, name)]
    if not comparison.verdict.sure:
        agreeing = sum(says_same(comparison, name) for name in others)
        return f"{agreeing} of the papers' {len(others)} scorers say “same meaning”."
    against = [name for name in others if says_same(comparison, name) != same]
    if not against:
        overlooked = ", but they overlook small changes of fact" if same and comparison.differences else ""
        return f"The papers' scorers agree with the verdict{overlooked}."
    who = f"{_listed(against)} {'disagrees' if len(against) == 1 else 'disagree'} with the verdict."
    if comparison.scorer in lexical.NAMES:
        return who
    if same:
        return f"{who} Matching words misses a meaning that is put in other words."
    return f"{who} Matching words overlooks word order, negation and small changes of fact."


def hybrid_sum(comparison: Comparison) -> str:
    """Equation 6 with this pair's numbers."""
    (words, names), scores = comparison.weights, comparison.scores
    if not words + names:
        return "no words or names to weigh"
    total = words + names
    terms = f"{words}/{total} × {scores['catvar']:.2f} + {names}/{total} × {scores['entities']:.2f}"
    return f"{terms} = {figure(scores['hybrid'], comparison.thresholds['hybrid'])}"


def count_source(source: str) -> str:
    kind, _, detail = source.partition(":")
    if kind == BY_NAME:
        return "Matched by name, without Wikipedia counts"
    if kind == "built-in":
        return "Built-in counts: Simple English Wikipedia, 2021"
    return f"Counts from {detail}" if kind == "live" else f"Counts from the local index of {detail.rpartition('@')[0]}"


def distance(pair: Relatedness) -> str:
    """NWD as a figure; empty where counts did not decide."""
    if pair.basis != "counts":
        return ""
    return "∞" if pair.distance is None else f"{pair.distance:.3f}"


def best_matches(entities: Entities) -> list[Relatedness]:
    """The pairs of names that the score rests on: each name with its closest on the other side."""
    best: dict[tuple[str, str], Relatedness] = {}
    for pair in sorted(entities.pairs, key=lambda pair: -pair.similarity):
        best.setdefault(("a", pair.a), pair)
        best.setdefault(("b", pair.b), pair)
    return list(dict.fromkeys(best.values()))


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
