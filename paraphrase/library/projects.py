"""`paraphrase.import_pairs` and `paraphrase.export`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from paraphrase import api
from paraphrase.files.columns import Choice
from paraphrase.files.reader import read_pairs
from paraphrase.files.table import TableSource
from paraphrase.files.writer import format_of
from paraphrase.library.current import workspace
from paraphrase.library.tables import to_frame, warn


def import_pairs(
    pairs: TableSource,
    project: str,
    *,
    annotator: str | None = None,
    replace: bool = False,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    same: str | float | Iterable[str | float] = (),
    positive_from: float | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> api.imports.Receipt:
    """Add pairs and their labels to a project, which is made if it is new.

    The receipt has `added`, `labels`, `replaced`, `duplicates`, `conflicts` and `rejected`.

    Args:
        pairs: A list of `(a, b)`, `(a, b, label)` or dictionaries, a pandas or Polars frame, or a file's path.
        annotator: Whose labels they are. By default, whose the table says, or else `imported`.
        replace: Let a label take the place of the one that its annotator gave before.
        a, b, label: The columns, where they are not found by themselves. `label="none"` ignores the labels.
        same: The label or labels that mean the same, such as `"entailment"`. The others then mean different.
        positive_from: The lowest grade that means the same.
        sheet, header: A workbook's sheet, and whether a file's first row names its columns.
    """
    choice = Choice(a, b, label, positive_from, sheet, header).with_same(same)
    file = read_pairs(pairs, choice)
    warn(file.notes)
    return api.imports.import_file(workspace(), project, file, annotator, replace=replace)


def export(
    project: str, output: str | os.PathLike[str] | None = None, *, events: bool = False, polars: bool = False
) -> Any:
    """A project's pairs with their final labels, as a pandas frame of `a`, `b`, `label` and the imported columns.

    Args:
        output: Write a file instead, in the format that its name ends in, and return its path.
        events: Every answer, with who and when, instead of final labels.
        polars: Return a Polars frame.
    """
    table = api.exports.project_table(workspace(), project, events=events)
    if output is None:
        return to_frame(*table, polars=polars)
    api.exports.save(workspace(), table, path := Path(output), format_of(path))
    return path
