"""A user's file as named columns, whatever its format and whatever stands above its header."""

import codecs
import datetime
import io
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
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
MARKS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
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
    sample: list[list[str]]
    unnamed: frozenset[int]
    is_pit: bool
    notes: tuple[str, ...] = ()  # what was assumed in choosing it

    @property
    def format(self) -> str:
        return self.sheet.format

    def whole_rows(self, *, once: bool = True) -> Iterator[TableRow]:
        """The rows under the header, with all their cells, typed. Blank lines and repeats of the header are no rows.

        A nested task gives a row for each person's answer, all with its line, unless it is wanted `once`.
        """
        start, header = (self.header.line, _trimmed(self.header.cells)) if self.header else (0, [])
        for row in self.sheet.rows():
            if row.line > start and (self.sheet.names or (_is_filled(row) and not _repeats(row.cells, header))):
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
        return [cells[column] for cells in self.sample if column < len(cells) and cells[column].strip()]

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

    # Valid Unicode is never an accident, but the library's `best` takes UTF-8 full of symbols for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252, a workbook or a Parquet file. Save it as CSV UTF-8."
        )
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
    head = list(islice(filter(_is_filled, sheet.rows()), SAMPLE_ROWS))
    rows = [TableRow(line, list(map(cell_text, cells))) for line, cells, fault in head if not fault]
    if not rows:
        where = f"line {head[0].line}: {head[0].fault}. Mend it" if head else "it is empty. Add a row for each pair"
        raise InputError(f"{where} and try again.")
    check_limit(max(len(_trimmed(row.cells)) for row in rows), "columns")
    header, given = None, sheet.names
    is_pit = given is None and not has_header and all(_is_pit(row.cells) for row in rows)
    if is_pit:
        given = PIT_COLUMNS[: len(rows[0].cells)]
    elif given is None and has_header is not False:
        header = _find_header(rows, expected) or (rows[0] if has_header else None)
    sample = [row.cells for row in rows if not header or (row.line > header.line and row.cells != header.cells)]
    if header:
        given = header.cells[:MAX_COLUMNS]
        if sample and all(len(cells) == len(given) + 1 and cells[0].isdigit() for cells in sample):
            given = given if given[0].lower() == "id" else ["", *given]  # R gives its row numbers no heading
    elif given is None:
        widths = Counter(len(cells) for cells in sample)
        given = [""] * min(max(widths, key=lambda width: (widths[width], width)), MAX_COLUMNS)
    titles = [names.storable(name).strip() for name in given]
    columns = names.distinct([title or f"column {n}" for n, title in enumerate(titles, 1)])
    return Table(sheet, columns, header, sample, frozenset(n for n, title in enumerate(titles) if not title), is_pit)


def _is_filled(row: TableRow) -> bool:
    return bool(row.fault) or any(cell_text(cell).strip() for cell in row.cells)


def _repeats(cells: list[Any], header: list[str]) -> bool:
    last = len(header) - 1  # looked at first, as it settles nearly every row
    return 0 <= last < len(cells) and header[last] in cell_text(cells[last]) and _trimmed(cells) == header


def _trimmed(cells: list[Any]) -> list[str]:
    trimmed = [cell_text(cell).strip().lstrip("\ufeff") for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _is_pit(cells: list[str]) -> bool:
    """PIT-2015 has no header: topic number, topic, two tweets, the votes or grade, and both tweets tagged."""
    if len(cells) not in (5, 7) or not cells[0].isdigit() or not names.PIT_JUDGEMENT.fullmatch(cells[4]):
        return False
    return "(" in cells[4] or "/" in cells[-1]


def _find_header(rows: list[TableRow], expected: Sequence[str]) -> TableRow | None:
    """The first row with known names, or else the first full row if it is unlike those under it."""
    wanted = {names.plain(name) for name in expected if not name.isdigit()} - {""}
    width = median(len(_trimmed(row.cells)) for row in rows)
    top = [(row, [cell for cell in row.cells if cell.strip()]) for row in rows[:TITLE_ROWS]]
    for n, (row, filled) in enumerate(top):
        is_usual = len(filled) >= min(width, 2) and names.is_usual_header(filled) and (width > 1 or n == 0)
        if is_usual or (wanted and wanted <= set(map(names.plain, filled))):
            return row
    for n, (row, filled) in enumerate(top):
        if len(filled) >= min(width, 2):
            return row if _reads_as_header(row.cells, [below.cells for below in rows[n + 1 :]]) else None
    return None


def _reads_as_header(cells: list[str], below: list[list[str]]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) > 1 and filled == [str(n) for n in range(len(filled))]:
        return True  # pandas numbers the columns that have no name
    if len(filled) < 2 or not all(names.number(cell) is None and names.could_be_title(cell) for cell in filled):
        return False
    if any(map(names.is_column_word, filled)):
        return True
    longest = 0.0
    for n, cell in enumerate(cells):
        values = [row[n] for row in below if n < len(row) and row[n].strip()]
        if values and not names.is_undecided(cell) and not names.is_binary(cell):
            if all(names.number(value) is not None or names.is_binary(value) for value in values):
                return True
            if names.is_identifier(cell) and not any(map(names.is_identifier, values)):
                return True
            longest = max(longest, median(len(value.split()) for value in values))
    words = max(len(cell.split()) for cell in filled)
    return words <= 2 and longest >= words + 2 and not any("?" in cell for cell in filled)
