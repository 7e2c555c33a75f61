"""Find the sentences in a list that mean the same, and queue pairs of them for labelling."""

from collections.abc import Mapping

from paraphrase.api.duplicates.models import models
from paraphrase.api.exports import Export
from paraphrase.api.imports import Receipt, import_rows
from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates import mining
from paraphrase.duplicates.mining import Mined
from paraphrase.errors import InputError
from paraphrase.scorers.function import ScoreFunction
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Project, check_name

JUDGED = 2_000


def mine(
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
