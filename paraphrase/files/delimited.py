"""CSV and TSV, read and written, and plain text with one item a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import IO

from paraphrase.errors import InputError
from paraphrase.files.names import is_usual_header
from paraphrase.files.table import MAX_BYTES, MAX_ROWS, STRAY_QUOTE, Dialect, Sheet, TableRow

DELIMITERS = ",;|\t"
NO_DELIMITER = "\x1f"
SAMPLE_ROWS = 30
MAX_LINE_CHARACTERS = 10_000_000
QUOTED_CELL = re.compile(r'(?<![^,;|\t\r\n])"(?:[^"]|"")*+"(?![^,;|\t\r\n])')
DECLARATION = re.compile(r'"?sep=([^"\r\n ])"?[,;\t]*\s*', re.IGNORECASE)

# What a spreadsheet would run, behind any apostrophes: escaping those too makes the escape reversible.
FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
PLAIN_NUMBER = re.compile(r"[+-][.,]?\d+([.,' \xa0\u202f]\d+)*([eE][+-]?\d+)?( ?%)?")
# A spreadsheet that expects semicolons starts a cell after each, and after a line break, even between quotes.
INNER_FORMULA = r"""(?='*[ \t"]*[=+\-@])"""
ESCAPE_INNER, UNESCAPE_INNER = (re.compile(rf"(?<=[;\r\n]){mark}{INNER_FORMULA}") for mark in ("", "'"))

csv.field_size_limit(max(MAX_BYTES, csv.field_size_limit()))  # a cell of any length is copied whole


def escape(cell: str) -> str:
    cell = ESCAPE_INNER.sub("'", cell)
    return f"'{cell}" if FORMULA.match(cell) and not PLAIN_NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    if "'" not in cell:
        return cell
    return UNESCAPE_INNER.sub("", cell[1:] if cell[0] == "'" and FORMULA.match(cell) else cell)


def write_delimited(file: IO[bytes], rows: Iterable[Sequence[str]], dialect: Dialect) -> None:
    def write(line: str) -> None:
        # The csv module quotes only the line breaks that it ends its own lines with, so the end is changed here.
        file.write((line.removesuffix("\r\n") + dialect.newline).encode(dialect.encoding, "replace"))

    csv.writer(SimpleNamespace(write=write), delimiter=dialect.delimiter).writerows(map(escape, row) for row in rows)


def read_lines(data: bytes, dialect: Dialect) -> Sheet:
    def rows() -> Iterator[TableRow]:
        return (TableRow(n, [line.rstrip("\r\n")]) for n, line in enumerate(dialect.lines(data), 1))

    return Sheet(rows, "txt", data, dialect=dialect)


def read_delimited(data: bytes, dialect: Dialect, suffix: str, *, prose: bool) -> Sheet:
    """With `prose`, the file may be a single column of sentences, whose commas are punctuation."""
    first = next(filter(str.strip, dialect.lines(data)), "")
    declared, sample = DECLARATION.fullmatch(first), _sample(data, dialect)
    delimiter = declared[1] if declared else _find_delimiter(sample)
    is_spaced = delimiter != "\t" and _is_spaced(sample, delimiter)
    if not declared and _is_one_column(sample, delimiter, prose):
        delimiter, is_spaced = NO_DELIMITER, False
    is_literal = delimiter == "\t" and b'"' in data and _quotes_are_literal(data, dialect)

    def rows() -> Iterator[TableRow]:
        lines = dialect.lines(data)
        return islice(_split(lines) if is_literal else _parse(lines, delimiter, is_spaced), 1 if declared else 0, None)

    by_delimiter = "tsv" if delimiter == "\t" else "csv"
    format = suffix if suffix in ("csv", "tsv", "txt") else by_delimiter
    newline = first[len(first.rstrip("\r\n")) :] or "\r\n"
    written = dialect._replace(delimiter=delimiter.replace(NO_DELIMITER, "\t" if format == "tsv" else ","))
    return Sheet(rows, format, data, dialect=written._replace(newline=newline))


def _sample(data: bytes, dialect: Dialect) -> list[str]:
    """The first rows, with nothing in their quoted cells that could be taken for a delimiter or the end of a row."""
    text = "".join(islice(dialect.lines(data), 1_000))[:500_000].replace("\0", "")
    text = QUOTED_CELL.sub(lambda cell: re.sub(r"[,;|\r\n]", " ", cell[0]), text)
    return [f"{line[:5_000]}\n" for line in re.split(r"[\r\n]+", text) if line.strip()][:SAMPLE_ROWS] or ["\n"]


def _find_delimiter(sample: list[str]) -> str:
    import clevercsv

    # Prose is full of commas, which can outvote a header's own delimiter or a tab in every line.
    marks = [mark for mark in DELIMITERS if any(_is_header(line.split(mark)) for line in sample)]
    marks = marks or (["\t"] if 2 * sum("\t" in line for line in sample) > len(sample) else list(DELIMITERS))
    found = clevercsv.Detector().detect("".join(sample), delimiters=marks)
    return found.delimiter if found and found.delimiter in marks else max(marks, key="".join(sample).count)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and is_usual_header(cells)


def _is_spaced(sample: list[str], delimiter: str) -> bool:
    """Whether the file is typed as `a, b, label`, so that a space after the delimiter is no part of a cell."""
    cut = [line for line in sample if delimiter in line]
    return all(f"{delimiter} " in line for line in cut) and not re.search(
        rf"{re.escape(delimiter)}\S", "".join(cut[:1])
    )


def _is_one_column(sample: list[str], delimiter: str, prose: bool) -> bool:
    """Whether the delimiter is only punctuation: most rows lack it, or a space follows it."""
    if delimiter == "\t":
        return not any("\t" in line for line in sample)
    rows = [row.cells for row in _parse(sample, delimiter, False)]
    cut = [cells for cells in rows if len(cells) > 1]
    if any(map(_is_header, cut)):
        return False
    is_punctuation = 2 * sum(cells[1].startswith(" ") for cells in cut) > len(cut)
    has_one_title = len(rows[0]) == 1 and is_usual_header(rows[0])
    return 2 * len(cut) < len(rows) or (is_punctuation and (prose or has_one_title))


def _quotes_are_literal(data: bytes, dialect: Dialect) -> bool:
    """Spreadsheets quote the cells of a TSV file, and corpora such as MSRPC do not. The more regular reading wins."""

    def irregular(rows: Iterable[TableRow]) -> int:
        widths = Counter(0 if fault else len(cells) for _, cells, fault in rows if fault or any(cells))
        return widths.total() - max((count for width, count in widths.items() if width), default=0)

    return irregular(_split(dialect.lines(data))) < irregular(_parse(dialect.lines(data), "\t", False))


def _split(lines: Iterable[str]) -> Iterator[TableRow]:
    return (TableRow(n, _checked(line, n).rstrip("\r\n").split("\t")) for n, line in enumerate(lines, 1))


def _parse(lines: Iterable[str], delimiter: str, is_spaced: bool) -> Iterator[TableRow]:
    """A line with a stray quote is a row by itself, and the lines that the quote swallowed are read again."""
    source, again, taken = iter(lines), deque[str](), list[str]()
    number, reread = 1, 0

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield _checked(line, number)

    while reread <= 2 * MAX_ROWS:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True):
                if (
                    delimiter == "\t"
                    and len(taken) > 1
                    and all(0 < line.count("\t") >= len(cells) - 1 for line in taken)
                ):
                    raise csv.Error("whole rows stand between two stray quotes")
                yield TableRow(number, [unescape(cell) for cell in cells])
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield TableRow(number, _cut_leniently(taken[0].rstrip("\r\n"), delimiter), STRAY_QUOTE)
            again.extendleft(reversed(taken[1:]))
            number, reread = number + 1, reread + len(taken) - 1
            taken.clear()
    raise InputError(f"its quotation marks do not pair up, near line {number}. Save it again from a spreadsheet.")


def _cut_leniently(line: str, delimiter: str) -> list[str]:
    """Cells that are properly quoted lose their quotes. In the others a quote is a letter like any."""
    mark = re.escape(delimiter)
    cells = re.finditer(rf'{mark}(?:"((?:[^"]|"")*+)"(?={mark}|$)|([^{mark}]*))', delimiter + line)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in cells]


def _checked(line: str, number: int) -> str:
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"line {number} has more than {MAX_LINE_CHARACTERS:,} characters, which is the limit.")
    return line
