"""Tables that are already in Python: data frames, Hugging Face data sets, and lists of rows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import narwhals as nw

from paraphrase.errors import InputError
from paraphrase.files.formats.nested import with_class_names
from paraphrase.files.formats.objects import read_items
from paraphrase.files.formats.sheet import Sheet


def read_memory(source: Any) -> Sheet:
    """A list's row is a mapping, a lone sentence, or a sequence: `(a, b)` or `(a, b, label)`."""
    frame = nw.from_native(source, pass_through=True, allow_series=True)
    if isinstance(frame, nw.Series):
        frame = frame.alias("text").to_frame()
    if isinstance(frame, nw.DataFrame | nw.LazyFrame):
        rows = list(_frame_rows(frame.lazy().collect()))
    elif hasattr(type(source), "features"):  # a Hugging Face data set
        classes = {name: kind.names for name, kind in (source.features or {}).items() if hasattr(kind, "names")}
        rows = [with_class_names(row, classes) for row in source.with_format(None)]
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        rows = list(map(_named, source))
    else:
        raise InputError("it is not a table. Give a file's path, a frame, a data set's split or a list of rows.")
    return replace(read_items(lambda: enumerate(rows, 1)), height=len(rows))


def _frame_rows(frame: nw.DataFrame[Any]) -> Iterator[dict[str, Any]]:
    columns = [
        [None if null else value for value, null in zip(column.to_list(), column.is_null().to_list(), strict=True)]
        for column in frame.iter_columns()
    ]
    return (_named(dict(zip(frame.columns, row, strict=True))) for row in zip(*columns, strict=True))


def _named(row: Any) -> dict[str, Any]:
    if isinstance(row, Mapping):
        return {str(name): value.tolist() if hasattr(value, "tolist") else value for name, value in row.items()}
    if isinstance(row, str) or not isinstance(row, Iterable):
        return {"text": row}
    return _named({("a", "b", "label")[n] if n < 3 else n + 1: cell for n, cell in enumerate(row)})
