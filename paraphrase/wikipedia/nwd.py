"""Normalised Wikipedia distance: equations 2 and 3 of Mohamed and Oussalah."""

import math
from dataclasses import dataclass

HANDFUL = 5  # articles


@dataclass(frozen=True)
class Counts:
    """How many articles hold each of two names, how many hold both, and how many there are (the paper's N)."""

    a: int
    b: int
    both: int
    articles: int

    def clamped(self) -> "Counts":
        """The nearest counts that could be true together. A search engine's estimates need not be."""
        a, b = min(self.a, self.articles), min(self.b, self.articles)
        return Counts(a, b, min(self.both, a, b), self.articles)

    @property
    def distance(self) -> float | None:
        """Equation 2: NWD, or None where it is infinite because no article holds both names."""
        counts = self.clamped()
        if counts.both == 0:
            return None
        fewer, more = sorted((counts.a, counts.b))
        if fewer == counts.articles:  # Names that are in every article are always together; the formula says 0 / 0.
            return 0.0
        return (math.log2(more) - math.log2(counts.both)) / (math.log2(counts.articles) - math.log2(fewer))

    @property
    def are_few(self) -> bool:
        """Whether the similarity rests on a handful of articles, so that one more or less would move it far."""
        return (self.both or min(self.a, self.b)) <= HANDFUL

    @property
    def similarity(self) -> float:
        """Equation 3."""
        return 0.0 if self.distance is None else math.exp(-self.distance)
