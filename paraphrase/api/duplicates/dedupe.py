"""De-duplicate a table: remove the rows that surely repeat another, and point out those that may."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, get_args

from paraphrase.api.duplicates.listing import Listing, TextColumns, read_listing
from paraphrase.api.duplicates.models import RunModels, run_models
from paraphrase.api.duplicates.project import Keep, Settings, TableProject, digest
from paraphrase.api.frames import returning_frame, warn
from paraphrase.core.messages import counted
from paraphrase.core.progress import Progress, silent
from paraphrase.core.sentences import identity
from paraphrase.duplicates.candidates import NEIGHBOURS, Candidates, find_candidates
from paraphrase.duplicates.decisions import ChosenRow, Decisions
from paraphrase.duplicates.grouping import Grouping, Limits, group
from paraphrase.duplicates.repeats import Repeats
from paraphrase.errors import InputError, Remedy
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.table import TableSource
from paraphrase.files.writer import Columns
from paraphrase.scorers import ScoreFunction

ADDED: Columns = {
    "line": int,
    "group": int,
    "keep": bool,
    "duplicate_of": int,
    "score": float,
    "possible_duplicate_of": int,
}
CLOSEST_CALLS = 5
NAMED_COLUMNS = 5

_IDENTIFIER = re.compile(r"(?=\S*\d)\S+")
_ID_HEADING = re.compile(r"(?i:\b|_)(?i:id|uuid|key|no|number|ref)\b|[a-z]I[dD]\b")


class RowFate(NamedTuple):
    """The columns that are added to a row."""

    line: int
    group: int
    keep: bool
    duplicate_of: int | None
    score: float | None
    possible_duplicate_of: int | None


@dataclass(frozen=True)
class Deduped:
    """A table with its groups, and all that is needed to group it again after a decision."""

    listing: Listing
    candidates: Candidates
    models: RunModels
    limits: Limits
    decisions: Decisions
    grouping: Grouping
    kept_only: bool = False

    def with_decisions(self, decisions: Decisions) -> Deduped:
        """What a new run would give. Only pairs that have not been judged before cost any time."""
        if decisions == self.decisions:
            return self
        grouping = group(self.candidates, self.models.rows, self.limits, decisions)
        return replace(self, decisions=decisions, grouping=grouping)

    @cached_property
    def numbers(self) -> dict[int, int]:
        """By line, the number of the row's text."""
        return {line: number for number, lines in enumerate(self.candidates.repeats.lines) for line in lines}

    @cached_property
    def chosen(self) -> dict[int, ChosenRow]:
        return self.find_chosen(self.decisions)

    def find_chosen(self, decisions: Decisions) -> dict[int, ChosenRow]:
        """By line. Among the repeats of its text, a chosen row is the one that has most of its cells."""
        found: dict[int, ChosenRow] = {}
        for row in sorted(decisions.chosen, key=lambda row: row.alone):
            number = self.candidates.repeats.find_labelled(row.text)
            lines = [] if number is None else self.candidates.repeats.lines[number]
            if free := [line for line in lines if line not in found]:
                shared = [len({*row.cells} & {*self.chosen_row(line).cells}) for line in free]
                found[free[shared.index(max(shared))]] = row
        return found

    def chosen_row(self, line: int, *, alone: bool = False) -> ChosenRow:
        return ChosenRow(self.listing.text(line), tuple(map(digest, self.listing.cells[line])), alone)

    @cached_property
    def kept_lines(self) -> dict[int, int]:
        """By its number, the line of each text that is kept."""
        lines = {number: self.candidates.repeats.lines[number][0] for number in self.grouping.keepers.values()}
        chosen = {self.numbers[line]: line for line, row in reversed(self.chosen.items()) if not row.alone}
        return lines | {number: line for number, line in chosen.items() if number in lines}

    @cached_property
    def fates(self) -> dict[int, RowFate]:
        """By line, in the table's order, which also numbers the groups. A row that could not be compared is kept."""
        groups: dict[int, int] = {}
        fates = {}
        for line in self.listing.cells:
            kept, score, possible = line, None, None
            if line in self.numbers and not (line in self.chosen and self.chosen[line].alone):
                number = self.numbers[line]
                kept = self.kept_lines[keeper := self.grouping.keepers[number]]
                if kept != line:
                    verdict = self.grouping.verdicts.get((keeper, number))
                    score = verdict.score if verdict else 1.0
                elif number in self.grouping.possible:
                    possible = self.kept_lines[self.grouping.possible[number]]
            original = None if kept == line else kept
            fates[line] = RowFate(
                line, groups.setdefault(kept, len(groups) + 1), kept == line, original, score, possible
            )
        return fates

    @cached_property
    def removed(self) -> dict[int, int]:
        """By the line of each removed row, that of its keeper."""
        return {line: fate.duplicate_of for line, fate in self.fates.items() if fate.duplicate_of}

    @cached_property
    def possible(self) -> dict[int, int]:
        """By the line of each possible duplicate, that of the row that it may repeat. The likeliest come first."""
        lines = self.kept_lines
        return {lines[number]: lines[original] for number, original in self.grouping.possible.items()}

    @cached_property
    def groups(self) -> dict[int, list[int]]:
        """By a keeper's line, those of the rows that were removed in its favour."""
        members = defaultdict(list)
        for line, keeper in self.removed.items():
            members[keeper].append(line)
        return dict(members)

    def output(self, *, kept_only: bool = False) -> Output:
        """Every row with the added columns; or the kept rows, just as they came."""
        if kept_only:
            return Output(self.listing.table, [OutputRow(line) for line, fate in self.fates.items() if fate.keep])
        return Output(self.listing.table, [OutputRow(line, fate) for line, fate in self.fates.items()], ADDED)

    def frame(self) -> Any:
        warn(self.remarks())
        return self.listing.frame(self.output(kept_only=self.kept_only), self.report())

    def counts(self) -> dict[str, int]:
        return {
            "rows": len(self.fates),
            "kept": len(self.fates) - len(self.removed),
            "removed": len(self.removed),
            "possible_duplicates": len(self.possible),
            "groups": len(self.groups),
            "exact_repeats": sum(self.numbers[line] == self.numbers[kept] for line, kept in self.removed.items()),
            "judged": len(self.grouping.verdicts),
            "not_compared": len(self.listing.rejected),
        }

    def summary(self) -> str:
        count = self.counts()
        unread = (
            f" {counted(count['not_compared'], 'row')} kept without being compared." if self.listing.rejected else ""
        )
        return (
            f"{counted(count['rows'], 'row')}: {count['kept']:,} kept and {count['removed']:,} removed. "
            f"{counted(count['possible_duplicates'], 'possible duplicate')} kept for review.{unread}"
        )

    def remarks(self) -> list[str]:
        return [*self.listing.remarks(), *self.models.remarks(), *self._lost_cells()]

    def report(self) -> dict[str, Any]:
        scorer = self.models.scorer
        least_sure = heapq.nsmallest(CLOSEST_CALLS, self.removed, key=lambda line: self.fates[line].score or 0)
        calls = [
            {
                "lines": (self.removed[line], line),
                "a": self.listing.text(self.removed[line]),
                "b": self.listing.text(line),
                "score": self.fates[line].score,
                "paraphrase": True,
            }
            for line in least_sure
        ]
        removals = [{"line": line, "duplicate_of": kept} for line, kept in self.removed.items() if self.kept_only]
        return {
            "text": self.summary(),
            "remarks": self.remarks(),
            **self.counts(),
            "min_cosine": self.limits.likely_cosine,
            "closest_calls": calls,
            "removed_rows": removals if self.kept_only else None,
            "scorer": scorer.name,
            "threshold": self.models.removes_from,
            "signature": scorer.signature,
        }

    def _lost_cells(self) -> list[str]:
        """Where a removed row held something that its keeper lacks, such as another answer to one question."""
        cells, columns = self.listing.cells, self.listing.table.columns
        lost = Counter[int]()
        for line, kept in self.removed.items():
            pairs = enumerate(zip(cells[line], cells[kept], strict=True))
            lost.update(n for n, (own, theirs) in pairs if own.strip() and identity(own) != identity(theirs))
        named = [n for n in sorted(lost) if columns[n] not in self.listing.compared and not self._holds_ids(n)]
        if not named:
            return []
        places = [f'"{columns[n]}" ({counted(lost[n], "row")})' for n in named[:NAMED_COLUMNS]]
        more = f" and {len(named) - len(places)} more" if named[NAMED_COLUMNS:] else ""
        return [
            f"Removed rows differ from their keepers in {', '.join(places)}{more}. "
            "To keep such rows, compare that column too."
        ]

    def _holds_ids(self, column: int) -> bool:
        """Prices and dates may all differ too, so ids must also stand first or be headed as such."""
        if column > 0 and not _ID_HEADING.search(self.listing.table.columns[column]):
            return False
        values = [cells[column].strip() for cells in self.listing.cells.values() if cells[column].strip()]
        return len(set(values)) == len(values) and all(map(_IDENTIFIER.fullmatch, values))


