"""Where article counts come from, and what is made of them."""

from dataclasses import dataclass
from typing import Literal, Protocol

from paraphrase.wikipedia.names import Rule, one_thing
from paraphrase.wikipedia.nwd import Counts

BY_NAME = "names"

Basis = Rule | Literal["counts", "no source", "no articles", "pending", "failed"]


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
    distance: float | None = None  # NWD, where counts decided and it is finite
    few_articles: bool = False  # whether it rests on a handful
    error: str = ""

    @property
    def provisional(self) -> bool:
        """Whether the counts are still pending, or failed. A score that rests on this must not be cached."""
        return self.basis in ("pending", "failed")


def by_name(a: str, b: str, source: str = BY_NAME) -> Relatedness:
    """1 if the spelling shows two names to be for one thing, and otherwise 0."""
    rule = one_thing(a, b)
    return Relatedness(a, b, 1.0 if rule else 0.0, rule or "no source", source)
