"""A project as a table for the writer: its final labels, or its whole log."""

from collections.abc import Iterator
from typing import NamedTuple

from paraphrase.files import names
from paraphrase.files.formats.records import cell_text
from paraphrase.files.writer import Columns, Rows, Value
from paraphrase.store import Store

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


def final_labels(store: Store, project: str) -> Export:
    """Every pair in import order, with the columns it came with. Unlabelled, tied and unsure pairs have no label."""
    items = [(item.pair, item.label, item.extra) for item in store.labels.items(project)]
    others = list(dict.fromkeys(name for _, _, extra in items for name in extra))
    rows = ([*pair, label, *(cell_text(extra.get(name)) for name in others)] for pair, label, extra in items)
    return Export(FINAL | dict.fromkeys(names.distinct(others, taken=list(FINAL)), str), rows)


def every_event(store: Store, project: str) -> Export:
    """Each answer, skip, undo and adjudication, oldest first, with who and when."""
    store.projects.get(project)  # a wrong name fails before anything is written

    def rows() -> Iterator[list[Value]]:
        for pair, event in store.labels.events(project):
            # Empty text, not null: `datasets` takes a column's type from the first rows of a file.
            details = [
                getattr(event, name) or "" if kind is str else getattr(event, name) for name, kind in EVENT.items()
            ]
            yield [*pair, *details, event.created_at.isoformat(timespec="milliseconds") if event.created_at else ""]

    return Export({"a": str, "b": str, **EVENT, "created_at": str}, rows())
