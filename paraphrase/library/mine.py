"""`paraphrase.mine`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paraphrase import api
from paraphrase.files.columns import Choice
from paraphrase.files.reader import read_sentences
from paraphrase.files.table import TableSource, name_of
from paraphrase.library.current import workspace
from paraphrase.library.tables import is_polars, to_frame, warn


def mine(
    sentences: TableSource,
    column: str | None = None,
    *,
    scorer: str | Callable[..., Any] = "neural",
    top: int | None = None,
    groups: bool = False,
    judge: int | None = None,
    project: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Any:
    """The likeliest duplicates in a list, best first, as a frame of `a`, `b`, `score` and `paraphrase`.

    Args:
        sentences: Strings, a frame or one of its columns, or a file's path. Polars in gives Polars out; else pandas.
        column: A table's column of sentences, where it is not found by itself.
        scorer: As for `score`.
        top: Give only the best pairs, or the largest groups.
        groups: Give `group`, `line` and `sentence` for each member of a group of duplicates. Lines count from 1.
        judge: The most pairs to score: 2,000, or twice `top`; no limit for `groups`. A warning says if more were left.
        project: Also queue the pairs there, unlabelled, with hard negatives.
        sheet, header: A workbook's sheet, and whether a file's first row names its columns.
    """
    choice = Choice(a=column, sheet=sheet, header=header)
    lines, rejected, notes, _ = read_sentences(sentences, choice)
    mined = api.mine.mine(workspace(), lines, scorer, top=top, judge=judge, groups=groups, project=project)
    warn([*notes, mined.summary()] if mined.unjudged else notes, rejected)
    if project is not None:
        api.mine.queue(workspace(), mined, project, name_of(sentences), top)
    table = api.mine.group_table(mined, lines, top) if groups else api.mine.pair_table(mined, top)
    return to_frame(*table, polars=is_polars(sentences))
