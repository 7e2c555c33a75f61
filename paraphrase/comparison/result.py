"""What a comparison found. Plain values: nothing here runs a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.errors import UnavailableError
from paraphrase.lexicon.wordnet import Entry
from paraphrase.scorers.transformer.scorer import Relation
from paraphrase.text.differences import Difference
from paraphrase.wikipedia.source import Relatedness


@dataclass(frozen=True)
class Verdict:
    """The chosen scorer's answer. `relation` is the `strict` model's, and None unless that is clear."""

    model: str
    probability: float
    paraphrase: bool
    sure: bool
    reasons: tuple[str, ...]
    relation: Relation | None = None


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
    scorer: str  # the one that was asked for the verdict
    scores: Mapping[str, float]
    thresholds: Mapping[str, float]
    saved_thresholds: tuple[str, ...]  # the scorers whose threshold is not their own
    unsure: Mapping[str, tuple[str, ...]]  # the scorers whose verdict is unsure, with their reasons
    differences: tuple[Difference, ...]  # the most important first
    capped: tuple[str, ...]  # the scorers that a conflict of values held down
    matrices: Mapping[str, WordMatrix] = field(repr=False)
    conversions: tuple[Conversion, ...]
    entities: Entities
    weights: Weights
    notes: tuple[str, ...]  # cautions about the texts, and fallbacks
    unavailable: Mapping[str, str]  # why a score or matrix is missing
    _verdict: Verdict | None = field(repr=False)

    @property
    def has_verdict(self) -> bool:
        return self._verdict is not None

    @property
    def verdict(self) -> Verdict:
        """Raises UnavailableError if its model could not be loaded."""
        if self._verdict is None:
            raise UnavailableError(self.unavailable[self.scorer])
        return self._verdict