def find_duplicates(
    table: TableSource | Listing,
    column: TextColumns = None,
    *,
    scorer: str | ScoreFunction | None = None,
    threshold: float | None = None,
    kept_only: bool = False,
    keep: Keep | None = None,
    keep_highest: str | None = None,
    candidates: int = 3,
    min_cosine: float | None = None,
    project: str | None = None,
    cluster: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Deduped:
    """The table, with the added columns `line`, `group`, `keep`, `duplicate_of`, `score` and `possible_duplicate_of`.

    Only a row that surely repeats another is marked for removal. A frame keeps its types and its index, and its lines
    count from 1. Polars in gives Polars out; else pandas, with the counts in `attrs["summary"]`.

    Args:
        table: Strings, dictionaries, a frame or one of its columns, or a file's path.
        column: The column of texts, where it is not found by itself. Given several, duplicates must agree in them all.
        scorer: The judge. By default `intent`, or `multilingual` for other languages than English.
        threshold: Remove the rows that score this or more against a keeper, sure or not.
        kept_only: Give only the kept rows, as they came.
        keep: Keep a group's most typical row (central), which is the default, or its first.
        keep_highest: Keep instead the row with the highest number or date in this column.
        candidates: The most groups to judge a row against.
        min_cosine: Pass over rows that are less alike than this. By default it rises with the length of the table.
        project: Obey this project's labels, keepers, keep rule and threshold.
        cluster: A Dask scheduler's address, to embed and judge on its workers.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    if keep not in (None, *get_args(Keep)) or (keep == "first" and keep_highest is not None):
        raise InputError('The row to keep is the most "central", the "first", or the highest in a column. Choose one.')
    if not 1 <= candidates <= NEIGHBOURS:
        raise InputError(f"A row has 1 to {NEIGHBOURS} candidates.", Remedy("give such a number", ("candidates",)))
    if min_cosine is not None and not -1 <= min_cosine <= 1:
        raise InputError("A cosine lies between -1 and 1.", Remedy("give such a number", ("min_cosine",)))

    listing = read_listing(table, column, sheet=sheet, header=header)
    held = None if project is None else TableProject.existing(project)
    decisions, remembered = (held.decisions(), held.settings()) if held else (Decisions(), Settings())
    if keep is None and keep_highest is None:
        keep, keep_highest = remembered.keep, remembered.keep_highest
    if threshold is None and scorer is None:
        threshold = remembered.threshold
    texts = listing.texts if keep_highest is None else listing.highest_first(keep_highest)
    repeats = Repeats(texts, decisions.different())

    progress("Loading the models")
    with run_models([listing], scorer, threshold=threshold, project=project, cluster=cluster) as models:
        central = keep != "first" and keep_highest is None
        found = find_candidates(repeats, models.embed, central=central, progress=progress)
        limits = models.limits(len(repeats), min_cosine, candidates)
        grouping = group(found, models.rows, limits, decisions, progress)
    return Deduped(listing, found, models, limits, decisions, grouping, kept_only)


dedupe = returning_frame(find_duplicates, "dedupe")
