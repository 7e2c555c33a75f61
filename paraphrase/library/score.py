"""`paraphrase.score`."""

from __future__ import annotations

from collections.abc import Callable, Sized
from typing import Any, cast

from paraphrase import api
from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.reader import read_pairs
from paraphrase.files.table import TableSource
from paraphrase.library.current import workspace
from paraphrase.library.tables import warn
from paraphrase.scorers import Scores


def score(
    pairs: TableSource,
    scorer: str | Callable[..., Any] = "neural",
    *,
    bad_rows: api.score.BadRows = "raise",
    a: str | None = None,
    b: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Scores:
    """A NumPy array with one score in [0, 1] for each pair of texts, in order.

    Args:
        pairs: Pairs of strings, a pandas or Polars frame, a Hugging Face data set, or a file's path.
        scorer: A scorer's name, `"hf:NAME_OR_FOLDER"`, or any function from a list of pairs to their scores.
        bad_rows: With `"nan"`, a row that cannot be scored gets NaN instead of raising an InputError.
        a, b: A frame's or file's columns of sentences, where they are not found by themselves.
        sheet, header: A workbook's sheet, and whether a file's first row names its columns.
    """
    if bad_rows not in ("raise", "nan"):
        raise InputError(f'bad_rows is "raise" or "nan", not {bad_rows!r}.')
    if not (api.score.is_table(pairs) or a or b):
        return api.score.score_pairs(workspace(), cast("list[object]", pairs), scorer, bad_rows=bad_rows)
    if isinstance(pairs, Sized) and not isinstance(pairs, str) and len(pairs) == 0:
        return api.score.score_pairs(workspace(), [], scorer)
    choice = Choice(a, b, NO_LABEL, sheet=sheet, header=header)
    file = read_pairs(pairs, choice)
    warn(file.notes)
    return api.score.score_table(workspace(), file, scorer, bad_rows=bad_rows)
