"""Find the sentences in a list that mean the same, and queue pairs of them for labelling."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from paraphrase.api.duplicates.models import models
from paraphrase.api.exports import Export
from paraphrase.api.frames import is_polars, returning_frame, to_frame, warn
from paraphrase.api.imports import Receipt, import_rows
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import mining
from paraphrase.duplicates.mining import Mined
from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.reader import SentenceList, left_out, read_sentences
from paraphrase.files.table import TableSource, name_of
from paraphrase.scorers.function import ScoreFunction
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Project, check_name

JUDGED = 2_000


@dataclass(frozen=True)
class MinedList:
    listed: SentenceList
    mined: Mined
    table: Export
    queued: Receipt | None
    is_polars: bool

    def remarks(self) -> list[str]:
        return [*self.listed.notes, *left_out(self.listed.rejected)]

    def frame(self) -> Any:
        warn([*self.remarks(), *([self.mined.summary()] if self.mined.unjudged else [])])
        return to_frame(*self.table, polars=self.is_polars)


def mine_list(
    sentences: TableSource,
    column: str | None = None,
    *,
    scorer: str | ScoreFunction = "neural",
    top: int | None = None,
    groups: bool = False,
    judge: int | None = None,
    project: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> MinedList:
    """The likeliest duplicates in a list, best first, with the columns `a`, `b`, `score` and `paraphrase`.

    Args:
        sentences: Strings, a frame or one of its columns, or a file's path. Polars in gives Polars out; else pandas.
        column: The column of sentences, by name or number, where it is not found by itself.
        scorer: The judge: a scorer's name, or hf:NAME.
        top: Give only the best pairs, or the largest groups.
        groups: Give `group`, `line` and `sentence` for each member of a group of duplicates, instead of pairs.
        judge: The most pairs to score: 2,000, or twice `top`; no limit for `groups`.
        project: Also queue the pairs there, unlabelled, with hard negatives.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    workspace, listed = current_workspace(), read_sentences(sentences, Choice(a=column, sheet=sheet, header=header))
    lines = listed.sentences
    mined = mine_lines(
        workspace, lines, scorer, top=top, judge=judge, groups=groups, project=project, progress=progress
    )
    queued = None if project is None else queue(workspace, mined, project, name_of(sentences), top)
    table = group_table(mined, lines, top) if groups else pair_table(mined, top)
    return MinedList(listed, mined, table, queued, is_polars(sentences))


mine = returning_frame(mine_list, "mine")


def mine_lines(
    workspace: Workspace,
    lines: Mapping[int, str],
    scorer: str | ScoreFunction = "neural",
    *,
    top: int | None = None,
    judge: int | None = None,
    groups: bool = False,
    project: str | None = None,
    progress: Progress = silent,
) -> Mined:
    """Judge the closest pairs, enough of them for the `top` that are wanted; or all that the `groups` depend on."""
    if project is not None:
        check_name(project, "project's name")  # before the long work, rather than when it is queued
    if any(count is not None and count < 1 for count in (top, judge)):
        raise InputError("The number of pairs to give or to judge must be 1 or more.")
    progress("Loading the models")
    limit = judge if judge or groups else max(JUDGED, 2 * (top or 0))
    with models(workspace, scorer) as run:
        return mining.mine(
            lines,
            run.embed,
            run.judge,
            threshold=run.threshold,
            signature=run.signature,
            limit=limit,
            grouping=groups,
            progress=progress,
        )


def pair_table(mined: Mined, top: int | None = None) -> Export:
    rows = [(*pair, score, is_same(score, mined.threshold)) for pair, score, _ in mined.candidates[:top]]
    return Export({"a": str, "b": str, "score": float, "paraphrase": bool}, rows)


def group_table(mined: Mined, lines: Mapping[int, str], top: int | None = None) -> Export:
    rows = [(n, line, lines[line]) for n, group in enumerate(mined.groups[:top], 1) for line in group]
    return Export({"group": int, "line": int, "sentence": str}, rows)


def queue(workspace: Workspace, mined: Mined, project: str | Project, source: str, top: int | None = None) -> Receipt:
    """Add the pairs to a project, unlabelled. This can be undone like any import."""
    return import_rows(workspace, project, map(NewPair, mined.for_queue(top)), f"mined from {source}")
