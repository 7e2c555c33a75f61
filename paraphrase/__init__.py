"""Decide whether two short English texts mean the same.

The names in `__all__` are the public API. Every module beneath them is internal and may change.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.library.current import workspace

if TYPE_CHECKING:
    from paraphrase.comparison import Comparison
    from paraphrase.scorers import Scores

__all__ = ["InputError", "ParaphraseError", "UnavailableError", "compare", "score"]


def compare(a: str, b: str) -> Comparison:
    """The verdict on two texts, with all the evidence."""
    return workspace().comparer.compare(_checked((a, b)))


def score(pairs: Iterable[Sequence[str]], scorer: str = "neural") -> Scores:
    """A NumPy array with one score in [0, 1] for each pair of texts."""
    checked = []
    for index, texts in enumerate(pairs):
        try:
            checked.append(_checked(texts))
        except InputError as error:
            raise InputError(f"pairs[{index}]: {error}") from None
    return workspace().scorers.get(scorer).score(checked)


def _checked(texts: Sequence[str]) -> Pair:
    both = [*texts] if isinstance(texts, Iterable) and not isinstance(texts, str | dict | set) else []
    if len(both) != 2 or not all(isinstance(text, str) for text in both):
        raise InputError('A pair is two strings, such as ("It rains.", "Rain is falling.").')
    return Pair(*both).checked()
