"""CSV, TSV and their dialects, and plain text with one item a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from paraphrase.errors import InputError
from paraphrase.files.formats.sheet import MAX_LINE_CHARACTERS, MAX_ROWS, Sheet, TableRow
from paraphrase.files.names import is_usual_header

DELIMITERS = "\t;|,"  # the likelier a mark is in prose, the later it stands
NO_DELIMITER = "\x1f"
SAMPLE_LINES = 200
QUOTE_VOTES = 1_000
STRAY_QUOTE = "a quotation mark is not closed where its cell ends"

# What a spreadsheet would run, behind any apostrophes: escaping those too makes the escape reversible.
FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
# A spreadsheet that expects semicolons starts a cell after each, and after a line break, even between quotes.
INNER_FORMULA = r"""(?='*[ \t"]*[=+\-@])"""
ESCAPE_INNER, UNESCAPE_INNER = (re.compile(rf"(?<=[;\r\n]){mark}{INNER_FORMULA}") for mark in ("", "'"))

Lines = Callable[[], Iterator[str]]


def escape(cell: str) -> str:
    cell = ESCAPE_INNER.sub("'", cell)
    return f"'{cell}" if FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    if "'" not in cell:
        return cell
    return UNESCAPE_INNER.sub("", cell[1:] if cell[0] == "'" and FORMULA.match(cell) else cell)


def read_lines(lines: Lines) -> Sheet:
    return Sheet(lambda: (TableRow(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines(), 1)))


def read_delimited(lines: Lines, *, prose: bool) -> Sheet:
    """With `prose`, a single column of sentences is expected, so punctuation is not taken for a delimiter."""
    sample = [line[:10_000] for line in islice(filter(str.strip, lines()), SAMPLE_LINES)]
    declared = re.fullmatch(r'"?sep=([^"\r\n ])"?[,;\t]*\s*', sample[0], re.IGNORECASE) if sample else None
    delimiter = declared[1] if declared else _find_delimiter(sample, prose)
    padded = delimiter != "\t" and _is_padded(sample, delimiter)
    literal = delimiter == "\t" and _quotes_are_literal(lines)

    def rows() -> Iterator[TableRow]:
        found = _split(lines()) if literal else (row for row, _ in _parse(lines(), delimiter, padded))
        return islice(found, bool(declared), None)

    return Sheet(rows)


def _find_delimiter(sample: list[str], prose: bool) -> str:
    """The mark that gives a usual header, or else cuts the most lines into the same number of cells."""

    def fit(delimiter: str) -> tuple[bool, float]:
        rows = [row.cells for row, _ in _parse(sample, delimiter, False) if not row.fault]
        if delimiter == "\t" and 2 * sum("\t" in line for line in sample) > len(sample):
            rows = [line.split("\t") for line in sample]
        cut = [cells for cells in rows if len(cells) > 1]
        has_header = any(map(is_usual_header, cut[:20]))
        if not cut or 2 * len(cut) < len(rows):
            return has_header, 0.0
        # A mark that a space follows is more likely punctuation.
        punctuation = sum(cells[1].startswith(" ") for cells in cut) / len(cut)
        if punctuation > 0.5 and (prose or (len(rows[0]) == 1 and is_usual_header(rows[0]))):
            return has_header, 0.0
        regular = max(Counter(map(len, cut)).values())
        return has_header, (regular + len(cut)) / 2 / len(rows) - punctuation / 4

    fits = {delimiter: fit(delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return best if any(fits[best]) else NO_DELIMITER


def _is_padded(sample: list[str], delimiter: str) -> bool:
    """Whether the file is typed as `a, b, label`, so that a space after the delimiter is no part of a cell."""
    cut = [line for line in sample if delimiter in line]
    return (
        bool(cut)
        and all(f"{delimiter} " in line for line in cut)
        and not re.search(rf"{re.escape(delimiter)}\S", cut[0])
    )


def _quotes_are_literal(lines: Lines) -> bool:
    """Spreadsheets quote the cells of a TSV file, while corpora such as MSRPC do not. The cells vote."""
    votes: Counter[bool] = Counter()
    widths = {len(row.cells) for row, _ in islice(_parse(lines(), "\t", False), SAMPLE_LINES)}
    for row, raw in _parse(lines(), "\t", False):
        if len(raw) == 1 and 0 < len(row.cells) <= (tabs := raw[0].count("\t")) and tabs + 1 in widths:
            return True  # the line is a whole row as it stands, and its quotes would merge two cells
        if row.fault == STRAY_QUOTE:
            votes[True] += 1
        elif len(raw) > 1:
            votes[False] += 1
        elif '"' in raw[0]:
            votes.update(cell in raw[0].rstrip("\r\n").split("\t") for cell in row.cells if '"' in cell)
        if votes.total() >= QUOTE_VOTES:
            break
    return votes[True] > votes[False]


def _split(lines: Iterable[str]) -> Iterator[TableRow]:
    for n, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            yield TableRow(n, [], "the row is too long")
        else:
            yield TableRow(n, line.rstrip("\r\n").split("\t"))


def _parse(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[tuple[TableRow, list[str]]]:
    """Each row with its raw lines. A stray quote costs its own line: the lines that it swallowed are read again."""
    source, again = iter(lines), deque[str]()
    raw: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            raw.append(line)
            if len(line) > MAX_LINE_CHARACTERS:
                raise csv.Error("line larger than the limit")
            yield line

    number, reread = 1, 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                if delimiter == "\t" and len(raw) > 1 and all(0 < line.count("\t") >= len(cells) - 1 for line in raw):
                    raise csv.Error("whole rows stand between two stray quotes")
                yield TableRow(number, [unescape(cell) for cell in cells]), raw
                number += len(raw)
                raw = []
            return
        except csv.Error as error:
            too_long = "limit" in str(error) and len(raw) == 1
            yield TableRow(number, [], "the row is too long" if too_long else STRAY_QUOTE), raw[:1]
            again.extendleft(reversed(raw[1:]))
            number, reread, raw = number + 1, reread + len(raw) - 1, []
            if reread > 2 * MAX_ROWS:
                raise InputError(
                    f"its quotation marks do not pair up, near line {number}. Save it again from a spreadsheet."
                ) from None
