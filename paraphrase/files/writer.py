"""The formats that a table is written in. What they write, the reader gives back letter for letter."""

import codecs
import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from paraphrase.errors import InputError, Remedy
from paraphrase.files.delimited import escape
from paraphrase.files.names import storable
from paraphrase.files.replacing import replacing
from paraphrase.files.table import Dialect, cell_text

CellValue = str | int | float | bool | None
Columns = dict[str, type]  # each column's name with str, int, float or bool, or with object for a user's own values
Rows = Iterable[Sequence[Any]]


def write_csv(file: IO[bytes], columns: Columns, rows: Rows, dialect: Dialect, header: Sequence[str] = ()) -> None:
    def text(value: Any, kind: type) -> str:
        return cell_text(value) if kind is object or value is None else str(int(value) if kind is bool else value)

    def write(line: str) -> None:
        # The csv module quotes only the line breaks that it ends its own lines with, so the end is changed here.
        file.write((line.removesuffix("\r\n") + dialect.newline).encode(dialect.encoding, "replace"))

    writer = csv.writer(SimpleNamespace(write=write), delimiter=dialect.delimiter)
    writer.writerow(map(escape, header or columns))
    writer.writerows(map(escape, map(text, row, columns.values())) for row in rows)


def write_json(file: IO[bytes], items: Iterable[Any], *, as_lines: bool) -> None:
    # Escaped to ASCII, so that no reader takes U+2028 or U+0085 for the end of a line.
    lines = (json.dumps(_finite(item), default=cell_text).encode() for item in items)
    if as_lines:
        for line in lines:
            file.write(line + b"\n")
    else:
        file.write(b"[")
        for n, line in enumerate(lines):
            file.write((b",\n" if n else b"\n") + line)
        file.write(b"\n]\n")


def arrow_column(values: Sequence[Any], kind: type) -> Any:
    """A column of a user's values gets the type that they share, or else is text."""
    import pyarrow as pa

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    with suppress(pa.ArrowException, TypeError, ValueError, OverflowError):
        column = pa.array(values, types.get(kind))
        if "struct<>" not in str(column.type):  # Parquet has no empty object
            return column
    return pa.array([None if value is None else storable(cell_text(value)) for value in values], pa.string())


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    match value:
        case float() if not math.isfinite(value):
            return cell_text(value) or None
        case dict():
            return {key: _finite(inner) for key, inner in value.items()}
        case list() | tuple():
            return [_finite(inner) for inner in value]
    return value


def _json(file: IO[bytes], columns: Columns, rows: Rows, *, as_lines: bool) -> None:
    write_json(file, (dict(zip(columns, row, strict=True)) for row in rows), as_lines=as_lines)


def _txt(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    """One column is a text a line, with no header."""
    if len(columns) > 1:
        write_csv(file, columns, rows, Dialect())
    else:
        file.writelines(f"{' '.join(cell_text(text).splitlines())}\n".encode(errors="replace") for (text,) in rows)


def _xlsx(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    from paraphrase.files.workbook import write_workbook

    write_workbook(file, list(columns), rows)


def _parquet(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    pq.write_table(pa.table(list(map(arrow_column, values, columns.values())), list(columns)), file)


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    media_type: str
    write: Callable[[IO[bytes], Columns, Rows], None]
    is_text: bool = True
    mark: bytes = b""  # opens a file but not a pipe: Excel reads UTF-8 only behind a byte order mark

    def to_bytes(self, columns: Columns, rows: Rows) -> bytes:
        self.write(buffer := io.BytesIO(), columns, rows)
        return self.mark + buffer.getvalue()

    def to_file(self, path: Path, columns: Columns, rows: Rows) -> None:
        with replacing(path) as file:
            file.write(self.mark)
            self.write(file, columns, rows)


XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "csv": Format("csv", "CSV", "text/csv", partial(write_csv, dialect=Dialect()), mark=codecs.BOM_UTF8),
    "jsonl": Format("jsonl", "JSON Lines", "application/jsonl", partial(_json, as_lines=True)),
    "xlsx": Format("xlsx", "Excel", XLSX_TYPE, _xlsx, is_text=False),
    "parquet": Format("parquet", "Parquet", "application/vnd.apache.parquet", _parquet, is_text=False),
}
SUFFIXES = FORMATS | {
    "tsv": Format("tsv", "TSV", "text/tab-separated-values", partial(write_csv, dialect=Dialect(delimiter="\t"))),
    "txt": Format("txt", "Text", "text/plain", _txt),
    "json": Format("json", "JSON", "application/json", partial(_json, as_lines=False)),
    "ndjson": FORMATS["jsonl"],
}


def format_of(path: Path | None, name: str | None = None, *, as_json: bool = False) -> Format:
    """The format of this name, or the one that a file's name asks for, or else CSV."""
    suffix = path.suffix.lower().lstrip(".") if path else ""
    if as_json and suffix in ("csv", "tsv", "xlsx", "parquet"):
        raise InputError(
            f"JSON cannot be written to {path}.", Remedy("give a name that ends in .json or .jsonl", ("output",))
        )
    return SUFFIXES.get(name or ("jsonl" if as_json and suffix != "json" else suffix), FORMATS["csv"])
