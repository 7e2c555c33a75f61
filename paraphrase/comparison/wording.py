"""A comparison in plain words, the same on the page and in the terminal."""

from collections.abc import Sequence

from paraphrase.comparison.result import Comparison, Entities
from paraphrase.wikipedia import BY_NAME, Relatedness

RELATIONS = {
    "a says more": "The first sentence says more than the second.",
    "b says more": "The second sentence says more than the first.",
    "contradiction": "The sentences contradict each other.",
}
BASES = {
    "same name": "same name",
    "counts": "by article counts",
    "no source": "by name",
    "no articles": "by name: no article holds one of them",
    "pending": "by name until the counts arrive",
    "failed": "by name: the look-up failed",
}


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
    return f"{rounded - 0.01 if score < threshold <= rounded else rounded:.2f}"


def is_idle(comparison: Comparison, scorer: str) -> bool:
    """Whether a scorer found nothing to compare, so that its score is no opinion."""
    words, names = comparison.weights
    matrix = comparison.matrices["wordnet"]
    counts = {"wordnet": len(matrix.a) * len(matrix.b), "catvar": words, "entities": names, "hybrid": words + names}
    return counts.get(scorer) == 0


def agreement(comparison: Comparison) -> str:
    """Which scorers disagree with the verdict, and the usual reason."""
    same = comparison.verdict.paraphrase
    others = [name for name in comparison.scores if name != "neural" and not is_idle(comparison, name)]
    against = [name for name in others if (comparison.scores[name] >= comparison.thresholds[name]) != same]
    if not against:
        return "Every score agrees with the verdict."
    who = f"{_listed(against)} {'disagrees' if len(against) == 1 else 'disagree'} with the verdict."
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
    return f"Counts from {detail}" if kind == "live" else f"Counts from the local index of {detail.rpartition('@')[0]}"


def best_matches(entities: Entities) -> list[Relatedness]:
    """The pairs of names that the score rests on: each name with its closest on the other side."""
    best: dict[tuple[str, str], Relatedness] = {}
    for pair in sorted(entities.pairs, key=lambda pair: -pair.similarity):
        best.setdefault(("a", pair.a), pair)
        best.setdefault(("b", pair.b), pair)
    return list(dict.fromkeys(best.values()))


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
