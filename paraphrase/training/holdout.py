"""Which sentences of a project are kept from training, so that its holdout proves something.

The choice depends on the project's sentences alone, never on its labels, so it stands still as labels arrive.
"""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from paraphrase.core.pair import Pair

HOLDOUT_SHARE = 0.2
GIANT_SHARE = 0.05  # a group with more of the project's pairs than this is cut, not placed whole
GIANT_PAIRS = 20

Graph = dict[str, set[str]]


def sentence_key(text: str) -> str:
    """Case, spacing and punctuation do not make a new sentence."""
    return " ".join(re.findall(r"\w+", text.casefold())) or text.strip()


def sentences(pair: Pair) -> set[str]:
    return {sentence_key(text) for text in pair}


def lot(text: str) -> float:
    """A fixed, evenly spread number in [0, 1) for any text."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6, person=b"holdout").digest()) / 2**48


def held_sentences(pairs: Sequence[Pair]) -> set[str]:
    """About a fifth of the pairs have both sentences in this set, and few have only one."""
    graph: Graph = defaultdict(set)
    for pair in pairs:
        a, b = map(sentence_key, pair)
        graph[a].add(b)
        graph[b].add(a)

    held: set[str] = set()
    for group in _groups(graph):
        size = sum(len(graph[sentence]) for sentence in group) / 2
        if size > max(GIANT_PAIRS, GIANT_SHARE * len(pairs)):
            held |= _corner(graph, group, size)
        elif lot(min(group)) < HOLDOUT_SHARE:
            held.update(group)
    return held


def _groups(graph: Graph) -> Iterator[list[str]]:
    """The sets of sentences that pairs connect."""
    seen: set[str] = set()
    for sentence in graph:
        if sentence not in seen:
            yield list(_walk(graph, sentence, seen))


def _corner(graph: Graph, group: list[str], size: float) -> set[str]:
    """A close-knit part of a giant group with a fifth of its pairs. The pairs that leave it are lost to both sides."""
    seen = {sentence for sentence in group if len(graph[sentence]) > size / 2}  # holding a hub would lose most pairs
    corner: set[str] = set()
    inside = 0
    for start in sorted(group, key=lot):
        if start in seen or graph[start] <= seen:
            continue
        for sentence in _walk(graph, start, seen):
            corner.add(sentence)
            inside += len(graph[sentence] & corner)
            if inside >= HOLDOUT_SHARE * size:
                return corner
    return corner


def _walk(graph: Graph, start: str, seen: set[str]) -> Iterator[str]:
    """Breadth first through what is not yet seen, in an order that the order of the pairs does not affect."""
    seen.add(start)
    queue = deque([start])
    while queue:
        yield (sentence := queue.popleft())
        neighbours = sorted(graph[sentence] - seen, key=lot)
        seen.update(neighbours)
        queue.extend(neighbours)
