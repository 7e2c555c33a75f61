"""A project as a table: its final labels, or its whole log."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from paraphrase.api.frames import to_frame
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.files import names
from paraphrase.files.table import cell_text
from paraphrase.files.writer import CellValue, Columns, Format, Rows, format_of
from paraphrase.store.records import Project

FINAL: Columns = {"a": str, "b": str, "label": int}
EVENT: Columns = {
    "annotator": str,
    "answer": str,
    "adjudication": bool,
    "note": str,
    "reason": str,
    "seconds": float,
    "model": str,
    "probability": float,
    "held_out": bool,
    "chosen_by_model": bool,
}


class Export(NamedTuple):
    columns: Columns
    rows: Rows


def export(project: str, output: str | Path | None = None, *, events: bool = False, polars: bool = False) -> Any:
    """A project's pairs with their final labels, as a pandas frame of `a`, `b`, `label` and the imported columns.

    Args:
        output: Write to this file, in the format that its name ends in. In Python, its path is then returned.
        events: Give every answer, with who and when, instead of final labels.
        polars: Return a Polars frame.
    """
    workspace = current_workspace()
    table = project_table(workspace, project, events=events)
    if output is None:
        return to_frame(*table, polars=polars)
    save(workspace, table, Path(output), format_of(Path(output)))
    return Path(output)


def project_table(workspace: Workspace, project: str | Project, *, events: bool = False) -> Export:
    """Every pair in import order, with its label and the columns it came with; or every event, oldest first."""
    seen = workspace.store.projects.get(project)  # a wrong name fails before anything is written
    if events:
        return Export({"a": str, "b": str, **EVENT, "created_at": str}, _events(workspace, seen))
    items = [(item.pair, item.label, item.extra) for item in workspace.store.labels.items(seen)]
    others = list(dict.fromkeys(name for _, _, extra in items for name in extra))
    rows = ([*pair, label, *(cell_text(extra.get(name)) for name in others)] for pair, label, extra in items)
    return Export(FINAL | dict.fromkeys(names.distinct(others, taken=list(FINAL)), str), rows)


def save(workspace: Workspace, table: Export, path: Path, format: Format) -> None:
    """The file appears whole or not at all, and never over the workbench's own."""
    workspace.check_output(path)
    format.to_file(path, *table)


def _events(workspace: Workspace, project: Project) -> Iterator[list[CellValue]]:
    for pair, event in workspace.store.labels.events(project):
        # Empty text, not null: `datasets` takes a column's type from the first rows of a file.
        details = [getattr(event, name) or "" if kind is str else getattr(event, name) for name, kind in EVENT.items()]
        yield [*pair, *details, event.created_at.isoformat(timespec="milliseconds") if event.created_at else ""]
