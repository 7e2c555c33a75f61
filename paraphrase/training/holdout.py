"""Which sentences of a project are kept from training, so that its holdout proves something.

The choice depends on the project's sentences, so it stays the same as labels arrive. Only while too few of those
sentences are labelled are others held out with them.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import Graph, likeness
from paraphrase.scorers.models import Models

HOLDOUT_SHARE = 0.2
FEWEST_HELD_OUT = 10
GIANT_SHARE = 0.05  # a group with more of the project's pairs than this is cut, not placed whole
GIANT_PAIRS = 20


def sentences(pair: Pair) -> frozenset[str]:
    return frozenset(map(likeness, pair))


def fraction_of(text: str) -> float:
    """A fixed, evenly spread number in [0, 1) for any text."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6, person=b"holdout").digest()) / 2**48


def frozen_holdout(pairs: Sequence[Pair], models: Models) -> set[str]:
    """As `held_sentences`, but what any model held out stays held, and what any has learnt never is."""
    held, learnt = _parts_so_far(models)
    return (held_sentences(pairs) | held) - learnt


def enlarged(held: set[str], pairs: Sequence[Pair], testable: Sequence[Pair], models: Models) -> set[str]:
    """Add whole groups that no model has learnt, until FEWEST_HELD_OUT of the `testable` pairs are held out."""
    outside = Counter(likeness(pair.a) for pair in testable if not sentences(pair) <= held)
    lacking = FEWEST_HELD_OUT - (len(testable) - outside.total())
    graph, (_, learnt), more = _graph(pairs), _parts_so_far(models), set[str]()
    for group in sorted(graph.groups(), key=lambda group: fraction_of(min(group))):
        gain = sum(outside[sentence] for sentence in group)
        if lacking > 0 and gain and learnt.isdisjoint(group) and not _is_giant(_size(graph, group), pairs):
            more.update(group)
            lacking -= gain
    return held | more


def held_sentences(pairs: Sequence[Pair]) -> set[str]:
    """About a fifth of the pairs have both sentences in this set, and few have only one."""
    graph = _graph(pairs)
    held: set[str] = set()
    for group in graph.groups():
        size = _size(graph, group)
        if _is_giant(size, pairs):
            held |= _corner(graph, group, size)
        elif fraction_of(min(group)) < HOLDOUT_SHARE:
            held.update(group)
    return held


def _parts_so_far(models: Models) -> tuple[set[str], set[str]]:
    """The sentences that some model has held out, and those that some model has learnt."""
    held, learnt = set[str](), set[str]()
    for name in models.intact():
        for row in models.get(name).labels():
            (held if row["part"] == "holdout" else learnt).update(sentences(Pair(row["a"], row["b"])))
    return held, learnt


def _graph(pairs: Sequence[Pair]) -> Graph[str]:
    return Graph((likeness(a), likeness(b)) for a, b in pairs)


def _size(graph: Graph[str], group: list[str]) -> float:
    """In pairs."""
    return sum(len(graph.neighbours[sentence]) for sentence in group) / 2


def _is_giant(size: float, pairs: Sequence[Pair]) -> bool:
    return size > max(GIANT_PAIRS, GIANT_SHARE * len(pairs))


def _corner(graph: Graph[str], group: list[str], size: float) -> set[str]:
    """A close-knit part of a giant group with a fifth of its pairs. The pairs that leave it are lost to both sides."""
    neighbours = graph.neighbours
    seen = {sentence for sentence in group if len(neighbours[sentence]) > size / 2}  # holding a hub loses most pairs
    corner: set[str] = set()
    inside = 0
    for start in sorted(group, key=fraction_of):
        if start in seen or neighbours[start] <= seen:
            continue
        for sentence in graph.walk(start, seen, order=fraction_of):
            corner.add(sentence)
            inside += len(neighbours[sentence] & corner)
            if inside >= HOLDOUT_SHARE * size:
                return corner
    return corner
