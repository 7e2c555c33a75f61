"""The first example's comparison, stored, so that a first visitor need not wait for the models to load."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from paraphrase.api.workspace import Workspace
from paraphrase.comparison.result import Comparison
from paraphrase.core.decision import QUESTION_SCORERS
from paraphrase.core.pair import Pair
from paraphrase.errors import ParaphraseError
from paraphrase.scorers.pipeline import NeuralScorer

PAIR = Pair(
    "Google announced on Monday that it will acquire YouTube, which surprised many developers.",
    "Google's announcement on Monday of its acquisition of YouTube came as a surprise to many programmers.",
)
FILE = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class StoredExample:
    models: list[str]  # their signatures
    comparison: Comparison


def stored(workspace: Workspace) -> Comparison | None:
    """None if a model, a threshold or the source of counts is not the one that it was made with."""
    try:
        example = TypeAdapter(StoredExample).validate_json(FILE.read_bytes())
        found = example.comparison
        is_current = (
            example.models == model_signatures(workspace)
            and found.thresholds == {name: workspace.scorers.threshold(name).value for name in found.scores}
            and found.entities.source == workspace.wikipedia.source_name
        )
    except (ValidationError, ParaphraseError):  # The live comparison will say what is wrong, if anything is.
        return None
    return found if is_current else None


def model_signatures(workspace: Workspace) -> list[str]:
    """At one precision, so that the example serves on any processor."""
    return [NeuralScorer(workspace.scorers.model(name), "fp32").signature for name in QUESTION_SCORERS.values()]
