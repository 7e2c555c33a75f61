"""Literals, quantities, dates and times, read as values and set against those of another text."""

from paraphrase.text.values.matching import conflicts, in_one_spelling

REVISION = 2  # raise it when a change here or in `findings` changes a finding or a spelling, and so a score

__all__ = ["REVISION", "conflicts", "in_one_spelling"]
