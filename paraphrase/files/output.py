"""Giving a user's table back, with some rows removed and some columns added, and otherwise as it came."""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from paraphrase.files import names
from paraphrase.files.replacing import check_writable, remove_stale_drafts, replacing
from paraphrase.files.table import Dialect, Table, cell_text, check_limit, fitted
from paraphrase.files.writer import Columns, Format, arrow_column, write_csv, write_json


class OutputRow(NamedTuple):
    line: int
    added: Sequence[Any] = ()
    other_line: int | None = None


class _Cells(NamedTuple):
    """A table's columns, wide enough for its longest row, and each row's values by its line."""

    names: list[str]
    rows: dict[int, list[Any]]


@dataclass(frozen=True)
class Output:
    """`rows` are in the table's order. A line that is not among them is removed, and a line may be repeated."""

    table: Table
    rows: Iterable[OutputRow]
    added: Columns = field(default_factory=dict)
    other: Table | None = None  # whose row `other_line` follows, in columns named `match_...`
    lead: Mapping[str, int] | None = None  # columns that come first under these names; the rest then follow `added`

    def save(self, path: Path, format: Format, *, grow: bool = False) -> list[str]:
        """The file appears when it is whole, or with `grow` a new text file keeps the rows of an interrupted run.

        Like the other ways to write, it returns notes for the user on what could not be kept.
        """
        if not (grow and format.is_text) or path.exists():
            with replacing(path) as file:
                return self._write(file, format, is_file=True)
        check_writable(path)
        remove_stale_drafts(path)
        self.table.check_row_ends()
        rows = iter(self.rows)
        first = list(islice(rows, 1))  # so that a run that cannot begin leaves no file
        with path.open("wb", buffering=0) as file:
            return replace(self, rows=chain(first, rows))._write(file, format, is_file=True)

    def to_bytes(self, format: Format) -> tuple[bytes, list[str]]:
        notes = self._write(buffer := io.BytesIO(), format, is_file=True)
        return buffer.getvalue(), notes

    def write(self, stream: IO[bytes], format: Format) -> list[str]:
        """To standard output, where a program expects UTF-8 and commas unless rows are only filtered."""
        rows = iter(self.rows)
        first = list(islice(rows, 1))  # so that a run that cannot begin writes no header
        notes = replace(self, rows=chain(first, rows))._write(stream, format, is_file=False)
        stream.flush()
        return notes

    def flat(self, *, nested: bool = True) -> tuple[Columns, Iterator[list[Any]]]:
        """The columns and their typed values. Unless `nested`, a JSON object is opened as the reader opens it."""
        own = _cells(self.table, nested and not self.lead)
        theirs = _cells(self.other, nested) if self.other else _Cells([], {})
        lead = self.lead or {}
        rest = [n for n in range(len(own.names)) if n not in lead.values()]
        kept = _renamed([own.names[n] for n in rest], [*lead, *self.added])
        matched = names.distinct([f"match_{name}" for name in theirs.names], taken=[*lead, *kept, *self.added])
        before, after = (list(lead), kept) if lead else (kept, [])
        kind = _kind(self.table)
        columns = dict.fromkeys(before, kind) | self.added | dict.fromkeys(after, kind)
        first, last = (list(lead.values()), rest) if lead else (rest, [])

        def rows() -> Iterator[list[Any]]:
            for line, added, other_line in self.rows:
                values = own.rows[line]
                match = [None] * len(matched) if other_line is None or not matched else theirs.rows[other_line]
                yield [*(values[n] for n in first), *added, *(values[n] for n in last), *match]

        return columns | dict.fromkeys(matched, _kind(self.other or self.table)), rows()

    def _write(self, file: IO[bytes], format: Format, *, is_file: bool) -> list[str]:
        self.table.check_row_ends()
        sheet, is_json = self.table.sheet, format.name in ("json", "jsonl")
        is_filter = not (self.added or self.other or self.lead)
        dialect = _own_dialect(self.table, format)
        if dialect and is_filter and (is_file or (format.name == "csv" and dialect.delimiter != "\t")):
            self._copy_lines(file, dialect)
        elif dialect and is_file and not is_json:
            return self._write_csv(file, dialect)
        elif is_json and sheet.items and (is_filter or sheet.names) and not (self.lead or self.other):
            write_json(file, self._items(dict(sheet.items())), as_lines=format.name == "jsonl")
        elif format.name == sheet.format == "xlsx":
            return self._copy_workbook(file)
        elif format.name == "parquet":
            self._write_parquet(file)
        else:
            file.write(format.mark if is_file else b"")
            format.write(file, *self.flat(nested=is_json))
        return []

    def _copy_lines(self, file: IO[bytes], dialect: Dialect) -> None:
        """Every line that is no part of a removed row, byte for byte."""
        sheet = self.table.sheet
        removed = {row.line for row in self.table.whole_rows()} - {row.line for row in self.rows}
        starts, is_removed = {row.line for row in sheet.rows()}, False
        file.write(dialect.mark)
        for number, line in enumerate(dialect.lines(sheet.data), 1):
            if number in starts:
                is_removed = number in removed
            if not is_removed:
                file.write(line.encode(dialect.encoding))

    def _write_csv(self, file: IO[bytes], dialect: Dialect) -> list[str]:
        notes = []
        if self.other and not _fits(self.other, dialect.encoding):
            dialect = dialect._replace(encoding="utf_8", mark=codecs.BOM_UTF8)
            notes.append("The file is written in UTF-8, as its own encoding lacks some letters of the other table.")
        file.write(dialect.mark)
        write_csv(file, *self.flat(nested=False), dialect)
        return notes

    def _items(self, items: dict[int, Any]) -> Iterator[Any]:
        """Each JSON value as it came, so that a field that was absent does not turn into null."""
        keys = list(dict.fromkeys(key for item in items.values() if isinstance(item, dict) for key in item))
        renamed = dict(zip(keys, _renamed(keys, list(self.added)), strict=True))
        for line, added, _ in self.rows:
            item = items[line]
            if self.added:
                fields = item if isinstance(item, dict) else {keys[0]: item}
                item = {renamed[key]: value for key, value in fields.items()} | dict(
                    zip(self.added, added, strict=True)
                )
            yield item

    def _write_parquet(self, file: IO[bytes]) -> None:
        """A column that came from Parquet is taken from there, with its exact type."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        rows = list(self.rows)
        columns, flat = replace(self, rows=rows).flat()
        values = list(zip(*flat, strict=True)) or [()] * len(columns)
        taken, metadata = {}, None
        if self.table.format == "parquet":
            source = pq.ParquetFile(pa.BufferReader(self.table.sheet.data)).read()
            source = source.take(pa.array([row.line - 1 for row in rows], pa.int64()))
            own = _cells(self.table, not self.lead).names
            lead = {own[n]: name for name, n in (self.lead or {}).items()}
            rest = [name for name in own if name not in lead]
            renamed = lead | dict(zip(rest, _renamed(rest, [*lead.values(), *self.added]), strict=True))
            titles = names.distinct(source.column_names)
            taken = {renamed[name]: column for name, column in zip(titles, source.columns, strict=True) if name in own}
            if all(renamed[name] == name for name in rest):  # the metadata describes the columns by name
                metadata = source.schema.metadata
        if self.other and self.other.format == "parquet":
            source = pq.ParquetFile(pa.BufferReader(self.other.sheet.data)).read()
            source = source.take(pa.array([row.other_line and row.other_line - 1 for row in rows], pa.int64()))
            taken |= zip(list(columns)[-source.num_columns :], source.columns, strict=True)
        arrays = [
            taken[name] if name in taken else arrow_column(column, kind)
            for (name, kind), column in zip(columns.items(), values, strict=True)
        ]
        pq.write_table(pa.table(arrays, list(columns), metadata=metadata), file)

    def _copy_workbook(self, file: IO[bytes]) -> list[str]:
        """The user's columns stay where they are, so `lead` does not apply."""
        from paraphrase.files.workbook_copy import copy_workbook, load

        rows, width = list(self.rows), len(self.table.columns)
        columns, flat = replace(self, rows=rows, lead=None).flat(nested=False)
        copies: dict[int, list[list[Any]]] = {row.line: [] for row in self.table.whole_rows()}
        theirs = None
        if self.other and self.other.format == "xlsx":
            theirs = load(self.other.sheet.data, values_only=True)[self.other.sheet.title]
        for row, values in zip(rows, flat, strict=True):
            added, match = values[width:][: len(self.added)], values[width:][len(self.added) :]
            if theirs and row.other_line:  # the cells themselves, with their formats and links
                cells = (theirs.cell(row.other_line, column) for column in range(1, len(match) + 1))
                match = [value if cell.value is None else cell for cell, value in zip(cells, match, strict=True)]
            copies[row.line].append([*added, *match])
        return copy_workbook(file, self.table, copies, list(columns)[:width], list(columns)[width:])


