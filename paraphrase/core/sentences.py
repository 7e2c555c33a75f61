"""When two texts are one sentence, and the graph of the sentences that pairs connect."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


def identity(text: str) -> str:
    """Runs of white space and Unicode's composition do not make a new sentence."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def likeness(text: str) -> str:
    """Looser than `identity`, to keep what is tested from what is learnt: case and punctuation go too."""
    return " ".join(re.findall(r"\w+", identity(text).casefold())) or text.strip()


class Graph(Generic[Node]):
    """Sentences, and the links between them in both directions."""

    def __init__(self, links: Iterable[tuple[Node, Node]] = ()) -> None:
        self.neighbours: dict[Node, set[Node]] = {}
        for a, b in links:
            self.link(a, b)

    def link(self, a: Node, b: Node) -> None:
        self.neighbours.setdefault(a, set()).add(b)
        self.neighbours.setdefault(b, set()).add(a)

    def groups(self) -> Iterator[list[Node]]:
        """The sets of sentences that links connect."""
        seen: set[Node] = set()
        for node in self.neighbours:
            if node not in seen:
                yield list(self.walk(node, seen))

    def walk(self, start: Node, seen: set[Node], order: Callable[[Node], Any] | None = None) -> Iterator[Node]:
        """Breadth first through what is not yet in `seen`, which grows. `order` sorts each node's neighbours."""
        seen.add(start)
        waiting = deque([start])
        while waiting:
            yield (node := waiting.popleft())
            unseen = self.neighbours[node] - seen
            seen.update(unseen)
            waiting.extend(sorted(unseen, key=order) if order else unseen)
