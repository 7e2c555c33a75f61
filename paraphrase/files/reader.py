"""The one reader of users' files: pairs for scoring, evaluating and importing, and plain lists for mining."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.errors import InputError
from paraphrase.files import columns, labels, names
from paraphrase.files.columns import Choice
from paraphrase.files.formats.records import MAX_ROWS, Nested, Sheet, check_limit
from paraphrase.files.table import Table, TableSource, find_table, name_of, open_sheets
from paraphrase.files.table import Upload as Upload


class Rejection(NamedTuple):
    line: int
    cause: str


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a file. With a `cause` it is rejected, and `pair` is whatever could be read of it."""

    line: int
    pair: Pair
    label: int | None
    extra: dict[str, str]  # the other columns that are filled, ids among them
    cause: str | None = None
    grade: float | None = None


class PairFile:
    """A file of pairs whose columns and labels are settled. It holds the file's bytes and makes rows on demand."""

    def __init__(self, name: str, table: Table, choice: Choice) -> None:
        self.name, self.table = name, table
        self.a, self.b = columns.sentence_columns(table, choice)
        self.label = columns.label_column(table, choice, (self.a, self.b))
        self.notes = _header_notes(table)  # what was assumed, for the user to see
        self._count, cells = 0, Counter[str]()
        for self._count, record in enumerate(table.records(), 1):
            check_limit(self._count, MAX_ROWS, "rows")
            if self.label is not None and not record.fault and record.cells[self.a] and record.cells[self.b]:
                cells[record.cells[self.label]] += 1
        if not self._count:
            raise InputError("it has a header but no rows. Add a row for each pair.")
        self._meanings = self._read_labels(cells, choice)
        used = {self.a, self.b, self.label if choice.positive_from is None else None}  # grades are worth keeping
        self._others = [(n, name) for n, name in enumerate(table.columns) if n not in used]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        """Every row in the file's order, duplicates and rejected rows too."""
        for line, cells, fault in self.table.records():
            pair = Pair(cells[self.a], cells[self.b])
            extra = {name: names.storable(cells[n]) for n, name in self._others if cells[n]}
            if isinstance(pair.a, Nested) or isinstance(pair.b, Nested):
                fault = "a sentence is a list or an object, not text"
            fault = fault or pair.fault()
            meaning = labels.Meaning() if fault or self.label is None else self._meanings[cells[self.label]]
            yield Row(line, pair, meaning.label, extra, fault or meaning.fault, meaning.grade)

    @property
    def other_columns(self) -> list[str]:
        return [name for _, name in self._others]

    def labelled(self) -> tuple[list[LabelledPair], list[Rejection]]:
        """The usable rows, each with its id or else its line, and the rejected ones."""
        id_column = next((name for name in self.other_columns if names.plain(name) in names.IDS), "")
        pairs, rejected = [], []
        for row in self:
            if row.cause:
                rejected.append(Rejection(row.line, row.cause))
            else:
                id, topic = row.extra.get(id_column, str(row.line)), row.extra.get("topic", "")
                pairs.append(LabelledPair(row.pair, row.label, id, topic, row.grade))
        return pairs, rejected

    def _read_labels(self, cells: Counter[str], choice: Choice) -> dict[str, labels.Meaning]:
        if self.label is None:
            return {}
        name = self.table.columns[self.label]
        if columns.is_pit(self.table) and name == "judgement":
            return labels.pit_meanings(cells, choice.positive_from)
        if choice.label is None and names.plain(name) not in names.LABELS:
            self.notes.append(f'The labels were taken from "{name}".')
        meanings, notes = labels.meanings(name, cells, choice.positive_from)
        self.notes += notes
        return meanings


class SentenceList(NamedTuple):
    sentences: dict[int, str]  # by line
    rejected: list[Rejection]
    notes: list[str]


def read_pairs(source: TableSource, choice: Choice | None = None) -> PairFile:
    """Open a file of pairs, or raise an InputError that says what is unclear about it and how to settle that."""
    choice = choice or Choice()
    with named(name_of(source)):
        if choice.positive_from is not None and not math.isfinite(choice.positive_from):
            raise InputError("the cut-off is not a number. Give the lowest grade that means the same.")
        sheets = open_sheets(source)
        table = choose_table(sheets, choice, lambda table: columns.sentence_columns(table, choice))
        return PairFile(name_of(source), table, choice)


def read_sentences(source: TableSource, choice: Choice | None = None) -> SentenceList:
    """A text file with a sentence a line, or the column `choice.a` of any table. Repeats are kept."""
    choice = choice or Choice()
    with named(name_of(source)):
        sheets = open_sheets(source, prose=choice.a is None)
        table = choose_table(sheets, choice, lambda table: columns.list_column(table, choice.a))
        return list_sentences(table, choice.a)


def list_sentences(table: Table, wanted: str | None) -> SentenceList:
    column, found = columns.list_column(table, wanted), SentenceList({}, [], _header_notes(table))
    for count, (line, cells, fault) in enumerate(table.records(), 1):
        check_limit(count, MAX_ROWS, "rows")
        if cause := fault or Pair(cells[column], cells[column]).fault():
            found.rejected.append(Rejection(line, cause.replace("first sentence", "sentence")))
        else:
            found.sentences[line] = cells[column]
    return found


def choose_table(sheets: list[Sheet], choice: Choice, check: Callable[[Table], object]) -> Table:
    """The sheet that was asked for, or else the only one that passes `check`."""
    titles = ", ".join(sheet.title for sheet in sheets)
    if not sheets:
        raise InputError("it is empty. Add a row for each pair and try again.")
    if choice.sheet is not None:
        sheets = [sheet for sheet in sheets if sheet.title.casefold() == choice.sheet.casefold()]
        if not sheets:
            remedy = f"Choose from {titles}." if titles else "Only workbooks have sheets: leave out --sheet."
            raise InputError(f'it has no sheet "{choice.sheet}". {remedy}')
    expected = [name for name in (choice.a, choice.b) if name]
    if len(sheets) == 1:
        return find_table(sheets[0], choice.header, expected)
    fitting = []
    for sheet in sheets:
        try:
            check(table := find_table(sheet, choice.header, expected))
        except InputError:
            continue
        fitting.append(table)
    if len(fitting) != 1:
        raise InputError(f"it is not clear which sheet to read ({titles}). Choose one with --sheet.")
    return fitting[0]


@contextmanager
def named(name: str) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        raise type(error)(names.storable(f"{name}: {error}")) from error


def _header_notes(table: Table) -> list[str]:
    header = table.header
    if header is None or (header.line == 1 and len(header.cells) > 1 and any(map(names.is_usual, header.cells))):
        return []
    return [f"Line {header.line} was read as the header ({', '.join(table.columns)[:120]})."]
