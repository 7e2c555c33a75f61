"""A user's file as named columns, whatever its format and whatever stands above its header."""

import codecs
import datetime
import io
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median, multimode
from typing import Any, NamedTuple

from paraphrase.errors import InputError
from paraphrase.files import names

MEGABYTE = 2**20
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
LIMITS = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": 10_000_000, "MB unpacked": 400}
SAMPLE_ROWS = 500
TITLE_ROWS = 20
PIT_COLUMNS = ["topic_id", "topic", "sentence1", "sentence2", "judgement", "tags1", "tags2"]
COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")  # gz, bz2, xz, zst, 7z
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MARKS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
SHORT_NAME = re.compile(r" ?[^\W\d]\w*( [^\W\d]\w*)? ?")
STRAY_QUOTE = "a quotation mark is not closed where its cell ends"


class Upload(NamedTuple):
    """A file that is already in memory."""

    name: str
    data: bytes


TableSource = str | os.PathLike[str] | Upload | Iterable[Any]  # the last is a frame, or a list of rows


class Dialect(NamedTuple):
    """How a text file is written."""

    encoding: str = "utf_8"
    mark: bytes = b""  # the byte order mark
    delimiter: str = ","
    newline: str = "\r\n"

    def lines(self, data: bytes) -> Iterator[str]:
        """Each line with its end, decoded as it is asked for so that only the bytes are held."""
        (stream := io.BytesIO(data)).seek(len(self.mark))
        return io.TextIOWrapper(stream, self.encoding, newline="")


class TableRow(NamedTuple):
    line: int
    cells: list[Any]
    fault: str | None = None


@dataclass(frozen=True)
class Sheet:
    """Rows of typed cells that can be walked any number of times, with what is needed to write them back."""

    rows: Callable[[], Iterator[TableRow]]
    format: str
    data: bytes = b""
    title: str = ""  # in a workbook
    dialect: Dialect | None = None  # of a text file whose rows are its lines
    names: list[str] | None = None  # where the format itself names the columns
    items: Callable[[], Iterator[tuple[int, Any]]] | None = None  # the rows of JSON, Parquet or a frame, still nested
    height: int | None = None  # of a frame or a list


class NotText(str):
    """A list or an object as JSON, or a formula that has no value: it is kept, but is no sentence."""


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    columns: list[str]
    header: TableRow | None
    sample: list[list[str]]  # the first rows, each as wide as the header
    notes: tuple[str, ...]  # what was assumed, for the user to see

    @property
    def format(self) -> str:
        return self.sheet.format

    @property
    def is_pit(self) -> bool:
        return self.columns[:5] == PIT_COLUMNS[:5]

    def whole_rows(self, *, once: bool = True) -> Iterator[TableRow]:
        """The rows under the header, with all their cells, typed. Blank lines and repeats of the header are no rows.

        A nested task gives a row for each person's answer, all with its line, unless it is wanted `once`.
        """
        start, header = (self.header.line, _filled(self.header)) if self.header else (0, {})
        for row in self.sheet.rows():
            if row.line > start and (self.sheet.names or row.fault or _filled(row) not in ({}, header)):
                start = row.line if once else start
                yield row

    def rows(self, *, once: bool = False) -> Iterator[TableRow]:
        """The same rows as text, each as wide as the header."""
        width = len(self.columns)
        for line, values, fault in self.whole_rows(once=once):
            cells = [cell_text(value) for value in values]
            if not fault and any(map(str.strip, cells[width:])):
                fault = f"the row has {len(cells)} cells where {width} are expected; a separator may need quotes"
            if not fault and not any(cells):
                fault = "the row is empty"
            yield TableRow(line, fitted(cells, width, ""), fault)

    def values(self, column: int) -> list[str]:
        """What a column holds in the first rows, blanks aside."""
        return [cells[column] for cells in self.sample if cells[column].strip()]

    def check_row_ends(self) -> None:
        """Refuse an open quote above a line that is too short for a row, and so may be the rest of its cell."""
        opened = None
        for line, cells, fault in self.whole_rows() if self.sheet.dialect and not self.sheet.names else ():
            if opened and len(cells) < len(self.columns):
                raise InputError(f"line {opened}: {STRAY_QUOTE}, so the end of its row is not known. Mend it.")
            opened = line if fault == STRAY_QUOTE else None


def fitted(cells: list[Any], width: int, filler: Any) -> list[Any]:
    return cells if len(cells) == width else (cells + [filler] * width)[:width]


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet would show it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case bytes():
            return value.decode(errors="surrogateescape")
        case list() | dict():
            return NotText(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def find_encoding(data: bytes) -> Dialect:
    import charset_normalizer

    # With no sample to weigh, the first encoding that decodes all of it wins: valid UTF-8 is never an accident.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    mark = next(filter(data.startswith, MARKS), b"") if match.bom else b""
    return Dialect(MARKS.get(mark, match.encoding), mark)


def check_limit(amount: float, what: str) -> None:
    if amount > LIMITS[what]:
        raise InputError(f"it has more than {LIMITS[what]:,} {what}, which is the limit. Split it into smaller files.")


def name_of(source: TableSource) -> str:
    if isinstance(source, str | os.PathLike):
        return Path(source).name
    return source.name if isinstance(source, Upload) else "the table"


@contextmanager
def about_file(name: str) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(names.storable(f"{name}: {error.cause}"), *error.remedies) from None


def read_bytes(source: str | os.PathLike[str] | Upload, limit: int) -> bytes:
    """Of a file over the limit, only enough to tell that."""
    if isinstance(source, Upload):
        return source.data
    try:
        with Path(source).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}). Check the path {Path(source)}.") from error


