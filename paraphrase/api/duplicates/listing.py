"""A user's table with one column of texts, held whole so that every row and column can be given back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from math import inf, isnan
from pathlib import Path
from typing import Any

from paraphrase.api import frames
from paraphrase.api.workspace import Workspace
from paraphrase.errors import InputError, Remedy
from paraphrase.files import names
from paraphrase.files.columns import Choice, locate
from paraphrase.files.formats.sheet import cell_text
from paraphrase.files.reader import Rejection, SentenceList, read_sentences
from paraphrase.files.replacing import check_not_live, check_writable, is_same_file
from paraphrase.files.table import TableSource, about_file, name_of
from paraphrase.files.writer import Columns, Format, Rows, format_of

NAMED_FAULTS = 3


@dataclass(frozen=True)
class Listing:
    name: str
    columns: Columns
    rows: dict[int, Sequence[Any]]  # by line
    texts: dict[int, str]  # by line, for the rows that can be compared
    rejected: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    frame: Any = field(default=None, compare=False, repr=False)  # the caller's own, if they gave one

    def result_frame(self, lines: Sequence[int], columns: Columns, rows: Rows, summary: dict[str, Any]) -> Any:
        """A result whose first columns are this table's at these `lines`. The caller's frame gives those itself."""
        if self.frame is None:
            frame = frames.to_frame(columns, rows)
        else:
            own = len(self.columns)
            frame = frames.extended(self.frame, lines, dict([*columns.items()][own:]), (row[own:] for row in rows))
        if not frames.is_polars(frame):
            frame.attrs["summary"] = summary
        return frame

    def beside(self, added: Collection[str]) -> Columns:
        """The table's own columns, with a suffix on any whose name is among the `added`."""
        renamed = suffixed(self.columns, added)
        return {renamed.get(name, name): kind for name, kind in self.columns.items()}

    def remarks(self) -> list[str]:
        """What was assumed about the table, and the first rows that cannot be compared."""
        faults = [f"Line {line} is not compared, as {cause}." for line, cause in self.rejected[:NAMED_FAULTS]]
        more = len(self.rejected) - len(faults)
        return [*self.notes, *faults, *([f"Nor are {more:,} more."] if more else [])]

    def highest_first(self, column: str) -> dict[int, str]:
        """The texts by a column of numbers or dates. Empty cells come last."""
        with about_file(self.name):
            index = locate(list(self.columns), column)
        heights = {}
        for line in self.texts:
            cell = cell_text(self.rows[line][index]).strip()
            try:
                heights[line] = _height(cell)
            except ValueError:
                cause = f'{self.name}, line {line}: {cell[:40]!r} in "{column}" is no number, or date like 2025-01-31.'
                raise InputError(cause, Remedy("mend it, or choose another column", ("keep_highest",))) from None
        return {line: self.texts[line] for line in sorted(heights, key=lambda line: -heights[line])}


def suffixed(own: Collection[str], added: Collection[str]) -> dict[str, str]:
    """New names for those of a table's `own` columns that are among the `added`."""
    clashing = [name for name in own if name in added]
    return dict(zip(clashing, names.distinct(clashing, taken=[*added, *own]), strict=True))


def read_listing(
    source: TableSource | Listing, column: str | None = None, *, sheet: str | None = None, header: bool | None = None
) -> Listing:
    """A file's cells are text. Rows that are mappings keep their values as they are."""
    if isinstance(source, Listing):
        return source
    source, frame = list(source) if isinstance(source, Iterator) else source, frames.own_frame(source)
    listed = read_sentences(source if frame is None else frame, Choice(a=column, sheet=sheet, header=header))
    listing = replace(from_sentences(name_of(source), listed), frame=frame)
    if frame is not None:
        source = _records(frame)
    if not (isinstance(source, list) and all(isinstance(row, Mapping) for row in source)) or not source:
        return listing
    keys = list(dict.fromkeys(key for row in source for key in row))
    rows: dict[int, Sequence[Any]] = {line: [row.get(key) for key in keys] for line, row in enumerate(source, 1)}
    return replace(listing, columns=dict.fromkeys(map(str, keys), object), rows=rows)


def _records(frame: Any) -> list[dict[Any, Any]]:
    if frames.is_polars(frame):
        return list(frame.iter_rows(named=True))
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def read_against(
    source: TableSource | Listing,
    column: str | None,
    first_column: str | None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> Listing:
    """The second table of a match. Unless its `column` is given, the first table's is tried before any is guessed."""
    source = list(source) if isinstance(source, Iterator) else source
    if column is None and first_column and not first_column.isdecimal():
        with suppress(InputError):
            return read_listing(source, first_column, sheet=sheet, header=header)
    try:
        return read_listing(source, column, sheet=sheet, header=header)
    except InputError as error:
        own = (replace(one, options=tuple(f"against_{name}" for name in one.options)) for one in error.remedies)
        raise InputError(error.cause, *own) from None


def from_sentences(name: str, listed: SentenceList) -> Listing:
    table = listed.table
    rows: dict[int, Sequence[Any]] = {line: list(map(names.storable, row)) for line, row, _ in table.rows(once=True)}
    blank = [line for line in range(1, (table.sheet.height or 0) + 1) if line not in rows]  # a frame keeps its own
    rows = dict(sorted((rows | dict.fromkeys(blank, [""] * len(table.columns))).items()))
    rejected = sorted([*listed.rejected, *(Rejection(line, "the row is empty") for line in blank)])
    return Listing(name, dict.fromkeys(table.columns, str), rows, listed.sentences, rejected, listed.notes)


def check_output(workspace: Workspace, output: Path, *sources: Path) -> None:
    """Before the long work, refuse a place that its result could not or should not be written to."""
    if any(is_same_file(output, source) for source in sources):
        raise InputError(f"{output} is a file being read.", Remedy("give another name", ("output",)))
    check_writable(output)
    check_not_live(output, workspace.settings.home, workspace.store.database.path)


def format_for(path: Path | None, columns: Columns) -> Format:
    """The format that a file's name asks for. A .txt file of one column has a text a line, and no header."""
    return _LINES if path and path.suffix.lower() == ".txt" and len(columns) == 1 else format_of(path)


_LINES = Format(
    "txt",
    "text",
    "text/plain",
    lambda file, _, rows: file.writelines(f"{' '.join(str(text).splitlines())}\n".encode() for (text,) in rows),
    is_text=True,
)


def _height(cell: str) -> float:
    with suppress(ValueError):
        return -inf if not cell or isnan(float(cell)) else float(cell)
    moment = datetime.fromisoformat(cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
