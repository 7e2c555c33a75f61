"""The one reader of users' files: pairs to score, evaluate or import, and lists of single texts."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from paraphrase.core.messages import counted
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.errors import InputError, Remedy
from paraphrase.files import columns, delimited, labels, names, records
from paraphrase.files.columns import Choice
from paraphrase.files.table import (
    COMPRESSED,
    MAX_BYTES,
    MEGABYTE,
    NotText,
    Sheet,
    Table,
    TableSource,
    Upload,
    about_file,
    check_limit,
    find_encoding,
    find_table,
    name_of,
    read_bytes,
)

NOTED_REVIEWS = 10
NAMED_REJECTIONS = 3
OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): "this is an old or password-protected Office file. Save it as xlsx or CSV.",
    COMPRESSED: "this file is compressed. Unpack it first.",
    (b"%PDF-",): "this is a PDF file. Give CSV, TSV, JSON Lines, JSON, xlsx or Parquet.",
}


class Rejection(NamedTuple):
    line: int
    cause: str


def left_out(rejected: Sequence[Rejection]) -> list[str]:
    named = [f"Line {line} is left out: {cause}." for line, cause in rejected[:NAMED_REJECTIONS]]
    more = len(rejected) - len(named)
    return [*named, f"So are {more:,} more."] if more else named


class PairRow(NamedTuple):
    """With a `cause` the row is rejected, and `pair` is whatever could be read of it."""

    line: int
    pair: Pair
    label: int | None
    extra: dict[str, str]  # the other columns that are filled, ids among them
    cause: str | None
    grade: float | None
    annotator: str | None


class PairFile:
    """A file of pairs whose columns and labels are settled. It holds the file's bytes and makes rows on demand."""

    def __init__(self, name: str, table: Table, choice: Choice) -> None:
        self.name, self.table, self._choice = name, table, choice
        self.a, self.b = columns.sentence_columns(table, choice)
        self.notes = list(table.notes)  # what was assumed, for the user to see
        self.label = columns.label_column(table, choice, (self.a, self.b), self.notes)
        self.annotator = None if self.label is None else columns.annotator_column(table, (self.a, self.b, self.label))
        self._reviews = [n for n, title in enumerate(table.columns) if n != self.label and labels.is_review(title)]
        if self.label is None or columns.is_export(table):
            self._reviews = []
        self._count, answers, reviews = 0, Counter[str](), Counter[tuple[str, str, str]]()
        for _, cells, fault in table.rows(once=self.label is None):
            self._count += 1
            check_limit(self._count, "rows")
            if self.label is not None and not fault and cells[self.a] and cells[self.b]:
                answers[labels.bare(cells[self.label])] += 1
                reviews.update(self._fates(cells))
        if not self._count:
            raise InputError("it has a header but no rows. Add a row for each pair.")
        self.meanings = {} if self.label is None else self._read_labels(table.columns[self.label], answers)
        for (column, cell, fate), count in reviews.most_common(NOTED_REVIEWS):
            self.notes.append(f'Where "{column}" is {cell!r} ({counted(count, "row")}), the label was {fate}.')
        used = {self.a, self.b, self.annotator, self.label if choice.positive_from is None else None}  # grades stay
        self._others = [(n, name) for n, name in enumerate(table.columns) if n not in used]
        self.other_columns = [name for _, name in self._others]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[PairRow]:
        """Every row in the file's order, duplicates and rejected rows too."""
        for line, cells, fault in self.table.rows(once=self.label is None):
            pair = Pair(cells[self.a], cells[self.b])
            extra = {name: names.storable(cells[n]) for n, name in self._others if cells[n]}
            fault = fault or _not_text(pair) or pair.fault()
            label, grade, fault = labels.Meaning(fault=fault) if fault else self._meaning(cells)
            who = None if self.annotator is None else " ".join(names.storable(cells[self.annotator]).split()) or None
            yield PairRow(line, pair, label, extra, fault, grade, who)

    def labelled(self) -> tuple[list[LabelledPair], list[Rejection]]:
        """The usable pairs, each with its id or else its line, and the rejected rows. Annotators go by majority."""
        id_column = next((name for name in self.other_columns if names.plain(name) in names.IDS), "")
        answers, pairs, rejected = dict[object, list[PairRow]](), [], []
        for row in self:
            if row.cause:
                rejected.append(Rejection(row.line, row.cause))
            else:
                answers.setdefault(row.line if self.annotator is None else row.pair.key(), []).append(row)
        for row, *others in answers.values():
            lead = sum(2 * one.label - 1 for one in (row, *others) if one.label is not None)
            id, topic = row.extra.get(id_column, str(row.line)), row.extra.get("topic", "")
            pairs.append(LabelledPair(row.pair, int(lead > 0) if lead else None, id, topic, row.grade))
        return pairs, rejected

    def _fates(self, cells: list[str]) -> Iterator[tuple[str, str, str]]:
        """Each column that drops or reverses this row's label, with its cell and which of the two it does."""
        for n in self._reviews:
            if fate := labels.fate(self.table.columns[n], cells[n]):
                is_option = self.table.columns[self.label or 0] == "accept"  # to reject a task chooses no other option
                yield self.table.columns[n], cells[n][:50], labels.DROPPED if is_option else fate

    def _meaning(self, cells: list[str]) -> labels.Meaning:
        fates = [fate for _, _, fate in self._fates(cells)]
        if self.label is None or labels.DROPPED in fates:
            return labels.Meaning()
        meaning = self.meanings[labels.bare(cells[self.label])]
        if labels.REVERSED in fates and meaning.label is not None:
            if meaning.label == 0 and self._choice.same:
                return labels.Meaning()  # to reject one of several kinds of different does not say "the same"
            return labels.Meaning(1 - meaning.label)
        return meaning

    def _read_labels(self, name: str, cells: Counter[str]) -> dict[str, labels.Meaning]:
        same, cut = self._choice.same, self._choice.positive_from
        if self.table.is_pit and name == "judgement" and not same:
            return {cell: labels.pit_meaning(cell, cut) for cell in cells}
        titles = (self.name, name, f"{self.table.columns[self.a]} {self.table.columns[self.b]}")
        is_nli = any(names.mentions(names.NLI, title) for title in titles) and not columns.is_export(self.table)
        found = labels.meanings(name, cells, same, cut, is_nli=is_nli)
        if same and (different := [cell for cell in found if found[cell].label == 0]):
            self.notes.append(f"Read as different meaning: {labels.listed(different)}.")
        if any(names.number(cell) == -1 and found[cell].label is None for cell in found):
            self.notes.append(f'-1 in "{name}" was read as "no label", as in GLUE. If not, give a cut-off.')
        if not same and cut is None and 0 in map(names.number, found) and self._resembles_nli():
            self.notes.append(
                f'0 in "{name}" was read as different. If it is entailment, as in RTE, name 0 as the same.'
            )
        if self.annotator is not None:
            self.notes.append(f'Each row is the answer of the person in "{self.table.columns[self.annotator]}".')
        return found

    def _resembles_nli(self) -> bool:
        """RTE has the very columns of GLUE's paraphrase tasks, and a premise is longer than its hypothesis."""
        first, second = (median(map(len, self.table.values(n) or [""])) for n in (self.a, self.b))
        return "idx" in self.table.columns or first > 1.5 * second


