"""CSV and TSV, and plain text with one item a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from paraphrase.errors import InputError
from paraphrase.files.names import is_usual
from paraphrase.files.table import MAX_BYTES, MAX_ROWS, STRAY_QUOTE, Dialect, Sheet, TableRow

DELIMITERS = ",;|\t"
NO_DELIMITER = "\x1f"
SAMPLE_ROWS = 30
MAX_LINE_CHARACTERS = 10_000_000
QUOTED_CELL = re.compile(r'(?<![^,;|\t\r\n])"(?:[^"]|"")*+"(?![^,;|\t\r\n])')
SPACED_HEADER = re.compile(r"(\w+[,;|] ){2,}\w+")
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


def read_delimited(data: bytes, dialect: Dialect, suffix: str, *, prose: bool) -> Sheet:
    """With `prose`, the file may be a single column of sentences, whose commas are punctuation."""
    first, sample = next(filter(str.strip, dialect.lines(data)), ""), _sample(data, dialect)
    for number, line in enumerate(dialect.lines(data), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"line {number} has more than {MAX_LINE_CHARACTERS:,} characters, which is the limit.")
    is_table = _between_usual_names(sample[:1]) or all("\t" in line.strip() for line in sample)
    if prose and suffix not in ("csv", "tsv") and not is_table:
        return Sheet(lambda: _split(dialect.lines(data), "\n"), "txt", data, dialect=dialect)
    declared = DECLARATION.fullmatch(first)
    is_list = (prose and not SPACED_HEADER.fullmatch(sample[0])) or is_usual(sample[0])
    delimiter = declared[1] if declared else _find_delimiter(sample, is_list)
    is_literal = delimiter == "\t" and b'"' in data and _quotes_are_literal(data, dialect)
    # Typed as `a, b, label`, or as `a, "b", label`.
    is_spaced = delimiter in ",;|" and not re.search(rf'[{delimiter}][^\s"]', "\n".join(sample))

    def rows() -> Iterator[TableRow]:
        lines = dialect.lines(data)
        found = _split(lines, "\t") if is_literal else _parse(lines, delimiter, is_spaced)
        return islice(found, 1 if declared else 0, None)

    by_delimiter = "tsv" if delimiter == "\t" else "csv"
    format = suffix if suffix in ("csv", "tsv", "txt") else by_delimiter
    newline = first[len(first.rstrip("\r\n")) :] or "\r\n"
    written = delimiter.replace(NO_DELIMITER, "\t" if format == "tsv" else ",")
    return Sheet(rows, format, data, dialect=dialect._replace(delimiter=written, newline=newline))


def _sample(data: bytes, dialect: Dialect) -> list[str]:
    """The first rows, with nothing in their quoted cells that could be taken for a delimiter or the end of a row."""
    text = "".join(islice(dialect.lines(data), 1_000))[:500_000]
    text = QUOTED_CELL.sub(lambda cell: re.sub(r"[,;|\r\n]", "_", cell[0]), text)
    return [line[:5_000] for line in re.split(r"[\r\n]+", text) if line.strip()][:SAMPLE_ROWS] or [""]


def _find_delimiter(sample: list[str], is_list: bool) -> str:
    """Left alone, the library takes the commas of sentences for delimiters. It is given the marks that could be one."""
    import clevercsv

    shapes = [re.sub(r"[^,;|\t ]+", "x", line) for line in sample]
    unspaced = [re.sub("[,;|] ", " ", shape) for shape in shapes]
    common = [mark for mark in DELIMITERS if 2 * sum(mark in shape for shape in unspaced) >= len(shapes)]
    marks = _between_usual_names(sample) or (["\t"] if "\t" in common else common)
    found = clevercsv.Detector().detect("\n".join(shapes), delimiters=marks if marks or is_list else DELIMITERS)
    if found is None:
        raise InputError("it is not clear which mark parts its cells. Add a first line such as sep=;")
    return found.delimiter or NO_DELIMITER


def _between_usual_names(lines: list[str]) -> list[str]:
    return [mark for mark in DELIMITERS if any(sum(map(is_usual, line.split(mark))) > 1 for line in lines)]


def _quotes_are_literal(data: bytes, dialect: Dialect) -> bool:
    """Spreadsheets quote the cells of a TSV file, and corpora such as MSRPC do not."""

    def merit(rows: Iterable[TableRow]) -> tuple[int, int]:
        """A reading is better if it has fewer irregular rows, or else merges fewer lines."""
        widths = Counter(0 if fault else len(cells) for _, cells, fault in rows if fault or any(cells))
        regular = max((count for width, count in widths.items() if width), default=0)
        return regular - widths.total(), regular

    return merit(_split(dialect.lines(data), "\t")) > merit(_parse(dialect.lines(data), "\t", False))


def _split(lines: Iterable[str], delimiter: str) -> Iterator[TableRow]:
    return (TableRow(n, line.rstrip("\r\n").split(delimiter)) for n, line in enumerate(lines, 1))


def _parse(lines: Iterable[str], delimiter: str, is_spaced: bool) -> Iterator[TableRow]:
    """A line with a stray quote is a row by itself, and the lines that the quote swallowed are read again."""
    source, again, taken = iter(lines), deque[str](), list[str]()
    number, reread = 1, 0

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    while reread <= 2 * MAX_ROWS:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True):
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
