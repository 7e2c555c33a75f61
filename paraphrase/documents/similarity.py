"""How alike two documents' sentences are, in meaning and in spelling."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from paraphrase.documents.sentences import Sentence
from paraphrase.text.embeddings import Vectors

Embed = Callable[[Sequence[str]], Vectors]
Places = Mapping[Sentence, float]  # from 0 at the start of a document to 1 at its end

SPELLING_SHARE = 0.4  # of a similarity. The rest is meaning, which alone would confuse clauses that differ in a name.
SPELLING_DIMENSIONS = 1_024
DISTANCE_COST = 0.05  # from one end of the document to the other: it only settles near ties
IMBALANCE_COST = 0.15
CANDIDATES = 5
ROWS_AT_ONCE = 512  # of the matrix of similarities, which is never held whole


class Similarity:
    def __init__(self, sentences: Sequence[Sentence], embed: Embed) -> None:
        texts = [sentence.text for sentence in sentences]
        parts = math.sqrt(SPELLING_SHARE) * _spellings(texts), math.sqrt(1 - SPELLING_SHARE) * embed(texts)
        self._vectors = dict(zip(sentences, np.hstack(parts), strict=True))

    def of(self, a: Sentence, b: Sentence) -> float:
        return float(self._vectors[a] @ self._vectors[b])

    def of_meanings(self, a: Sentence, b: Sentence) -> float:
        in_a, in_b = (self._vectors[each][SPELLING_DIMENSIONS:] for each in (a, b))
        return float(in_a @ in_b) / (1 - SPELLING_SHARE)

    def of_sides(self, a: Sequence[Sentence], b: Sequence[Sentence]) -> float:
        """A rewording is about as long as its source, which shows where a short sentence was merged into a long one."""
        in_a, in_b = (sum(self._vectors[each] * math.sqrt(len(each.text)) for each in side) for side in (a, b))
        cosine = np.dot(in_a, in_b) / (np.linalg.norm(in_a) * np.linalg.norm(in_b))
        return float(cosine) - IMBALANCE_COST * abs(math.log(length(a) / length(b)))

    def likely_pairs(self, a: Places, b: Places) -> list[tuple[Sentence, Sentence]]:
        """Each sentence with its few likeliest counterparts. The likeliest pairs come first."""
        likeness = {(j, i): value for (i, j), value in self._nearest(b, a).items()} | self._nearest(a, b)
        in_a, in_b = list(a), list(b)
        return [(in_a[i], in_b[j]) for i, j in sorted(likeness, key=lambda pair: (-likeness[pair], pair))]

    def _nearest(self, own: Places, others: Places) -> dict[tuple[int, int], float]:
        vectors, other_vectors = (np.array([self._vectors[each] for each in side]) for side in (own, others))
        places, other_places = (np.array(list(side.values())) for side in (own, others))
        found: dict[tuple[int, int], float] = {}
        count = min(CANDIDATES, len(others))
        for start in range(0, len(own), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            likeness = vectors[rows] @ other_vectors.T - DISTANCE_COST * np.abs(places[rows, None] - other_places)
            for i, best in enumerate(np.argpartition(-likeness, count - 1, axis=1)[:, :count]):
                found |= {(start + i, int(j)): float(likeness[i, j]) for j in best}
        return found


def length(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text) + 1 for sentence in sentences)


def _spellings(texts: Sequence[str]) -> Vectors:
    """The TF-IDF of each word's runs of four letters, hashed, and of unit length."""
    counts = np.zeros((len(texts), SPELLING_DIMENSIONS), dtype=np.float32)
    for row, text in zip(counts, texts, strict=True):
        padded = [f" {word} " for word in text.lower().split()]
        runs = (word[start : start + 4] for word in padded for start in range(max(len(word) - 3, 1)))
        np.add.at(row, [zlib.crc32(run.encode()) % SPELLING_DIMENSIONS for run in runs], 1)
    rarity = 1 + np.log((1 + len(texts)) / (1 + np.count_nonzero(counts, axis=0)), dtype=np.float32)
    spellings: Vectors = np.sqrt(counts) * rarity
    spellings /= np.linalg.norm(spellings, axis=1, keepdims=True)
    return spellings
