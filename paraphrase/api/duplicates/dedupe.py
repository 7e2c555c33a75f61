"""De-duplicate a table: every row gets a group, and one row of each group is kept."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from paraphrase.api.duplicates.listing import Listing, read_listing
from paraphrase.api.duplicates.models import models
from paraphrase.api.exports import Export
from paraphrase.api.frames import returning_frame, warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import is_same
from paraphrase.core.messages import counted
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.grouping import CANDIDATES, DuplicateGroup, Grouping, group
from paraphrase.duplicates.repeats import Repeats
from paraphrase.duplicates.shortlist import NEIGHBOURS, Shortlist, shortlist
from paraphrase.errors import InputError, Remedy
from paraphrase.files.table import TableSource
from paraphrase.files.writer import Columns
from paraphrase.scorers.function import ScoreFunction
from paraphrase.store.records import Project, project_name

USUAL_THRESHOLD = 0.7  # above a lone pair's: a list offers each row many near misses, and a wrong merge removes it

Keep = Literal["central", "first"]

ADDED: Columns = {"line": int, "group": int, "keep": bool, "duplicate_of": int, "score": float}
CLOSE_CALLS = 5


class RowFate(NamedTuple):
    """The columns that are added to a row."""

    line: int
    group: int
    keep: bool
    duplicate_of: int | None
    score: float | None


class CloseCall(NamedTuple):
    lines: tuple[int, int]
    a: str
    b: str
    score: float
    paraphrase: bool


@dataclass(frozen=True)
class Deduped:
    """A table with its groups, and all that is needed to group it again at another threshold."""

    listing: Listing
    shortlist: Shortlist
    grouping: Grouping
    scorer: str
    signature: str
    threshold: float
    candidates: int
    decisions: Decisions
    kept_only: bool = False

    def regrouped(self, threshold: float, decisions: Decisions) -> Deduped:
        """From the scores in hand: no model runs."""
        if (threshold, decisions) == (self.threshold, self.decisions):
            return self
        again = group(self.shortlist, threshold, decisions, scores=self.grouping.scores, candidates=self.candidates)
        return replace(self, grouping=again, threshold=threshold, decisions=decisions)

    @cached_property
    def fates(self) -> list[RowFate]:
        """In the table's order, which also numbers the groups. A row that could not be compared is kept."""
        removed: dict[int, tuple[int, float]] = {}
        for keeper, members in self.grouping.groups:
            kept = self.shortlist.lines(keeper)[0]
            for rank, score in {keeper: None, **members}.items():
                lines = (line for line in self.shortlist.lines(rank) if line != kept)
                removed |= dict.fromkeys(lines, (kept, 1.0 if score is None else score))
        numbers: dict[int, int] = {}
        fates = []
        for line in self.listing.rows:
            original, likeness = removed.get(line, (None, None))
            number = numbers.setdefault(original or line, len(numbers) + 1)
            fates.append(RowFate(line, number, original is None, original, likeness))
        return fates

    @cached_property
    def removed(self) -> int:
        return sum(self.size(found) - 1 for found in self.grouping.groups)

    def size(self, found: DuplicateGroup) -> int:
        """In rows, so exact repeats count."""
        return sum(len(self.shortlist.lines(rank)) for rank in (found.keeper, *found.members))

    def table(self, *, kept_only: bool = False) -> Export:
        """Every row with the added columns; or the kept rows, just as they came."""
        rows = self.listing.rows
        if kept_only:
            return Export(self.listing.columns, (rows[fate.line] for fate in self.fates if fate.keep))
        return Export(self.listing.beside(ADDED) | ADDED, ([*rows[fate.line], *fate] for fate in self.fates))

    def frame(self) -> Any:
        warn([*self.listing.remarks(), *([self.summary()] if self.grouping.unjudged else [])])
        lines = [fate.line for fate in self.fates if fate.keep or not self.kept_only]
        return self.listing.result_frame(lines, *self.table(kept_only=self.kept_only), self.report())

    def counts(self) -> dict[str, int]:
        return {
            "rows": len(self.listing.rows),
            "kept": len(self.listing.rows) - self.removed,
            "removed": self.removed,
            "groups": len(self.grouping.groups),
            "exact_repeats": len(self.listing.texts) - len(self.shortlist),
            "judged": len(self.grouping.scores),
            "unjudged": self.grouping.unjudged,
            "not_compared": len(self.listing.rejected),
        }

    def summary(self) -> str:
        count = self.counts()
        parts = [
            f"{counted(count['rows'], 'row')}: {count['kept']:,} kept and {count['removed']:,} removed, "
            f"from {counted(count['groups'], 'group')} of duplicates.",
            f"{counted(count['exact_repeats'], 'exact repeat')}; {counted(count['judged'], 'pair')} judged, "
            f"among rows with a cosine of {self.shortlist.min_cosine:g} or more.",
        ]
        if count["unjudged"]:
            parts.append(f"Left unjudged: {counted(count['unjudged'], 'less similar candidate')}.")
        if count["not_compared"]:
            parts.append(f"{counted(count['not_compared'], 'row')} kept without being compared.")
        return " ".join(parts)

    def closest_calls(self) -> list[CloseCall]:
        """The judged pairs whose scores lie nearest to the threshold."""
        found, scores = self.shortlist, self.grouping.scores
        closest = heapq.nsmallest(CLOSE_CALLS, scores.items(), key=lambda item: abs(item[1] - self.threshold))
        return [
            CloseCall((found.lines(a)[0], found.lines(b)[0]), *found.pair(a, b), score, is_same(score, self.threshold))
            for (a, b), score in closest
        ]

    def report(self) -> dict[str, Any]:
        calls = [call._asdict() for call in self.closest_calls()]
        judge = {"scorer": self.scorer, "threshold": self.threshold, "signature": self.signature}
        return {
            "text": self.summary(),
            **self.counts(),
            "min_cosine": self.shortlist.min_cosine,
            "closest_calls": calls,
            **judge,
        }


