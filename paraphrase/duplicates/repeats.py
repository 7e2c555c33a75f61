"""Exact repeats, which no model needs to see."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity
from paraphrase.text.repeats import repeat_key

Text = tuple[str, ...]  # a row's cells in the columns that are compared


def joined(text: Text) -> str:
    """As it is shown, and as a label holds it."""
    return "\n".join(cell for cell in text if cell.strip())


class Repeats:
    """A table's distinct texts, numbered in the order given. A label can tell two spellings of one text apart."""

    def __init__(self, by_line: Mapping[int, Text], different: Iterable[Pair] = ()) -> None:
        self._told_apart = {repeat_key(a) for a, b in different if repeat_key(a) == repeat_key(b)}
        copies: dict[Text, list[int]] = {}
        for line, text in by_line.items():
            copies.setdefault(tuple(map(self._key, text)), []).append(line)
        self._numbers = {key: number for number, key in enumerate(copies)}
        self.lines = list(copies.values())
        self.texts = [by_line[lines[0]] for lines in self.lines]

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, text: Text) -> int | None:
        return self._numbers.get(tuple(map(self._key, text)))

    def find_labelled(self, text: str) -> int | None:
        return self._joined_numbers.get(self._key(text))

    @cached_property
    def _joined_numbers(self) -> dict[str, int]:
        return {self._key(joined(text)): number for number, text in enumerate(self.texts)}

    def _key(self, cell: str) -> str:
        key = repeat_key(cell)
        return identity(cell) if key in self._told_apart else key
