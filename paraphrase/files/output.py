"""Giving a user's table back, with some rows removed and some columns added, and otherwise as it came."""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, Self

from paraphrase.files import names
from paraphrase.files.replacing import check_writable, remove_stale_drafts, replacing
from paraphrase.files.table import Dialect, Table, cell_text, check_limit
from paraphrase.files.writer import Columns, Format, arrow_column, write_csv, write_json


class OutputRow(NamedTuple):
    line: int
    added: Sequence[Any] = ()
    other_line: int | None = None


class _Column(NamedTuple):
    """A column of the result. Its values are the `place`th of the own row, the added values or the other row."""

    name: str
    kind: type
    source: Literal["own", "added", "other"]
    place: int
    title: str  # the name that it came with

    def value(self, values: Sequence[Any]) -> Any:
        if self.place < len(values):
            return values[self.place]
        return "" if values and self.kind is str else None  # in a short row, or in no row at all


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
                return self._begun()._write(file, format, is_file=True)
        check_writable(path)
        remove_stale_drafts(path)
        output = self._begun()
        with path.open("wb", buffering=0) as file:
            return output._write(file, format, is_file=True)

    def to_bytes(self, format: Format) -> tuple[bytes, list[str]]:
        notes = self._begun()._write(buffer := io.BytesIO(), format, is_file=True)
        return buffer.getvalue(), notes

    def write(self, stream: IO[bytes], format: Format) -> list[str]:
        """To standard output, where a program expects UTF-8 and commas unless rows are only filtered."""
        notes = self._begun()._write(stream, format, is_file=False)
        stream.flush()
        return notes

    def flat(self, *, nested: bool = True) -> tuple[Columns, Iterator[list[Any]]]:
        """The columns and their typed values. Unless `nested`, a JSON object is opened as the reader opens it."""
        layout = self._layout(nested)

        def rows() -> Iterator[list[Any]]:
            own, line, values = _values(self.table, nested and not self.lead), 0, list[Any]()
            theirs = dict(_values(self.other, nested)) if self.other else {}
            for row in self.rows:
                while line < row.line:
                    line, values = next(own)
                if line != row.line:
                    raise ValueError(f"Line {row.line} is no row of the table, or is out of order.")
                parts = {"own": values, "added": row.added, "other": theirs.get(row.other_line or 0, [])}
                yield [column.value(parts[column.source]) for column in layout]

        return {column.name: column.kind for column in layout}, rows()

    def _layout(self, nested: bool) -> list[_Column]:
        titles, kind, lead = _titles(self.table, nested and not self.lead), _kind(self.table), self.lead or {}
        first = [_Column(name, kind, "own", n, titles[n]) for name, n in lead.items()]
        added = [_Column(name, kind, "added", n, name) for n, (name, kind) in enumerate(self.added.items())]
        rest = {n: title for n, title in enumerate(titles) if n not in lead.values()}
        clashing = [title for title in rest.values() if title in lead or title in self.added]
        renamed = dict(zip(clashing, names.distinct(clashing, taken=[*lead, *self.added, *titles]), strict=True))
        own = [_Column(renamed.get(title, title), kind, "own", n, title) for n, title in rest.items()]
        layout = [*first, *added, *own] if lead else [*own, *added]
        if self.other:
            theirs = _titles(self.other, nested)
            matched = names.distinct([f"match_{title}" for title in theirs], taken=[column.name for column in layout])
            layout += [_Column(name, _kind(self.other), "other", n, theirs[n]) for n, name in enumerate(matched)]
        return layout

    def _begun(self) -> Self:
        """With its first row in hand, so that a run that cannot begin writes nothing."""
        self.table.check_row_ends()
        rows = iter(self.rows)
        return replace(self, rows=chain(list(islice(rows, 1)), rows))

    def _write(self, file: IO[bytes], format: Format, *, is_file: bool) -> list[str]:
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
        write_csv(file, *self.flat(nested=False), dialect, list(map(self._heading, self._layout(False))))
        return notes

    def _heading(self, column: _Column) -> str:
        """A heading that is blank or repeated has a made-up name here, but goes back as it was typed."""
        typed = self.table.header.cells if self.table.header else []
        is_unchanged = column.source == "own" and column.name == column.title
        if is_unchanged and len(typed) == len(self.table.columns) and column.place < len(typed):
            return column.name if typed[column.place] in self.added else str(typed[column.place])
        return column.name

    def _items(self, items: dict[int, Any]) -> Iterator[Any]:
        """Each JSON value as it came, so that a field that was absent does not turn into null."""
        renamed = {column.title: column.name for column in self._layout(True) if column.source == "own"}
        for line, added, _ in self.rows:
            item = items[line]
            if self.added:
                fields = item if isinstance(item, dict) else {next(iter(renamed)): item}
                item = {renamed[key]: value for key, value in fields.items()}
                item.update(zip(self.added, added, strict=True))
            yield item

    def _write_parquet(self, file: IO[bytes]) -> None:
        """A column that came from Parquet is taken from there, with its exact type."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        def taken(table: Table | None, lines: list[int | None]) -> Any:
            if table is None or table.format != "parquet":
                return pa.table({})
            source = pq.ParquetFile(pa.BufferReader(table.sheet.data)).read()
            return source.take(pa.array([line and line - 1 for line in lines], pa.int64()))

        rows, layout = list(self.rows), self._layout(True)
        values = list(zip(*replace(self, rows=rows).flat()[1], strict=True)) or [()] * len(layout)
        own = taken(self.table, [row.line for row in rows])
        sources = {"own": own, "added": pa.table({}), "other": taken(self.other, [row.other_line for row in rows])}
        arrays = []
        for column, cells in zip(layout, values, strict=True):
            source = sources[column.source]
            is_there = source.column_names.count(column.title) == 1
            arrays.append(source[column.title] if is_there else arrow_column(cells, column.kind))
        is_renamed = any(c.source != "own" and c.name in own.column_names for c in layout)
        metadata = None if is_renamed else own.schema.metadata  # which describes the columns by name
        pq.write_table(pa.table(arrays, [column.name for column in layout], metadata=metadata), file)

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


def _titles(table: Table, nested: bool) -> list[str]:
    """A table's columns, and more where a row is longer than the header."""
    if nested and table.sheet.items and table.sheet.names:
        return list(dict.fromkeys(key for _, item in table.sheet.items() if isinstance(item, dict) for key in item))
    known = len(table.columns)
    filled = (n + 1 for _, cells, _ in table.whole_rows() for n in range(known, len(cells)) if cells[n] != "")
    check_limit(width := max(filled, default=known), "columns")
    return names.distinct([*table.columns, *(f"column {n + 1}" for n in range(known, width))])


def _values(table: Table, nested: bool) -> Iterator[tuple[int, list[Any]]]:
    """Each row's line, and its values under the `_titles`."""
    if nested and table.sheet.items and table.sheet.names:
        keys = _titles(table, nested)
        return ((n, list(map(item.get, keys)) if isinstance(item, dict) else [item]) for n, item in table.sheet.items())
    return ((line, cells) for line, cells, _ in table.whole_rows())


def _kind(table: Table) -> type:
    return str if table.format in ("csv", "tsv", "txt") else object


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
