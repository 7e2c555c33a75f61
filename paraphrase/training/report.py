"""A new model set against the one that it would replace, on pairs that neither was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from paraphrase.core.decision import is_same
from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation.metrics import shown
from paraphrase.evaluation.report import as_html, as_json, evaluate
from paraphrase.evaluation.significance import paired_test
from paraphrase.evaluation.slices import Slices
from paraphrase.scorers import Scorer, Scores

Scored = tuple[Scorer, Scores]


def contrast(pairs: Sequence[LabelledPair], old: Scored, new: Scored, slices: Slices | None = None) -> dict[str, Any]:
    """Both evaluations, the paired test, each pair whose verdict changed, and each slice's errors."""
    labels = np.array([item.label for item in pairs])
    before, after = (is_same(scores, scorer.threshold) for scorer, scores in (old, new))
    test = paired_test(labels, before, after)

    def listed(chosen: Any) -> list[Mapping[str, Any]]:
        return [
            pairs[n].pair._asdict() | {"label": pairs[n].label, "before": float(old[1][n]), "after": float(new[1][n])}
            for n in np.flatnonzero(chosen).tolist()
        ]

    return {
        "before": as_json(evaluate(old[0], pairs, old[1])),
        "after": as_json(evaluate(new[0], pairs, new[1])),
        "fixed": test.fixed,
        "broken": test.broken,
        "test": as_json(test) | {"significant": test.significant},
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


@dataclass(frozen=True, repr=False)
class TrainingReport:
    """What training gained and lost, read in the light of which model is `active` now."""

    figures: dict[str, Any]  # as in report.json
    active: str | None  # None for one of paper 2's networks, which replaces no model

    @property
    def model(self) -> str:
        return str(self.figures["model"])

    @property
    def rival(self) -> str:
        return str(self.figures["before"]["scorer"])

    @property
    def is_outdated(self) -> bool:
        """Promotion would now replace a model that this one was not set against."""
        return self.active not in (None, self.rival, self.model)

    @property
    def losses(self) -> list[str]:
        """On the general benchmarks, where they are more than noise."""
        return [
            f"It lost {-100 * corpus['test']['difference']:.1f} points of accuracy on {corpus['corpus']}."
            for corpus in self.figures["general"]
            if corpus["test"]["significant"] and corpus["test"]["difference"] < 0
        ]

    @property
    def advice(self) -> Literal["promote", "beware", "unclear"]:
        test = self.figures["test"]
        if self.is_outdated or self.losses or (test["significant"] and test["difference"] < 0):
            return "beware"
        return "promote" if test["significant"] else "unclear"

    @property
    def conclusion(self) -> str:
        """What the paired tests amount to, with whatever speaks against promotion."""
        figures, test = self.figures, self.figures["test"]
        changes = f"{figures['fixed']:,} fixed and {figures['broken']:,} broken of {figures['after']['pairs']:,}"
        chance = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
        if test["significant"]:
            word = "Better" if test["difference"] > 0 else "Worse"
            outcome = f"{word}: {changes} held-out pairs, which is more than noise ({chance})."
        else:
            outcome = (
                f"No clear difference: {changes} held-out pairs could be noise ({chance}). More labels would tell."
            )
        outdated = f"{self.active} is active now, and this report sets it against {self.rival} instead."
        return " ".join([*([outdated] if self.is_outdated else []), outcome, *self.losses])

    def table(self) -> list[list[str]]:
        """A header, then the holdout's figures and each general benchmark's."""
        parts: list[dict[str, Any]] = [self.figures | {"corpus": "Holdout"}, *self.figures["general"]]
        return [["", "Pairs", "Accuracy", "F1"]] + [
            [part["corpus"], str(part["after"]["pairs"])]
            + [f"{shown(part['before'][metric])} -> {shown(part['after'][metric])}" for metric in ("accuracy", "f1")]
            for part in parts
        ]

    def __repr__(self) -> str:
        return f"{self.rival} -> {self.model}. {self.conclusion}"

    def _repr_html_(self) -> str:
        return as_html([repr(self), *self.figures["notes"]], self.table())
