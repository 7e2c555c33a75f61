"""Where article counts come from, and what is made of them."""

from dataclasses import dataclass
from typing import Literal, Protocol

from paraphrase.wikipedia.nwd import Counts

BY_NAME = "names"

Basis = Literal["same name", "counts", "no source", "no articles", "pending", "failed"]


class CountSource(Protocol):
    @property
    def name(self) -> str:
        """Changes whenever the counts would, so that it can key cached scores."""

    def counts(self, a: str, b: str) -> Counts:
        """All four numbers, however long that takes. A failure raises UnavailableError: it is never a count."""

    def known(self, a: str, b: str) -> Counts | None:
        """The same, if they can be had without the network."""


@dataclass(frozen=True)
class Relatedness:
    """How close two names are, and on what evidence."""

    a: str
    b: str
    similarity: float
    basis: Basis
    source: str
    counts: Counts | None = None
    error: str = ""

    @property
    def distance(self) -> float | None:
        """NWD, where counts decided and it is finite."""
        return self.counts.distance if self.counts and self.basis == "counts" else None

    @property
    def by_name(self) -> bool:
        """Whether matching the names stood in for counting articles."""
        return self.basis not in ("same name", "counts")

    @property
    def provisional(self) -> bool:
        """Whether the counts are still pending, or failed. A score that rests on this must not be cached."""
        return self.basis in ("pending", "failed")