def find_duplicates(
    table: TableSource | Listing,
    column: str | None = None,
    *,
    scorer: str | ScoreFunction | None = None,
    threshold: float | None = None,
    kept_only: bool = False,
    keep: Keep = "central",
    keep_highest: str | None = None,
    candidates: int = CANDIDATES,
    min_cosine: float | None = None,
    project: str | Project | None = None,
    cluster: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Deduped:
    """The table with the added columns `line`, `group`, `keep`, `duplicate_of` and `score`.

    A frame keeps its types and its index, and its lines count from 1. Polars in gives Polars out; else pandas, with
    the counts and the closest calls in `attrs["summary"]`.

    Args:
        table: Strings, dictionaries, a frame or one of its columns, or a file's path.
        column: The column of texts, by name or number, where it is not found by itself.
        scorer: The judge. By default `intent-fast`, with `intent` for its close calls.
        threshold: The lowest score of a duplicate. By default a named scorer's or a saved one, and otherwise 0.7.
        kept_only: Give only the kept rows, as they came.
        keep: Keep the most central row of a group, or its first.
        keep_highest: Keep instead the row with the highest number or date in this column.
        candidates: The most groups to judge a row against.
        min_cosine: Judge no rows that are less alike than this: by default 0.5, and up to 0.65 in a long list.
        project: Obey this project's labels, chosen keepers and threshold.
        cluster: A Dask scheduler's address, to embed and judge on its workers.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
        progress: Called often with a note, the work done and its total.
    """
    workspace, listing = current_workspace(), read_listing(table, column, sheet=sheet, header=header)
    if keep not in get_args(Keep) or (keep == "first" and keep_highest is not None):
        raise InputError('The row to keep is the most "central", the "first", or the highest in a column. Choose one.')
    if not 1 <= candidates <= NEIGHBOURS:
        raise InputError(f"A row has 1 to {NEIGHBOURS} candidates.", Remedy("give such a number", ("candidates",)))
    if min_cosine is not None and not -1 <= min_cosine <= 1:
        raise InputError("A cosine lies between -1 and 1.", Remedy("give such a number", ("min_cosine",)))
    texts = listing.texts if keep_highest is None else listing.highest_first(keep_highest)
    said = decisions(workspace, project)
    repeats = Repeats(texts, [pair for pair, label in said.labels if not label])
    central = keep == "central" and keep_highest is None
    progress("Loading the models")
    within = None if project is None else project_name(project)
    with models(
        workspace, scorer, threshold=threshold, project=within, cluster=cluster, least_threshold=USUAL_THRESHOLD
    ) as run:
        found = shortlist(
            repeats, run.embed, central=central, chosen=said.keepers, min_cosine=min_cosine, progress=progress
        )
        grouping = group(found, run.threshold, said, judge=run.judge, candidates=candidates, progress=progress)
    return Deduped(listing, found, grouping, run.name, run.signature, run.threshold, candidates, said, kept_only)


dedupe = returning_frame(find_duplicates, "dedupe")


def decisions(workspace: Workspace, project: str | Project | None) -> Decisions:
    """A project's final labels, and the keepers that were chosen in it."""
    if project is None:
        return Decisions()
    seen = workspace.store.projects.get(project)
    items = workspace.store.labels.items(seen, answered=True)
    labels = [(item.pair, item.label) for item in items if item.label is not None]
    return Decisions(labels, workspace.store.preferences.get(keepers_key(seen)) or [])


def keepers_key(project: Project) -> str:
    return f"project/{project.id}/keepers"
