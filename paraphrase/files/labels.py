"""What the cells of a label column mean. That depends on the whole column: -1 is "different" only where 0 is not."""

import re
from collections import Counter
from typing import NamedTuple

from paraphrase.errors import InputError
from paraphrase.files import names

PIT_JUDGEMENT = re.compile(r"\([0-5], ?[0-5]\)|[0-5]")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
STRAY_SHARE = 0.1  # up to this share of other numbers among 0 and 1 are slips, not grades


class GradesError(InputError):
    """The labels are grades, and no cut-off was given."""


class Meaning(NamedTuple):
    label: int | None = None
    grade: float | None = None
    fault: str | None = None


def number(cell: str) -> float | None:
    """A cell's value, with a decimal point or a decimal comma."""
    text = cell.strip().replace("−", "-")
    return float(text.replace(",", ".")) if len(text) < 30 and NUMBER.fullmatch(text) else None


def word_label(cell: str) -> int | None:
    word = names.plain(cell)
    return 1 if word in names.SAME else 0 if word in names.DIFFERENT else None


def is_binary(cell: str) -> bool:
    return number(cell) in (1, 0, -1) or word_label(cell) is not None


def is_undecided(cell: str) -> bool:
    return not cell.strip().strip("-–—?") or names.plain(cell) in names.UNDECIDED


def pit_meanings(cells: Counter[str], positive_from: float | None) -> dict[str, Meaning]:
    """PIT's votes or grades out of five, cut as its authors do unless a cut-off is given."""
    found = {cell: _unknown(cell) for cell in cells}
    for cell in filter(PIT_JUDGEMENT.fullmatch, cells):
        label, grade = pit_judgement(cell)
        found[cell] = Meaning(label if positive_from is None else int(round(5 * grade) >= positive_from), grade)
    return found


def meanings(column: str, cells: Counter[str], positive_from: float | None) -> tuple[dict[str, Meaning], list[str]]:
    """The meaning of each distinct cell, and notes on what was assumed."""
    numbers = {cell: value for cell in cells if (value := number(cell)) is not None}
    given = sum(count for cell, count in cells.items() if not is_undecided(cell))
    grades = sum(cells[cell] for cell, value in numbers.items() if value not in (1, 0, -1))
    if positive_from is None and grades > STRAY_SHARE * given:
        raise GradesError(
            f'the column "{column}" holds grades from {min(numbers.values()):g} to {max(numbers.values()):g}, not '
            "yes or no. Give the lowest grade that means the same with --positive-from, or ignore it with --label none."
        )
    values, notes = set(numbers.values()), []
    scale: dict[float, int | None] = {1: 1, 0: 0, -1: 0 if 1 in values and 0 not in values else None}
    if positive_from is None and -1 in values and scale[-1] is None:
        notes.append(f'-1 in "{column}" was read as "no label", as in GLUE. If it means different, give a cut-off.')

    def meaning(cell: str) -> Meaning:
        if cell not in numbers:
            label = word_label(cell)
            return Meaning(label) if label is not None or is_undecided(cell) else _unknown(cell)
        if positive_from is not None:
            return Meaning(int(numbers[cell] >= positive_from))
        return Meaning(scale[numbers[cell]]) if numbers[cell] in scale else _unknown(cell)

    found = {cell: meaning(cell) for cell in cells}
    unknown = [cell for cell, _ in cells.most_common() if found[cell].fault]
    if 2 * sum(cells[cell] for cell in unknown) > given:
        raise InputError(
            f'the column "{column}" holds {", ".join(map(_quoted, unknown[:3]))}, which are not yes or no. '
            "Write 1 and 0, choose another column with --label, or ignore it with --label none."
        )
    return found, notes


def _unknown(cell: str) -> Meaning:
    return Meaning(fault=f"the label {_quoted(cell)} is neither yes nor no")


def _quoted(cell: str) -> str:
    return repr(cell.strip()[:30])


def pit_judgement(cell: str) -> tuple[int | None, float]:
    """The label and grade in PIT's "(yes, no)" crowd votes or its expert's 0-5. Debatable pairs have no label."""
    votes = re.fullmatch(r"\((\d), ?\d\)", cell)
    value, debatable = (int(votes[1]), 2) if votes else (int(cell), 3)
    return None if value == debatable else int(value > debatable), value / 5
