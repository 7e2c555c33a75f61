"""How long work reports on itself, whether to a terminal, a page or nobody."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Called often during long work. It may raise to cancel that work."""

    def __call__(self, note: str, done: float = 0, total: float | None = None) -> None: ...


def silent(note: str, done: float = 0, total: float | None = None) -> None:
    """Report to nobody."""


def in_chunks(
    items: Sequence[Item], size: int, progress: Progress = silent, note: str = ""
) -> Iterator[Sequence[Item]]:
    """`size` items at a time, with a report before each chunk."""
    for start in range(0, len(items), size):
        progress(note, start, len(items))
        yield items[start : start + size]
