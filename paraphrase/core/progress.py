"""How long work reports on itself, whether to a terminal, a page or nobody."""

from typing import Protocol


class Progress(Protocol):
    """Called often during long work. It may raise to cancel that work."""

    def __call__(self, note: str, done: float = 0, total: float | None = None) -> None: ...


def silent(note: str, done: float = 0, total: float | None = None) -> None:
    """Report to nobody."""
