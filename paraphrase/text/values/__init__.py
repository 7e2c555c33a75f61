"""Quantities, dates, times and codes, read as values and set against those of another text."""

from paraphrase.text.values.matching import Match, conflicts, in_one_spelling, matches, swaps
from paraphrase.text.values.value import Agreement, Value

REVISION = 1  # raise it when a change here changes a conflict or a spelling, and so a score

__all__ = ["REVISION", "Agreement", "Match", "Value", "conflicts", "in_one_spelling", "matches", "swaps"]
