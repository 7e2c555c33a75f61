"""The one reader of users' files: pairs for scoring, evaluating and importing, and plain lists for mining."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from statistics import median
from typing import NamedTuple

from paraphrase.core.messages import counted
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.errors import InputError, Remedy
from paraphrase.files import columns, labels, names
from paraphrase.files.columns import Choice
from paraphrase.files.formats.sheet import Nested, Sheet, check_limit
from paraphrase.files.table import Table, TableSource, about_file, find_table, name_of, open_sheets

NOTED_REVIEWS = 10
NAMED_REJECTIONS = 3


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
        self.notes = _header_notes(table)  # what was assumed, for the user to see
        self.label = columns.label_column(table, choice, (self.a, self.b), self.notes)
        self.annotator = None if self.label is None else columns.annotator_column(table, (self.a, self.b, self.label))
        self._reviews = columns.review_columns(table, self.label)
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

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[PairRow]:
        """Every row in the file's order, duplicates and rejected rows too."""
        for line, cells, fault in self.table.rows(once=self.label is None):
            pair = Pair(cells[self.a], cells[self.b])
            extra = {name: names.storable(cells[n]) for n, name in self._others if cells[n]}
            if isinstance(pair.a, Nested) or isinstance(pair.b, Nested):
                fault = "a sentence is a list or an object, not text"
            fault = fault or pair.fault()
            label, grade, fault = labels.Meaning(fault=fault) if fault else self._meaning(cells)
            who = None if self.annotator is None else " ".join(names.storable(cells[self.annotator]).split()) or None
            yield PairRow(line, pair, label, extra, fault, grade, who)

    @property
    def other_columns(self) -> list[str]:
        return [name for _, name in self._others]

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
            # Among several kinds of different, to reject one does not say that the pair is the same.
            return labels.Meaning(0 if meaning.label else None if self._choice.same else 1)
        return meaning

    def _read_labels(self, name: str, cells: Counter[str]) -> dict[str, labels.Meaning]:
        same, cut = self._choice.same, self._choice.positive_from
        if self.table.is_pit and name == "judgement" and not same:
            return labels.pit_meanings(cells, cut)
        is_nli = names.is_nli(self.name, name, f"{self.table.columns[self.a]} {self.table.columns[self.b]}")
        found = labels.meanings(name, cells, same, cut, is_nli=is_nli and not columns.is_export(self.table))
        if same and (different := [cell for cell in found if found[cell].label == 0]):
            self.notes.append(f"Read as different meaning: {labels.listed(different)}.")
        if any(labels.number(cell) == -1 and found[cell].label is None for cell in found):
            self.notes.append(f'-1 in "{name}" was read as "no label", as in GLUE. If not, give a cut-off.')
        if not same and cut is None and 0 in map(labels.number, found) and self._resembles_nli():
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
    sentences: dict[int, str]  # by line
    rejected: list[Rejection]
    notes: list[str]
    table: Table  # every column as it was typed; its rows have the same lines


def read_pairs(source: TableSource, choice: Choice | None = None) -> PairFile:
    """Open a table of pairs, or raise an InputError that says what is unclear about it and how to settle that."""
    choice = choice or Choice()
    with about_file(name := name_of(source)):
        if choice.positive_from is not None and (choice.same or not math.isfinite(choice.positive_from)):
            cause = "a cut-off and named values do not go together." if choice.same else "the cut-off is not a number."
            raise InputError(cause, labels.CUT_GRADES, labels.NAME_SAME)
        return PairFile(name, choose_table(open_sheets(source), choice, columns.sentence_columns), choice)


def read_sentences(source: TableSource, choice: Choice | None = None) -> SentenceList:
    """A text file with a sentence a line, or the column `choice.a` of any table. Repeats are kept."""
    choice = choice or Choice()
    with about_file(name_of(source)):
        sheets = open_sheets(source, prose=choice.a is None)
        return list_sentences(choose_table(sheets, choice, columns.list_column), choice)


def list_sentences(table: Table, choice: Choice) -> SentenceList:
    column, found = columns.list_column(table, choice), SentenceList({}, [], _header_notes(table), table)
    for count, (line, cells, fault) in enumerate(table.rows(once=True), 1):
        check_limit(count, "rows")
        if cause := fault or Pair(cells[column], cells[column]).fault():
            found.rejected.append(Rejection(line, cause.replace("first sentence", "sentence")))
        else:
            found.sentences[line] = cells[column]
    return found


def choose_table(sheets: list[Sheet], choice: Choice, check: Callable[[Table, Choice], object]) -> Table:
    """The sheet that was asked for, or else the only one that passes `check`."""
    titles = ", ".join(sheet.title for sheet in sheets)
    if not sheets:
        raise InputError("it is empty. Add a row for each pair and try again.")
    if choice.sheet is not None:
        sheets = [sheet for sheet in sheets if sheet.title.casefold() == choice.sheet.casefold()]
        if not sheets:
            remedy = f"Choose from {titles}." if titles else "Only workbooks have sheets, so name none."
            raise InputError(f'it has no sheet "{choice.sheet}". {remedy}')
    expected = [name for name in (choice.a, choice.b) if name]
    if len(sheets) == 1:
        return find_table(sheets[0], choice.header, expected)
    fitting = []
    for sheet in sheets:
        with suppress(InputError):
            check(table := find_table(sheet, choice.header, expected), choice)
            fitting.append(table)
    if len(fitting) != 1:
        raise InputError(f"it is not clear which sheet to read ({titles}).", Remedy("choose one", ("sheet",)))
    return fitting[0]


def _header_notes(table: Table) -> list[str]:
    header = table.header
    if header is None or (header.line == 1 and len(header.cells) > 1 and any(map(names.is_usual, header.cells))):
        return []
    return [f"Line {header.line} was read as the header ({', '.join(table.columns)[:120]})."]
