"""Literals, quantities, dates and times, read as values and set against those of another text."""

REVISION = 2  # raise it when a change here or in `findings` changes a finding or a spelling, and so a score
