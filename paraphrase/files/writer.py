"""The one writer of users' files. What it writes, the reader gives back letter for letter."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

from paraphrase.errors import InputError
from paraphrase.files.formats.delimited import escape
from paraphrase.files.replacing import replacing

CellValue = str | int | float | bool | None
Columns = dict[str, type]  # each column's name, with str, int, float or bool
Rows = Iterable[Sequence[CellValue]]

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
PARQUET_GROUP_ROWS = 20_000


def _csv(file: IO[bytes], columns: Columns, rows: Rows, delimiter: str = ",") -> None:
    def cell(value: CellValue) -> CellValue:
        return escape(value) if isinstance(value, str) else int(value) if isinstance(value, bool) else value

    lines = csv.writer(codecs.getwriter("utf-8")(file, "replace"), delimiter=delimiter)
    lines.writerows(map(cell, row) for row in chain([list(columns)], rows))


def _objects(columns: Columns, rows: Rows) -> Iterator[bytes]:
    # Escaped to ASCII, so that no reader takes U+2028 or U+0085 for the end of a line.
    return (json.dumps(dict(zip(columns, row, strict=True)), allow_nan=False).encode() for row in rows)


def _jsonl(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    for line in _objects(columns, rows):
        file.write(line + b"\n")


def _json(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    file.write(b"[")
    for n, line in enumerate(_objects(columns, rows)):
        file.write((b",\n" if n else b"\n") + line)
    file.write(b"\n]\n")


def _xlsx(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("pairs")
        sheet.freeze_panes(1, 0)
        for x, name in enumerate(columns):
            sheet.set_column(x, x, 60 if name in ("a", "b") else 14)
        for y, row in enumerate(chain([list(columns)], rows)):
            for x, value in enumerate(row):
                if y >= SHEET_ROWS or (isinstance(value, str) and len(value) > CELL_CHARACTERS):
                    raise InputError(f"Row {y + 1:,} does not fit in a workbook. Choose CSV, JSON Lines or Parquet.")
                if not isinstance(value, str):
                    sheet.write(y, x, value)
                elif value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would take it for its own markup
                    sheet.write_rich_string(y, x, value[:1], value[1:2], value[2:])
                elif value:
                    sheet.write_string(y, x, value)


def _parquet(file: IO[bytes], columns: Columns, rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema, remaining = pa.schema({name: types[kind] for name, kind in columns.items()}), iter(rows)
    with pq.ParquetWriter(file, schema) as parquet:
        while group := list(islice(remaining, PARQUET_GROUP_ROWS)):
            parquet.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    media_type: str
    write: Callable[[IO[bytes], Columns, Rows], None]
    is_text: bool = False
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
    "csv": Format("csv", "CSV", "text/csv", _csv, is_text=True, mark=codecs.BOM_UTF8),
    "jsonl": Format("jsonl", "JSON Lines", "application/jsonl", _jsonl, is_text=True),
    "xlsx": Format("xlsx", "Excel", XLSX_TYPE, _xlsx),
    "parquet": Format("parquet", "Parquet", "application/vnd.apache.parquet", _parquet),
}
SUFFIXES = FORMATS | {
    "tsv": Format("tsv", "TSV", "text/tab-separated-values", partial(_csv, delimiter="\t"), is_text=True),
    "json": Format("json", "JSON", "application/json", _json, is_text=True),
    "ndjson": FORMATS["jsonl"],
}


def format_of(path: Path | None, name: str | None = None, *, as_json: bool = False) -> Format:
    """The format of this name, or the one that a file's name asks for, or else CSV."""
    suffix = path.suffix.lower().lstrip(".") if path else ""
    return SUFFIXES.get(name or ("jsonl" if as_json and suffix != "json" else suffix), FORMATS["csv"])
