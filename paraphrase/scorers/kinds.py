"""The kinds of model that are not transformers. A new kind is a class with the `Scorer` protocol, and a row here."""

from collections.abc import Callable
from dataclasses import dataclass

from paraphrase.scorers import Scorer
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.scorers.models import Model
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Embedder


@dataclass(frozen=True)
class Shared:
    """What a workspace lends its scorers."""

    analyser: Analyser
    embedder: Embedder


KINDS: dict[str, Callable[[Model, Shared], Scorer]] = {
    "deep": lambda model, shared: DeepScorer(model, shared.analyser, shared.embedder),
}
