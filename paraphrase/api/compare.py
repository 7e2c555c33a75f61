"""Compare two texts: a verdict, and all the evidence beside it."""

from typing import Self

from pydantic import BaseModel

from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.comparison.result import Comparison, Conversion, Entities, Verdict
from paraphrase.core.pair import Pair
from paraphrase.text.differences import Difference


def compare(a: str, b: str, scorer: str | None = None) -> Comparison:
    """The verdict on two texts, with all the evidence.

    Args:
        scorer: What gives the verdict: neural, strict, intent, hybrid, a trained model's name, or hf:NAME. By default
            neural, or multilingual for texts that are not in English.
    """
    return current_workspace().comparer.compare(Pair.of((a, b)), scorer)


class Words(BaseModel, from_attributes=True):
    """How alike each word of `a` is to each word of `b`."""

    a: list[str]
    b: list[str]
    matrix: list[list[float]]


class ComparisonJson(BaseModel):
    """A comparison as the command and the HTTP API give it. The mappings are keyed by scorer."""

    verdict: Verdict | dict[str, None]  # without its model, each value is null
    words: Words
    weights: dict[str, int]
    scorer: str
    scores: dict[str, float]
    thresholds: dict[str, float]
    unsure: dict[str, list[str]]
    differences: list[Difference]
    capped: list[str]
    conversions: list[Conversion]
    entities: Entities
    notes: list[str]
    unavailable: dict[str, str]

    @classmethod
    def of(cls, found: Comparison) -> Self:
        reshaped = {
            "verdict": found.verdict if found.has_verdict else dict.fromkeys(Verdict.__dataclass_fields__),
            "words": found.matrices["catvar"],
            "weights": found.weights._asdict(),
        }
        return cls.model_validate(vars(found) | reshaped)


def fact_scorer_names(workspace: Workspace) -> list[str]:
    """The scorers that ask `strict`'s question, and so can compare documents."""
    models = workspace.models
    asking = {"strict", *(name for name in models.intact() if models.get(name).record.question == "facts")}
    return [name for name in workspace.scorers.names() if name in asking]


def scorer_state(workspace: Workspace, scorer: str) -> tuple[str, str, float]:
    """The model, signature and threshold behind a scorer's name now, to key a result that is kept."""
    found = workspace.scorers.get(scorer)
    return found.name, found.signature, found.threshold


def add_scorer(workspace: Workspace, name: str) -> None:
    """Fetch a model named `hf:NAME` if it is new, and list it from now on."""
    if name.startswith("hf:") and name not in workspace.scorers.names():
        workspace.scorers.add(name)
