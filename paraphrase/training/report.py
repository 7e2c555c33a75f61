"""A new model set against the one that it would replace, on pairs that neither was trained on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation import evaluate
from paraphrase.evaluation.significance import paired_test
from paraphrase.evaluation.slices import Slices
from paraphrase.scorers import Scorer, Scores

Scored = tuple[Scorer, Scores]


def contrast(pairs: Sequence[LabelledPair], old: Scored, new: Scored, slices: Slices | None = None) -> dict[str, Any]:
    """Both evaluations, the paired test, each pair whose verdict changed, and each slice's errors."""
    labels = np.array([item.label for item in pairs])
    before, after = (scores >= scorer.threshold for scorer, scores in (old, new))
    test = paired_test(labels, before, after)

    def listed(chosen: Any) -> list[Mapping[str, Any]]:
        return [
            pairs[n].pair._asdict() | {"label": pairs[n].label, "before": float(old[1][n]), "after": float(new[1][n])}
            for n in np.flatnonzero(chosen).tolist()
        ]

    return {
        "before": evaluate(old[0], pairs, old[1]).to_json(),
        "after": evaluate(new[0], pairs, new[1]).to_json(),
        "fixed": test.fixed,
        "broken": test.broken,
        "test": test.to_json() | {"significant": test.significant},
        "fixed_pairs": listed((before != labels) & (after == labels)),
        "broken_pairs": listed((before == labels) & (after != labels)),
        "slices": [
            {
                "name": name,
                "pairs": len(members),
                "errors_before": int((before != labels)[members].sum()),
                "errors_after": int((after != labels)[members].sum()),
            }
            for name, members in (slices or {}).items()
            if len(members)
        ],
    }


def conclusion(report: Mapping[str, Any]) -> str:
    """What the paired test amounts to, in a sentence."""
    test, pairs = report["test"], report["after"]["pairs"]
    changes = f"{report['fixed']:,} fixed and {report['broken']:,} broken of {pairs:,} held-out pairs"
    chance = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    if not test["significant"]:
        return f"No clear difference: {changes} could be noise ({chance}). More labels would tell."
    return f"{'Better' if test['difference'] > 0 else 'Worse'}: {changes}, which is more than noise ({chance})."
