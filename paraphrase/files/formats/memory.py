"""Tables that are already in Python: data frames, Hugging Face data sets, and lists of rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import narwhals as nw

from paraphrase.errors import InputError
from paraphrase.files.formats.objects import read_items
from paraphrase.files.formats.records import Sheet


def is_frame(source: object) -> bool:
    return isinstance(nw.from_native(source, pass_through=True), nw.DataFrame | nw.LazyFrame)


def read_memory(source: Any) -> Sheet:
    """A row is a mapping, a lone sentence, or a sequence: `(a, b)` or `(a, b, label)`."""
    if not isinstance(source, Iterable) and not is_frame(source):
        raise InputError("it is not a table. Give a file's path, a data frame or a list of rows.")
    rows = list(_frame_rows(source) if is_frame(source) else map(_named, source))
    return read_items(lambda: enumerate(rows, 1))


def _frame_rows(source: Any) -> Iterator[dict[str, Any]]:
    frame = nw.from_native(source).lazy().collect()
    columns = [
        [None if null else value for value, null in zip(column.to_list(), column.is_null().to_list(), strict=True)]
        for column in frame.iter_columns()
    ]
    return (dict(zip(map(str, frame.columns), row, strict=True)) for row in zip(*columns, strict=True))


def _named(row: Any) -> Any:
    if isinstance(row, Mapping):
        return {str(name): value for name, value in row.items()}
    if isinstance(row, str) or not isinstance(row, Iterable):
        return {"text": row}
    cells = list(row)
    return dict(zip(["a", "b", "label", *map(str, range(4, len(cells) + 1))], cells, strict=False))