def find_table(sheet: Sheet, has_header: bool | None = None, expected: Sequence[str] = ()) -> Table:
    """Name a sheet's columns. `expected` are names that the user has given, which mark the header."""
    head = list(islice((row for row in sheet.rows() if row.fault or _filled(row)), SAMPLE_ROWS))
    rows = [TableRow(line, list(map(cell_text, cells))) for line, cells, fault in head if not fault]
    if not rows:
        raise InputError(f"line {head[0].line}: {head[0].fault}. Mend it and try again." if head else "it is empty.")
    check_limit(max(max(_filled(row)) for row in rows) + 1, "columns")
    header, given, notes = None, sheet.names, []
    if given is None and not has_header and all(_is_pit(row.cells) for row in rows):
        given = PIT_COLUMNS[: len(rows[0].cells)]
    elif given is None and has_header is not False:
        header = _find_header(rows, expected) or (rows[0] if has_header else None)
        rows = [row for row in rows if not header or (row.line > header.line and row.cells != header.cells)]
        if header and not (header.line == 1 and header.cells[1:] and any(map(names.is_usual, header.cells))):
            notes.append(f"Line {header.line} was read as the header ({', '.join(header.cells)[:120]}).")
        if header and rows and has_header is None and _is_header(*rows):
            notes.append(f"Line {rows[0].line} was read as data. If it is a second row of the header, remove it.")
        if not header and rows[0].cells[1:] and all(map(SHORT_NAME.fullmatch, rows[0].cells)):
            notes.append("The first row was read as data. If it names the columns, say that it is a header.")
    if header:
        given = header.cells
        if rows and all(len(row.cells) == len(given) + 1 and row.cells[0].isdigit() for row in rows):
            given = given if given[0].lower() == "id" else ["", *given]  # R gives its row numbers no heading
    elif given is None:
        given = [""] * max(multimode(len(row.cells) for row in rows))
    titles = [names.storable(name).strip() or f"column {n}" for n, name in enumerate(given[:MAX_COLUMNS], 1)]
    sample = [fitted(row.cells, len(titles), "") for row in rows]
    return Table(sheet, names.distinct(titles), header, sample, tuple(map(names.storable, notes)))


def _filled(row: TableRow) -> dict[int, str]:
    """The cells that hold anything, by column. Where files were joined, a header has its byte order mark."""
    return {n: text.lstrip("\ufeff") for n, cell in enumerate(row.cells) if (text := cell_text(cell).strip())}


def _is_pit(cells: list[str]) -> bool:
    """PIT-2015 has no header: topic number, topic, two tweets, the votes or grade, and both tweets tagged."""
    if len(cells) not in (5, 7) or not cells[0].isdigit() or not names.PIT_JUDGEMENT.fullmatch(cells[4]):
        return False
    return "(" in cells[4] or "/" in cells[-1]


def _find_header(rows: list[TableRow], expected: Sequence[str]) -> TableRow | None:
    """The first row with known names, or else one unlike the rest. Titles and names of groups are not full rows."""
    wanted = {names.plain(name) for name in expected if not name.isdigit()} - {""}
    width = median(len({*_filled(row).values()}) for row in rows)
    header, is_past_titles = None, False
    for n, row in enumerate(rows[:TITLE_ROWS]):
        if wanted and wanted <= set(map(names.plain, row.cells)):
            return row
        if len(set(filter(names.is_usual, row.cells))) >= 2 and (not is_past_titles or _is_header(row)):
            return row
        is_full = len({row.cells[0].strip(), *_filled(row).values()}) >= width  # an index has a blank heading
        if not is_past_titles and (is_full or len(_filled(row)) > 1) and _is_header(*rows[n:]):
            header = row
        is_past_titles |= is_full
    return header


def _is_header(row: TableRow, *below: TableRow) -> bool:
    titles = _filled(row)
    if not all(names.could_be_title(title) and names.number(title) is None for title in titles.values()):
        return [*titles.values()] == [str(n) for n in range(max(2, len(titles)))]  # as pandas numbers its columns
    if len(titles) == 1:
        return any(map(names.is_usual, titles.values()))
    words = max(len(title.split()) for title in titles.values())
    for n, title in titles.items():
        if names.is_usual(title) or (names.plain(title) in names.COLUMN_WORDS and "?" not in title):
            return True
        values = [cells[n] for _, cells, _ in below if n < len(cells) and cells[n].strip()]
        if values and not names.is_undecided(title) and not names.is_binary(title):
            heads_numbers = all(names.number(value) is not None or names.is_binary(value) for value in values)
            heads_sentences = words <= 2 and median(len(value.split()) for value in values) >= words + 2
            is_snake_case = "_" in title and title.isidentifier() and "_" not in values[0]
            if heads_numbers or is_snake_case or (heads_sentences and "?" not in "".join(row.cells)):
                return True
    return False
