"""JSON Lines, and JSON in the shapes that pandas and most scripts write."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any

from paraphrase.errors import InputError
from paraphrase.files.formats.nested import unnest
from paraphrase.files.formats.sheet import MAX_LINE_CHARACTERS, MEGABYTE, Sheet, TableRow, cell_text, check_limit

MAX_DOCUMENT_BYTES = 50 * MEGABYTE  # one JSON value cannot be streamed
OPENS_DOCUMENT = re.compile(r"^\s*\[|\[\s*\{|[\[{]$")


def read_json(lines: Callable[[], Iterator[str]], size: int) -> Sheet:
    def by_line() -> Iterator[tuple[int, Any]]:
        return ((n, _parse_line(line)) for n, line in enumerate(lines(), 1) if line.strip())

    head = [line.rstrip() for line in islice(filter(str.strip, lines()), 20)]
    rows = [line for line in head if not line[0].isspace() and isinstance(_parse_line(line), dict | list)]
    if len(head) > 1 and rows and (head[0] in rows or not OPENS_DOCUMENT.search(head[0])):
        return read_items(by_line)
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(f"a JSON file may hold {MAX_DOCUMENT_BYTES // MEGABYTE} MB. Save it as JSON Lines.")
    try:
        document = json.loads("".join(lines()))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}). Mend it and try again.") from None
    except (ValueError, RecursionError):
        raise InputError("its JSON is nested too deeply or holds a huge number. Give a list of objects.") from None
    items = _items(document)
    return read_items(lambda: enumerate(items, 1))


def _parse_line(line: str) -> Any:
    try:
        return json.loads(line.lstrip("\ufeff").rstrip(", \r\n")) if len(line) <= MAX_LINE_CHARACTERS else None
    except (ValueError, RecursionError):
        return None


def _items(document: Any) -> list[Any]:
    """The rows of a document that holds them as a list, under one key, or column by column."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get("data"), dict) and "annotations" in document:  # one task of Label Studio's
        return [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    tables = [value for value in lists.values() if isinstance(value[0], dict | list)]
    if len(tables) == 1:
        names = lists.get("columns", [])
        return [
            dict(zip(map(str, names), row, strict=False)) if names and type(row) is list else row for row in tables[0]
        ]
    if tables:
        raise InputError(f"it holds several lists of rows ({', '.join(lists)}). Save one of them as its own file.")
    if lists and len(lists) == len(document):
        return [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]
    if document and all(isinstance(value, dict) for value in document.values()):
        if all(key.isdigit() for key in document):
            return list(document.values())
        check_limit(len(document), "columns")
        index = dict.fromkeys(key for column in document.values() for key in column)
        return [{name: column[key] for name, column in document.items() if key in column} for key in index]
    return [document]


def read_items(items: Callable[[], Iterator[tuple[int, Any]]]) -> Sheet:
    names: dict[str, None] = {}
    for count, (_, item) in enumerate(items(), 1):
        check_limit(count, "rows")
        for row in unnest(item) if isinstance(item, dict) else ():
            names.update(dict.fromkeys(row))
            check_limit(len(names), "columns")

    def rows() -> Iterator[TableRow]:
        for line, item in items():
            if isinstance(item, dict):
                yield from (TableRow(line, [cell_text(row.get(name)) for name in names]) for row in unnest(item))
            elif isinstance(item, list | str) and not names:
                yield TableRow(line, [cell_text(value) for value in (item if isinstance(item, list) else [item])])
            else:
                yield TableRow(line, [], "the row is not a valid JSON object")

    return Sheet(rows, list(names) or None)
