"""Wu-Palmer similarity of words, at their closest senses.

The score through a common ancestor depends on each word only by its fewest steps up to that ancestor. So a word is
reduced once to those steps, over all its senses together, and no pair of senses is ever visited.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraphrase.lexicon.wordnet import Entry, WordNet

Matrix = NDArray[np.float64]
Integers = NDArray[np.int64]

CACHED_WORDS = 30_000


class Kinship(NamedTuple):
    """The two senses that give a pair of words its score, and the ancestor where they meet."""

    a: str
    b: str
    ancestor: str


def best_match_mean(similarities: Matrix) -> float:
    """Average each item's best match on the other side, in both directions."""
    if similarities.size == 0:
        return 0.0
    return float(similarities.max(axis=0).mean() + similarities.max(axis=1).mean()) / 2


class WuPalmer:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._depths = np.array(wordnet.depths)
        self._ancestry = lru_cache(CACHED_WORDS)(self._ancestry_of)

    def similarities(self, a: Sequence[Entry], b: Sequence[Entry]) -> Matrix:
        """A row for each of `a`, a column for each of `b`. The same entry scores 1, in WordNet or not."""
        scores = np.array([[x == y for y in b] for x in a], dtype=np.float64).reshape(len(a), len(b))
        if scores.size:
            rows, ancestors_a, steps_a = self._ancestries(a)
            columns, ancestors_b, steps_b = self._ancestries(b)
            i, j = _equal_places(ancestors_a, ancestors_b)
            through = self._through(ancestors_a[i], steps_a[i] + steps_b[j])
            np.maximum.at(scores.reshape(-1), rows[i] * len(b) + columns[j], through)
        return scores

    def kinship(self, a: Entry, b: Entry) -> Kinship | None:
        """Where two words' score comes from, or None if the taxonomy does not join them."""
        (ancestors_a, steps_a), (ancestors_b, steps_b) = self._ancestry(a), self._ancestry(b)
        i, j = np.nonzero(ancestors_a[:, None] == ancestors_b)
        if not i.size:
            return None
        ancestor = int(ancestors_a[i[self._through(ancestors_a[i], steps_a[i] + steps_b[j]).argmax()]])
        senses = self._nearest_sense(a, ancestor), self._nearest_sense(b, ancestor), ancestor
        return Kinship(*(self.wordnet.names[sense] for sense in senses))

    def _through(self, ancestors: Integers, steps: Integers) -> Matrix:
        """Wu and Palmer's formula, for senses that are `steps` apart by way of `ancestors`."""
        depth = self._depths[ancestors]
        similarity: Matrix = 2 * depth / (2 * depth + steps)
        return similarity

    def _climb(self, senses: Iterable[int]) -> dict[int, tuple[int, int]]:
        """For each ancestor, the fewest steps up to it and the sense that they start from."""
        hypernyms = self.wordnet.hypernyms
        reached = {sense: (0, sense) for sense in senses}
        queue = list(reached)
        for sense in queue:
            steps, start = reached[sense]
            for parent in hypernyms[sense]:
                if parent not in reached:
                    reached[parent] = steps + 1, start
                    queue.append(parent)
        return reached

    def _nearest_sense(self, entry: Entry, ancestor: int) -> int:
        return self._climb(self.wordnet.senses(entry))[ancestor][1]

    def _ancestry_of(self, entry: Entry) -> Integers:
        reached = self._climb(self.wordnet.senses(entry))
        return np.array([list(reached), [steps for steps, _ in reached.values()]], dtype=np.int64)

    def _ancestries(self, entries: Sequence[Entry]) -> tuple[Integers, Integers, Integers]:
        """Three columns with a row for every ancestor of every entry: the entry's place, the ancestor, the steps."""
        each = [self._ancestry(entry) for entry in entries]
        ancestors, steps = np.concatenate(each, axis=1)
        return np.repeat(np.arange(len(each)), [ancestry.shape[1] for ancestry in each]), ancestors, steps


def _equal_places(a: Integers, b: Integers) -> tuple[Integers, Integers]:
    """Every (i, j) with a[i] == b[j], by a sorted join: comparing all with all is quadratic in long texts."""
    order = b.argsort()
    ordered = b[order]
    first = ordered.searchsorted(a, side="left")
    matches = ordered.searchsorted(a, side="right") - first
    i = np.repeat(np.arange(len(a)), matches)
    within = np.arange(len(i)) - (matches.cumsum() - matches)[i]
    return i, order[first[i] + within]
