"""Words taken from a document, which remember where each of their characters stood."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

Span = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    text: str = ""
    places: tuple[int, ...] = ()  # the offset in the document of each character

    @classmethod
    def at(cls, text: str, start: int) -> "Excerpt":
        return cls(text, tuple(range(start, start + len(text))))

    @classmethod
    def standing_for(cls, text: str, span: Span) -> "Excerpt":
        """Text that the document spells in another way, as "&" stands for "&amp;"."""
        start, end = span
        return cls(text, (*[start] * (len(text) - 1), max(start, end - 1)) if text else ())

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.places[part])

    @property
    def span(self) -> Span:
        return self.places[0], self.places[-1] + 1

    def stripped(self) -> "Excerpt":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def followed_by(self, text: str) -> "Excerpt":
        return Excerpt(self.text + text, self.places + self.places[-1:] * len(text))

    def replaced(self, pattern: re.Pattern[str], replacement: str) -> "Excerpt":
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            parts += [self[done:start], Excerpt.standing_for(replacement, self[start:end].span)]
            done = end
        return concatenated([*parts, self[done:]]) if parts else self


def concatenated(excerpts: Iterable[Excerpt]) -> Excerpt:
    parts = list(excerpts)
    return Excerpt("".join(part.text for part in parts), tuple(chain.from_iterable(part.places for part in parts)))