class SentenceList(NamedTuple):
    table: Table
    columns: list[str]  # those that hold the texts
    parts: dict[int, tuple[str, ...]]  # by line, a row's cells in those columns
    sentences: dict[int, str]  # the same, with a line break between them
    rejected: list[Rejection]
    notes: list[str]


def read_pairs(source: TableSource, choice: Choice | None = None) -> PairFile:
    """Open a table of pairs, or raise an InputError that says what is unclear about it and how to settle that."""
    choice = choice or Choice()
    with about_file(name := name_of(source)):
        if choice.positive_from is not None and (choice.same or not math.isfinite(choice.positive_from)):
            cause = "a cut-off and named values do not go together." if choice.same else "the cut-off is not a number."
            raise InputError(cause, labels.CUT_GRADES, labels.NAME_SAME)
        return PairFile(name, choose_table(open_sheets(source), choice, columns.sentence_columns), choice)


def read_sentences(source: TableSource, choice: Choice | None = None) -> SentenceList:
    """A text file with a sentence a line, or the `choice.columns` of any table. Repeats are kept."""
    choice = choice or Choice()
    with about_file(name_of(source)):
        sheets = open_sheets(source, prose=choice.a is None and not choice.columns)
        return list_sentences(choose_table(sheets, choice, columns.list_columns), choice)


