"""The kinds of model. A new kind is a class with the `Scorer` protocol, and a row here."""

from collections.abc import Callable
from dataclasses import dataclass

from paraphrase.scorers import Scorer
from paraphrase.scorers.deep import DeepScorer
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer.scorer import NeuralScorer
from paraphrase.text import Analyser
from paraphrase.text.embeddings import Embedder


@dataclass(frozen=True)
class Shared:
    """What a workspace lends its scorers."""

    analyser: Analyser
    embedder: Embedder
    precision: str | None


KINDS: dict[str, Callable[[Model, Shared], Scorer]] = {
    "transformer": lambda model, shared: NeuralScorer(model, shared.precision),
    "embedder": lambda model, shared: NeuralScorer(model, "fp32"),
    "deep": lambda model, shared: DeepScorer(model, shared.analyser, shared.embedder),
}