def _cells(table: Table, nested: bool) -> _Cells:
    if nested and table.sheet.items and table.sheet.names:
        items = dict(table.sheet.items())
        titles = list(dict.fromkeys(key for item in items.values() if isinstance(item, dict) for key in item))
        rows = {n: list(map(item.get, titles)) if isinstance(item, dict) else [item] for n, item in items.items()}
    else:
        rows = {line: values for line, values, _ in table.whole_rows()}
        filled = (n for values in rows.values() for n in range(len(table.columns), len(values)) if values[n] != "")
        check_limit(width := max(filled, default=len(table.columns) - 1) + 1, "columns")
        titles = names.distinct([*table.columns, *(f"column {n + 1}" for n in range(len(table.columns), width))])
    filler = "" if _kind(table) is str else None
    return _Cells(titles, {line: fitted(values, len(titles), filler) for line, values in rows.items()})


def _kind(table: Table) -> type:
    return str if table.format in ("csv", "tsv", "txt") else object


def _renamed(own: Sequence[str], added: Sequence[str]) -> list[str]:
    """A table's `own` names, with a suffix on those that are among the `added`."""
    clashing = [name for name in own if name in added]
    suffixed = dict(zip(clashing, names.distinct(clashing, taken=[*added, *own]), strict=True))
    return [suffixed.get(name, name) for name in own]


def _own_dialect(table: Table, format: Format) -> Dialect | None:
    """The dialect of a text file, if `format` asks for that kind of file."""
    dialect = table.sheet.dialect
    if dialect is None or format.name == table.format:
        return dialect
    is_table = table.format != "jsonl" and len(table.columns) > 1
    return dialect if is_table and format.name == ("tsv" if dialect.delimiter == "\t" else "csv") else None


def _fits(table: Table, encoding: str) -> bool:
    with suppress(UnicodeEncodeError):
        for cells in (table.columns, *(row.cells for row in table.whole_rows())):
            "".join(map(cell_text, cells)).encode(encoding)
        return True
    return False
