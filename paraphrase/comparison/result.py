"""What a comparison found. Plain values: nothing here runs a model."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.errors import UnavailableError
from paraphrase.lexicon import Entry
from paraphrase.scorers.transformer.scorer import Relation
from paraphrase.wikipedia import Relatedness


@dataclass(frozen=True)
class Verdict:
    """The neural model's answer. `relation` is its base model's, and None unless that is sure."""

    model: str
    probability: float
    paraphrase: bool
    relation: Relation | None


@dataclass(frozen=True)
class WordMatrix:
    """A row for each word of `a` and a column for each of `b`, as they were written."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    matrix: tuple[tuple[float, ...], ...]
    entries: tuple[tuple[Entry, ...], tuple[Entry, ...]] | None = None  # what was looked up in WordNet for each


@dataclass(frozen=True)
class Conversion:
    word: str
    lemma: str
    noun: str
    source: str


@dataclass(frozen=True)
class Entities:
    """The names in each text, and every one in `a` set against every one in `b`."""

    source: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    pairs: tuple[Relatedness, ...]

    @property
    def provisional(self) -> bool:
        """Whether some counts are pending or failed, so that names stand in for them."""
        return any(pair.provisional for pair in self.pairs)


class Weights(NamedTuple):
    """How many words and how many names the hybrid weighs."""

    words: int
    names: int


@dataclass(frozen=True)
class Comparison:
    """The mappings are keyed by scorer. `matrices` also has "embeddings", the cosines of word vectors."""

    pair: Pair
    scores: Mapping[str, float]
    thresholds: Mapping[str, float]
    matrices: Mapping[str, WordMatrix] = field(repr=False)
    conversions: tuple[Conversion, ...]
    entities: Entities
    weights: Weights
    notes: tuple[str, ...]  # cautions about the texts, and fallbacks
    unavailable: Mapping[str, str]  # why a score or matrix is missing
    _verdict: Verdict | None = field(repr=False)

    @property
    def verdict(self) -> Verdict:
        """Raises UnavailableError if the neural model could not be loaded."""
        if self._verdict is None:
            raise UnavailableError(self.unavailable["neural"])
        return self._verdict

    def to_json(self) -> dict[str, Any]:
        """What `paraphrase compare --json` prints. Without the neural model, the verdict's values are null."""
        words, entities = self.matrices["catvar"], self.entities
        return {
            "verdict": asdict(self._verdict) if self._verdict else dict.fromkeys(Verdict.__dataclass_fields__),
            "scores": dict(self.scores),
            "thresholds": dict(self.thresholds),
            "words": {"a": list(words.a), "b": list(words.b), "matrix": [list(row) for row in words.matrix]},
            "conversions": [asdict(conversion) for conversion in self.conversions],
            "entities": {
                "source": entities.source,
                "a": list(entities.a),
                "b": list(entities.b),
                "pairs": [_relatedness(pair) for pair in entities.pairs],
            },
            "weights": self.weights._asdict(),
            "notes": list(self.notes),
            "unavailable": dict(self.unavailable),
        }


def _relatedness(pair: Relatedness) -> dict[str, Any]:
    counts = asdict(pair.counts) if pair.counts else None
    found = {"similarity": pair.similarity, "basis": pair.basis, "counts": counts, "distance": pair.distance}
    return {"a": pair.a, "b": pair.b, **found}
