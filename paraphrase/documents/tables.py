"""Compare two rows of a table cell by cell, wherever their columns stand."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from paraphrase.documents.alignment import Group, align
from paraphrase.documents.sentences import Sentence, joined
from paraphrase.documents.similarity import Embed

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "✓", "✔", "✅", "☑", "[x]"], True),
    **dict.fromkeys(["no", "n", "false", "✗", "✘", "✕", "✖", "❌", "☐", "[ ]"], False),
}


def by_cell(group: Group, embed: Embed) -> list[Group]:
    """Two rows that differ, as the groups of their cells' sentences. Any other group is left as it is."""
    if not (len(group.a) == len(group.b) == 1 and group.a[0].cells and group.b[0].cells):
        return [group]
    (a,), (b,) = group.a, group.b
    if a.wording == b.wording and not (a.verbatims or b.verbatims):
        return [group]
    groups = []
    for in_a, in_b in _columns(a, b):
        name = next(_cell_name(row, column) for row, column in ((a, in_a), (b, in_b)) if column is not None)
        cell_a, cell_b = (() if column is None else row.cells[column] for row, column in ((a, in_a), (b, in_b)))
        if cell_a and cell_b:
            groups += [each._replace(cell=name) for each in align(cell_a, cell_b, embed)]
        elif cell_a or cell_b:
            groups.append(Group(tuple(cell_a), tuple(cell_b), name))
    return groups


def answer(cell: Sequence[Sentence]) -> bool | None:
    """Whether a cell says yes or no, in a word or a sign. None if it says anything else."""
    return _ANSWERS.get(joined(cell).text.lower().rstrip(".\ufe0f"))


def _columns(a: Sentence, b: Sentence) -> Iterator[tuple[int | None, int | None]]:
    """Columns of one name correspond. The others are taken, in order, to have been renamed."""
    in_a, in_b = ({name: column for column, name in enumerate(row.columns)} for row in (a, b))
    only_a = [column for name, column in in_a.items() if name not in in_b]
    only_b = [column for name, column in in_b.items() if name not in in_a]
    yield from ((column, in_b[name]) for name, column in in_a.items() if name in in_b)
    yield from zip_longest(only_a, only_b)


def _cell_name(row: Sentence, column: int) -> str:
    if row.header is None:
        return f"Column {column + 1}"
    column_name = joined(row.header.cells[column]).text or f"column {column + 1}"
    row_name = joined(row.cells[0]).text if column else ""
    return f"{row_name}, {column_name}" if row_name else column_name