def list_sentences(table: Table, choice: Choice) -> SentenceList:
    table.check_row_ends()
    places = columns.list_columns(table, choice)
    found = SentenceList(table, [table.columns[n] for n in places], {}, {}, [], list(table.notes))
    for count, (line, cells, fault) in enumerate(table.rows(once=True), 1):
        check_limit(count, "rows")
        parts = tuple(cells[n] for n in places)
        text = "\n".join(part for part in parts if part.strip())
        if cause := fault or _not_text(parts) or Pair(text, text).fault():
            found.rejected.append(Rejection(line, cause.replace("first sentence", "sentence")))
        else:
            found.parts[line], found.sentences[line] = parts, text
    return found


def open_sheets(source: TableSource, *, prose: bool = False) -> list[Sheet]:
    """A file's format is told by its contents. With `prose`, a text file that is no table has one item a line."""
    if not isinstance(source, str | os.PathLike | Upload):
        return [records.read_memory(source)]
    data = read_bytes(source, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. Split it into parts.")
    if data.startswith(b"PK\x03\x04"):
        from paraphrase.files.workbook import read_workbook

        return read_workbook(data)
    if data.startswith(b"PAR1"):
        return [records.read_parquet(data)]
    for signatures, message in OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise InputError(message)
    dialect, suffix = find_encoding(data), Path(name_of(source)).suffix.lower().lstrip(".")
    head = "".join(line[:1000] for line in islice(filter(str.strip, dialect.lines(data)), 3))
    if head and (suffix in ("json", "jsonl", "ndjson") or re.match(r'\s*(\[\s*)?[{[]\s*"', head)):
        return [records.read_json(data, dialect)]
    return [delimited.read_delimited(data, dialect, suffix, prose=prose)]


def choose_table(sheets: list[Sheet], choice: Choice, check: Callable[[Table, Choice], object]) -> Table:
    """The sheet that was asked for, or else the only one that passes `check`."""
    titles = ", ".join(sheet.title for sheet in sheets)
    if not sheets:
        raise InputError("it is empty.")
    if choice.sheet is not None:
        sheets = [sheet for sheet in sheets if sheet.title.casefold() == choice.sheet.casefold()]
        if not sheets:
            remedy = f"Choose from {titles}." if titles else "Only workbooks have sheets, so name none."
            raise InputError(f'it has no sheet "{choice.sheet}". {remedy}')
    expected = [name for name in (choice.a, choice.b, *choice.columns) if name]
    if len(sheets) == 1:
        return find_table(sheets[0], choice.header, expected)
    fitting = []
    for sheet in sheets:
        with suppress(InputError):
            check(table := find_table(sheet, choice.header, expected), choice)
            fitting.append(table)
    # A page of remarks has no header, and is shorter than the table that it is about.
    longest = max((len(table.sample) for table in fitting if table.header), default=0)
    fitting = [table for table in fitting if table.header or len(table.sample) >= longest]
    if len(fitting) != 1:
        raise InputError(f"it is not clear which sheet to read ({titles}).", Remedy("choose one", ("sheet",)))
    return replace(fitting[0], notes=(f'The sheet "{fitting[0].sheet.title}" was read.', *fitting[0].notes))


def _not_text(cells: Iterable[str]) -> str | None:
    is_text = not any(isinstance(cell, NotText) for cell in cells)
    return None if is_text else "a sentence is a list, an object or a formula with no stored value, not text"
