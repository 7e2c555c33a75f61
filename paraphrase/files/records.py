"""Tables whose rows are records with named, typed fields: JSON, JSON Lines, Parquet, frames and lists."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

from paraphrase.errors import InputError
from paraphrase.files.annotations import Fields, unnest
from paraphrase.files.names import distinct
from paraphrase.files.table import LIMITS, MEGABYTE, Dialect, Sheet, TableRow, check_limit

MAX_DOCUMENT_BYTES = 50 * MEGABYTE  # one JSON value cannot be streamed
OPENS_DOCUMENT = re.compile(r"^\s*\[|\[\s*\{|[\[{]$")


class _BadLine(str):
    """A line that is not JSON."""


def read_json(data: bytes, dialect: Dialect) -> Sheet:
    def by_line() -> Iterator[tuple[int, Any]]:
        return ((n, _parse_line(line)) for n, line in enumerate(dialect.lines(data), 1) if line.strip())

    head = [line.rstrip() for line in islice(filter(str.strip, dialect.lines(data)), 20)]
    rows = [line for line in head if not line[0].isspace() and isinstance(_parse_line(line), dict | list)]
    if len(head) > 1 and rows and (head[0] in rows or not OPENS_DOCUMENT.search(head[0])):
        return replace(_sheet(by_line, "jsonl"), data=data, dialect=dialect)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(f"a JSON file may hold {MAX_DOCUMENT_BYTES // MEGABYTE} MB. Save it as JSON Lines.")
    try:
        items = _items(json.loads("".join(dialect.lines(data))))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}). Mend it and try again.") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("its JSON is nested too deeply or holds a huge number. Give a list of objects.") from None
    return _sheet(lambda: enumerate(items, 1), "json")


def read_parquet(data: bytes) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = [file.metadata.row_group(n) for n in range(file.metadata.num_row_groups)]
        check_limit(file.metadata.num_rows, "rows")
        check_limit(sum(group.column(n).num_values for group in groups for n in range(group.num_columns)), "cells")
        check_limit(sum(group.total_byte_size for group in groups) / MEGABYTE, "MB unpacked")
        # A value is stored once however often it is repeated, so one row may be as large as all of its group.
        largest = max([1, *(group.total_byte_size for group in groups)])
        batch_size = max(1, min(1024, LIMITS["MB unpacked"] * MEGABYTE // 4 // largest))
        names, classes = distinct(file.schema_arrow.names), _class_names(file.schema_arrow)
        rows, size = [], 0
        for batch in file.iter_batches(batch_size, use_threads=False):
            size += sum((c.dictionary_decode() if pa.types.is_dictionary(c.type) else c).nbytes for c in batch.columns)
            check_limit(size / MEGABYTE, "MB unpacked")
            rows += [_with_class_names(row, classes) for row in batch.rename_columns(names).to_pylist()]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, OverflowError) as error:
        raise InputError("the Parquet file is damaged. Write it again.") from error
    return replace(_sheet(lambda: enumerate(rows, 1), "parquet"), data=data)


def read_memory(source: Any) -> Sheet:
    """A frame, a Hugging Face data set, or a list whose row is a mapping, a sentence, `(a, b)` or `(a, b, label)`."""
    import narwhals as nw

    titles = Counter(map(str, source.columns if nw.dependencies.is_pandas_dataframe(source) else ()))
    if repeated := [title for title, count in titles.items() if count > 1]:
        raise InputError(f'more than one of its columns is named "{repeated[0]}". Rename them.')
    frame = nw.from_native(source, pass_through=True, allow_series=True)
    if isinstance(frame, nw.Series):
        frame = frame.alias(frame.name if frame.name not in (None, "") else "text").to_frame()
    if isinstance(frame, nw.DataFrame | nw.LazyFrame):
        rows = [_record(row) for row in frame.lazy().collect().iter_rows(named=True)]
    elif hasattr(type(source), "features"):
        classes = {name: kind.names for name, kind in (source.features or {}).items() if hasattr(kind, "names")}
        rows = [_with_class_names(row, classes) for row in source.with_format(None)]
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        rows = [_record(row) for row in source]
    else:
        raise InputError("it is not a table. Give a file's path, a frame, a data set's split or a list of rows.")
    return replace(_sheet(lambda: enumerate(rows, 1), "jsonl"), height=len(rows))


def _sheet(items: Callable[[], Iterator[tuple[int, Any]]], format: str) -> Sheet:
    names: dict[str, None] = {}
    for count, (_, item) in enumerate(items(), 1):
        check_limit(count, "rows")
        for row in unnest(item) if isinstance(item, dict) else ():
            names.update(dict.fromkeys(row))
            check_limit(len(names), "columns")

    def rows() -> Iterator[TableRow]:
        for line, item in items():
            if isinstance(item, dict):
                yield from (TableRow(line, [row.get(name) for name in names]) for row in unnest(item))
            elif names or isinstance(item, _BadLine):
                yield TableRow(line, [item], "the row is not a valid JSON object")
            else:
                yield TableRow(line, item if isinstance(item, list) else [item])

    return Sheet(rows, format, names=list(names) or None, items=items)


def _parse_line(line: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(line.lstrip("\ufeff").rstrip(", \r\n"))
    return _BadLine(line.rstrip("\r\n"))


def _items(document: Any) -> list[Any]:
    """The rows of a document that holds them as a list, under one key, or column by column."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get("data"), dict) and "annotations" in document:  # one task of Label Studio's
        return [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    tables = [value for value in lists.values() if isinstance(value[0], dict | list)]
    if len(tables) > 1:
        raise InputError(f"it holds several lists of rows ({', '.join(lists)}). Save one of them as its own file.")
    if tables:
        names = [str(name) for name in lists.get("columns", [])]
        return [dict(zip(names, row, strict=False)) if names and type(row) is list else row for row in tables[0]]
    if lists and len(lists) == len(document):
        return [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]
    if document and all(isinstance(value, dict) for value in document.values()):
        if all(key.isdigit() for key in document):
            return list(document.values())
        check_limit(len(document), "columns")
        index = dict.fromkeys(key for column in document.values() for key in column)
        return [{name: column[key] for name, column in document.items() if key in column} for key in index]
    return [document]


def _record(row: Any) -> Fields:
    if isinstance(row, Mapping):
        return {str(name): _python_value(value) for name, value in row.items()}
    if isinstance(row, str) or not isinstance(row, Iterable):
        return _record({"text": row})
    names = {1: "a", 2: "b", 3: "label"}
    return _record({names.get(number, number): cell for number, cell in enumerate(row, 1)})


def _python_value(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, and each of pandas' marks for a missing value as None."""
    value = value.tolist() if hasattr(value, "tolist") else value
    is_missing = type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    return None if is_missing else value


def _class_names(schema: Any) -> dict[str, list[str]]:
    """Hugging Face stores a label as a number, and beside the table what each number stands for."""
    with suppress(TypeError, KeyError, ValueError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {name: list(features[name]["names"]) for name in schema.names if "names" in features[name]}
    return {}


def _with_class_names(row: Fields, classes: dict[str, list[str]]) -> Fields:
    return row | {name: words[row[name]] for name, words in classes.items() if row[name] in range(len(words))}
