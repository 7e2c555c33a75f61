"""Exact repeats, which no model needs to see."""

from collections.abc import Iterable, Mapping

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity


def folded(text: str) -> str:
    return identity(text.casefold())


class Repeats:
    """A list's distinct texts, numbered in the order given. Case tells two apart only where a label has said so."""

    def __init__(self, by_line: Mapping[int, str], different: Iterable[Pair] = ()) -> None:
        self._cased = {folded(a) for a, b in different if folded(a) == folded(b)}
        copies: dict[str, list[int]] = {}
        for line, text in by_line.items():
            copies.setdefault(self._key(text), []).append(line)
        self._numbers = {key: n for n, key in enumerate(copies)}
        self.lines = list(copies.values())
        self.texts = [by_line[lines[0]] for lines in self.lines]

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, text: str) -> int | None:
        return self._numbers.get(self._key(text))

    def _key(self, text: str) -> str:
        return identity(text) if (key := folded(text)) in self._cased else key
