"""Which sentences of a project are kept from training, so that its holdout proves something.

The choice depends on the project's sentences alone, never on its labels, so it stands still as labels arrive.
"""

import hashlib
from collections.abc import Sequence

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import Graph, likeness
from paraphrase.scorers.versions import Models

HOLDOUT_SHARE = 0.2
GIANT_SHARE = 0.05  # a group with more of the project's pairs than this is cut, not placed whole
GIANT_PAIRS = 20


def sentences(pair: Pair) -> frozenset[str]:
    return frozenset(map(likeness, pair))


def lot(text: str) -> float:
    """A fixed, evenly spread number in [0, 1) for any text."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6, person=b"holdout").digest()) / 2**48


def frozen_holdout(pairs: Sequence[Pair], models: Models) -> set[str]:
    """As `held_sentences`, but what any model held out stays held, and what any has learnt never is."""
    held, learnt = held_sentences(pairs), set[str]()
    for name in models.intact():
        for row in models.get(name).labels():
            (held if row["part"] == "holdout" else learnt).update(sentences(Pair(row["a"], row["b"])))
    return held - learnt


def held_sentences(pairs: Sequence[Pair]) -> set[str]:
    """About a fifth of the pairs have both sentences in this set, and few have only one."""
    graph = Graph((likeness(a), likeness(b)) for a, b in pairs)
    held: set[str] = set()
    for group in graph.groups():
        size = sum(len(graph.neighbours[sentence]) for sentence in group) / 2
        if size > max(GIANT_PAIRS, GIANT_SHARE * len(pairs)):
            held |= _corner(graph, group, size)
        elif lot(min(group)) < HOLDOUT_SHARE:
            held.update(group)
    return held


def _corner(graph: Graph[str], group: list[str], size: float) -> set[str]:
    """A close-knit part of a giant group with a fifth of its pairs. The pairs that leave it are lost to both sides."""
    neighbours = graph.neighbours
    seen = {sentence for sentence in group if len(neighbours[sentence]) > size / 2}  # holding a hub loses most pairs
    corner: set[str] = set()
    inside = 0
    for start in sorted(group, key=lot):
        if start in seen or neighbours[start] <= seen:
            continue
        for sentence in graph.walk(start, seen, order=lot):
            corner.add(sentence)
            inside += len(neighbours[sentence] & corner)
            if inside >= HOLDOUT_SHARE * size:
                return corner
    return corner
