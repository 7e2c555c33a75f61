"""A user's table with the texts that are compared, held whole so that every row and column can be given back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from math import inf, isnan
from typing import Any

from paraphrase.api.frames import extended, is_polars, own_frame, to_frame
from paraphrase.duplicates.repeats import Repeats, Text, joined
from paraphrase.errors import InputError, Remedy
from paraphrase.files.columns import Choice, locate
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.reader import Rejection, SentenceList, read_sentences
from paraphrase.files.table import Table, TableSource, about_file, name_of
from paraphrase.text.language import ENGLISH, language, list_language

TextColumns = str | list[str] | None

NAMED_FAULTS = 3
SAMPLED_TEXTS = 200


@dataclass(frozen=True)
class Listing:
    name: str
    table: Table
    compared: list[str]  # the columns that hold the texts
    texts: dict[int, Text]  # by line, for the rows that can be compared
    rejected: Sequence[Rejection] = ()
    notes: Sequence[str] = ()
    source: object = None  # as the caller gave it

    @classmethod
    def of(cls, name: str, listed: SentenceList, source: object = None) -> "Listing":
        return cls(name, listed.table, listed.columns, listed.parts, listed.rejected, listed.notes, source)

    @cached_property
    def cells(self) -> dict[int, list[str]]:
        """Every row as text, by line."""
        return {line: cells for line, cells, _ in self.table.rows(once=True)}

    @cached_property
    def records(self) -> dict[int, dict[str, Any]]:
        """Every row's own values, by line and column."""
        columns, rows = Output(self.table, map(OutputRow, self.cells)).flat()
        return {line: dict(zip(columns, row, strict=True)) for line, row in zip(self.cells, rows, strict=True)}

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(self.texts)

    @cached_property
    def language(self) -> str:
        """English, unless a tenth of the rows are not."""
        return list_language(self._sample)

    @cached_property
    def is_mostly_english(self) -> bool:
        return 2 * sum(language(text) == ENGLISH for text in self._sample) > len(self._sample) or not self._sample

    def text(self, line: int) -> str:
        return joined(self.texts[line])

    def as_one_column(self) -> "Listing":
        return replace(self, compared=self.compared[:1], texts={line: (self.text(line),) for line in self.texts})

    def remarks(self) -> list[str]:
        """What was assumed about the table, and the first rows that cannot be compared."""
        faults = [f"Line {line} is not compared, as {cause}." for line, cause in self.rejected[:NAMED_FAULTS]]
        more = len(self.rejected) - len(faults)
        return [*self.notes, *faults, *([f"Nor are {more:,} more."] if more else [])]

    def highest_first(self, column: str) -> dict[int, Text]:
        """The texts by a column of numbers or dates. Empty cells come last."""
        with about_file(self.name):
            index = locate(self.table.columns, column)
        heights = {}
        for line in self.texts:
            cell = self.cells[line][index].strip()
            try:
                heights[line] = _height(cell)
            except ValueError:
                cause = f'{self.name}, line {line}: {cell[:40]!r} in "{column}" is no number, or date like 2025-01-31.'
                raise InputError(cause, Remedy("mend it, or choose another column", ("keep_highest",))) from None
        return {line: self.texts[line] for line in sorted(heights, key=lambda line: -heights[line])}

    def frame(self, output: Output, summary: Mapping[str, Any]) -> Any:
        """A caller's frame gives its own rows, with their types and index."""
        columns, rows = output.flat()
        own = own_frame(self.source)
        if own is None:
            frame = to_frame(columns, rows)
        else:
            width = list(columns).index(next(iter(output.added))) if output.added else len(columns)
            added = dict(list(columns.items())[width:])
            frame = extended(own, [row.line for row in output.rows], added, (row[width:] for row in rows))
        if not is_polars(frame):
            frame.attrs["summary"] = summary
        return frame

    @cached_property
    def _sample(self) -> list[str]:
        return [self.text(line) for line in list(self.texts)[:: 1 + len(self.texts) // SAMPLED_TEXTS]]


def read_listing(
    source: TableSource | Listing, column: TextColumns = None, *, sheet: str | None = None, header: bool | None = None
) -> Listing:
    if isinstance(source, Listing):
        return source
    choice = Choice(columns=_names(column), sheet=sheet, header=header)
    return Listing.of(name_of(source), read_sentences(source, choice), source)


def read_against(
    source: TableSource | Listing,
    column: TextColumns,
    first_column: TextColumns,
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> Listing:
    """The second table of a match. Unless its `column` is given, the first table's is tried before any is guessed."""
    if not column and first_column and not any(name.isdecimal() for name in _names(first_column)):
        source = list(source) if isinstance(source, Iterator) else source
        with suppress(InputError):
            return read_listing(source, first_column, sheet=sheet, header=header)
    try:
        return read_listing(source, column, sheet=sheet, header=header)
    except InputError as error:
        own = (replace(one, options=tuple(f"against_{name}" for name in one.options)) for one in error.remedies)
        raise InputError(error.cause, *own) from None


def _names(column: TextColumns) -> tuple[str, ...]:
    if column is None:
        return ()
    return tuple(column) if isinstance(column, list | tuple) else (column,)


def _height(cell: str) -> float:
    with suppress(ValueError):
        return -inf if not cell or isnan(float(cell)) else float(cell)
    moment = datetime.fromisoformat(cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
