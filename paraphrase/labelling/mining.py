"""From a list of sentences to candidate pairs: embeddings propose neighbours, and a scorer judges the closest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from paraphrase.core.decision import is_same
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.core.sentences import identity
from paraphrase.errors import InputError
from paraphrase.scorers import Scorer
from paraphrase.text.embeddings import Embedder, Vectors

MAX_SENTENCES = 250_000
NEIGHBOURS = 5
LEAST_COSINE = 0.4
BLOCK_CELLS = 2**24  # 64 MB of cosines at a time
CHUNK_PAIRS = 64


class Candidate(NamedTuple):
    pair: Pair
    score: float
    cosine: float


@dataclass(frozen=True)
class Mined:
    candidates: list[Candidate]  # the judged ones, highest score first
    groups: list[list[int]]  # the lines of sentences that mean the same, largest group first
    signature: str
    threshold: float
    sentences: int
    repeats: int
    unjudged: int

    def for_queue(self, limit: int | None = None) -> list[Pair]:
        """Likely paraphrases by turns with hard negatives: the pairs that look closest yet are judged different."""
        same = [found for found in self.candidates if is_same(found.score, self.threshold)]
        hard = sorted(self.candidates[len(same) :], key=lambda found: -found.cosine)
        return [found.pair for found in chain.from_iterable(zip_longest(same, hard)) if found][:limit]

    def summary(self) -> str:
        same = sum(is_same(found.score, self.threshold) for found in self.candidates)
        repeats = f" and {counted(self.repeats, 'exact repeat')}" if self.repeats else ""
        left = f" Left unjudged: {counted(self.unjudged, 'less similar candidate')}." if self.unjudged else ""
        return (
            f"{counted(self.sentences, 'distinct sentence')}{repeats}. "
            f"{counted(len(self.candidates), 'candidate pair')} judged, {same:,} with the same meaning.{left}"
        )


def mine(
    lines: Mapping[int, str],
    embedder: Embedder,
    scorer: Scorer,
    *,
    judged: int,
    grouping: bool = False,
    progress: Progress = silent,
) -> Mined:
    """Judge at most `judged` pairs, closest first. With `grouping`, none is spent on a pair already in one group."""
    copies: dict[str, list[int]] = {}
    for line, text in lines.items():
        copies.setdefault(identity(text), []).append(line)
    places = list(copies.values())
    texts = [lines[first] for first, *_ in places]
    if len(lines) < 2 or len(texts) > MAX_SENTENCES:
        raise InputError(f"The list has {counted(len(texts), 'sentence')}. Give from 2 to {MAX_SENTENCES:,} at a time.")
    links, cosines = neighbours(embedder.sentences(texts, progress), progress)
    linked = DisjointSet(range(len(texts)))
    remaining = (n for n in range(len(links)) if not (grouping and linked.connected(*links[n].tolist())))
    candidates: list[Candidate] = []
    while chunk := list(islice(remaining, min(CHUNK_PAIRS, judged - len(candidates)))):
        progress("Judging the closest pairs", len(candidates), min(judged, len(links)))
        pairs = [Pair(texts[a], texts[b]) for a, b in links[chunk]]
        for n, pair, score in zip(chunk, pairs, scorer.score(pairs).tolist(), strict=True):
            candidates.append(Candidate(pair, score, float(cosines[n])))
            if is_same(score, scorer.threshold):
                linked.merge(*links[n].tolist())
    groups = (sorted(line for n in subset for line in places[n]) for subset in linked.subsets())
    return Mined(
        candidates=sorted(candidates, key=lambda found: -found.score),
        groups=sorted((group for group in groups if len(group) > 1), key=lambda group: (-len(group), group[0])),
        signature=scorer.signature,
        threshold=scorer.threshold,
        sentences=len(texts),
        repeats=len(lines) - len(texts),
        unjudged=sum(1 for _ in remaining),
    )


def neighbours(vectors: Vectors, progress: Progress = silent) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Each row with its nearest earlier rows, as (earlier, later) and their cosine, closest first."""
    found = list(_nearest_earlier(vectors, progress))
    links, cosines = np.concatenate([links for links, _ in found]), np.concatenate([cosines for _, cosines in found])
    order = np.argsort(-cosines, kind="stable")
    return links[order], cosines[order]


def _nearest_earlier(vectors: Vectors, progress: Progress) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    # Looking back only halves the work and finds no pair twice.
    step = max(BLOCK_CELLS // len(vectors), 1)
    for start in range(0, len(vectors), step):
        progress("Finding neighbours", start**2, len(vectors) ** 2)
        block = vectors[start : start + step] @ vectors[: start + step].T
        rows = np.arange(len(block))
        block[:, start:][rows[:, None] <= rows] = -1
        for _ in range(NEIGHBOURS):
            nearest = block.argmax(axis=1)
            cosines = block[rows, nearest]
            block[rows, nearest] = -1
            close = cosines >= LEAST_COSINE
            yield np.column_stack([nearest, start + rows])[close], cosines[close]
