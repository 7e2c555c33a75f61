"""A user's file as named columns of text, whatever its format and whatever stands above its header."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from paraphrase.errors import InputError
from paraphrase.files import names
from paraphrase.files.formats import delimited
from paraphrase.files.formats.objects import read_json
from paraphrase.files.formats.sheet import MAX_BYTES, MAX_COLUMNS, MEGABYTE, Sheet, TableRow, check_limit, text_lines
from paraphrase.files.labels import PIT_JUDGEMENT, is_undecided, number, word_label

SAMPLE_ROWS = 500
TITLE_ROWS = 20
PIT_COLUMNS = ["topic_id", "topic", "sentence1", "sentence2", "judgement", "tags1", "tags2"]
COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")  # gz, bz2, xz, zst, 7z
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "this is an old or password-protected Office file. Save it as xlsx or CSV.",
    **dict.fromkeys(COMPRESSED, "this file is compressed. Unpack it first."),
    b"%PDF-": "this is a PDF file. Give CSV, TSV, JSON Lines, JSON, xlsx or Parquet.",
}


class Upload(NamedTuple):
    """A file that is already in memory."""

    name: str
    data: bytes


TableSource = str | os.PathLike[str] | Upload | Iterable[Any]  # the last is a frame, or a list of rows


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    columns: list[str]
    header: TableRow | None
    sample: list[list[str]]
    unnamed: frozenset[int]
    is_pit: bool

    def rows(self, *, once: bool = False) -> Iterator[TableRow]:
        """The rows under the header, each as wide as it. Blank rows and repeats of the header are left out.

        A nested task gives a row for each person's answer, all with its line, unless it is wanted `once`.
        """
        width, header = len(self.columns), self.header
        start, repeat = (header.line, _trimmed(header.cells)) if header else (0, None)
        for line, cells, fault in _filled(self.sheet):
            if line <= start or (repeat and repeat[-1] in "".join(cells) and _trimmed(cells) == repeat):
                continue
            start = line if once else start
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    fault = f"the row has {len(cells)} cells where {width} are expected; a separator may need quotes"
                cells = (cells + [""] * width)[:width]
            yield TableRow(line, cells, fault)

    def values(self, column: int) -> list[str]:
        """What a column holds in the first rows, blanks aside."""
        return [cells[column] for cells in self.sample if column < len(cells) and cells[column].strip()]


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


def open_sheets(source: TableSource, *, prose: bool = False) -> list[Sheet]:
    """A file's format is told by its contents. With `prose`, a text file without tabs is one item a line."""
    if not isinstance(source, str | os.PathLike | Upload):
        from paraphrase.files.formats.memory import read_memory

        return [read_memory(source)]
    data = read_bytes(source, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. Split it into parts.")
    if data.startswith(b"PK\x03\x04"):
        from paraphrase.files.formats.workbook import read_workbook

        return read_workbook(data)
    if data.startswith(b"PAR1"):
        from paraphrase.files.formats.parquet import read_parquet

        return [read_parquet(data)]
    for signature, message in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(message)
    lines, suffix = text_lines(data), Path(name_of(source)).suffix.lower()
    head = [line[:1000] for line in islice(filter(str.strip, lines()), TITLE_ROWS)]
    if head and (suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")', "".join(head))):
        return [read_json(lines, len(data))]
    is_table = all("\t" in line.strip() for line in head) or sum(map(names.is_usual, re.split("[,;|]", head[0]))) > 1
    if prose and suffix not in (".csv", ".tsv") and not is_table:
        return [delimited.read_lines(lines)]
    return [delimited.read_delimited(lines, prose=prose)]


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
    head = list(islice(_filled(sheet), SAMPLE_ROWS))
    rows = [row for row in head if not row.fault]
    if not rows:
        where = f"line {head[0].line}: {head[0].fault}. Mend it" if head else "it is empty. Add a row for each pair"
        raise InputError(f"{where} and try again.")
    check_limit(max(len(_trimmed(row.cells)) for row in rows), "columns")
    header, given = None, sheet.names
    if is_pit := given is None and not has_header and _is_pit(rows):
        given = PIT_COLUMNS[: len(rows[0].cells)]
    elif given is None and has_header is not False:
        header = _find_header(rows, expected) or (rows[0] if has_header else None)
    sample = [row.cells for row in rows if not header or (row.line > header.line and row.cells != header.cells)]
    if header:
        given = header.cells[:MAX_COLUMNS]
        if sample and all(len(cells) == len(given) + 1 and cells[0].isdigit() for cells in sample):
            given = ["", *given]  # R gives its row numbers no heading
    elif given is None:
        widths = Counter(len(cells) for cells in sample)
        given = [""] * min(max(widths, key=lambda width: (widths[width], width)), MAX_COLUMNS)
    titles = [names.storable(name).strip() for name in given]
    columns = names.distinct([title or f"column {n}" for n, title in enumerate(titles, 1)])
    return Table(sheet, columns, header, sample, frozenset(n for n, title in enumerate(titles) if not title), is_pit)


def _filled(sheet: Sheet) -> Iterator[TableRow]:
    return (row for row in sheet.rows() if row.fault or any(map(str.strip, row.cells)))


def _trimmed(cells: list[str]) -> list[str]:
    trimmed = [cell.strip().lstrip("\ufeff") for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _is_pit(rows: list[TableRow]) -> bool:
    """PIT-2015 has no header: topic number, topic, two tweets, the votes or grade, and both tweets tagged."""
    return all(
        len(cells) in (5, 7)
        and cells[0].isdigit()
        and PIT_JUDGEMENT.fullmatch(cells[4])
        and ("(" in cells[4] or "/" in cells[-1])
        for _, cells, _ in rows
    )


def _find_header(rows: list[TableRow], expected: Sequence[str]) -> TableRow | None:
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
    """Whether a row of unfamiliar names is unlike the rows under it."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) > 1 and filled == [str(n) for n in range(len(filled))]:
        return True  # pandas numbers the columns that have no name
    if len(filled) < 2 or not all(number(cell) is None and names.could_be_title(cell) for cell in filled):
        return False
    if any(map(names.is_usual, filled)):
        return True
    longest = 0.0
    for n, cell in enumerate(cells):
        values = [row[n] for row in below if n < len(row) and row[n].strip()]
        if values and not is_undecided(cell) and word_label(cell) is None:
            if all(number(value) is not None or word_label(value) is not None for value in values):
                return True
            longest = max(longest, median(len(value.split()) for value in values))
    words = max(len(cell.split()) for cell in filled)
    return words <= 2 and longest >= words + 2 and not any("?" in cell for cell in filled)
