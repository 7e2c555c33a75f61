"""`paraphrase.evaluate`."""

from __future__ import annotations

from collections.abc import Iterable

from paraphrase import api
from paraphrase.files.columns import Choice
from paraphrase.files.table import TableSource
from paraphrase.library.current import workspace
from paraphrase.library.tables import warn
from paraphrase.scorers.function import ScoreFunction


def evaluate(
    pairs: TableSource,
    scorer: str | ScoreFunction = "neural",
    *,
    against: str | ScoreFunction | None = None,
    split: str | None = None,
    threshold: float | None = None,
    fresh: bool = False,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    same: str | float | Iterable[str | float] = (),
    positive_from: float | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> api.evaluate.Measurement:
    """Measure a scorer on labelled pairs: `evaluate("msrpc").accuracy`, `evaluate(frame, my_function).f1`.

    The result has an attribute for each key of `paraphrase evaluate --json`. An undefined figure is None.

    Args:
        pairs: A corpus's name, a file's path, a list of `(a, b, label)`, or a pandas or Polars frame.
        scorer: A scorer's name, `"hf:NAME_OR_FOLDER"`, or any function from a list of pairs to scores in [0, 1].
        against: A second scorer, for a paired test. It keeps its own threshold.
        split: A corpus's `"test"` (the default), `"dev"` or `"train"`.
        threshold: In place of the scorer's own, which for a function is 0.5.
        fresh: Compute every score, reusing none.
        a, b, label: A table's columns, where they are not found by themselves.
        same, positive_from: The labels that mean the same, or the lowest grade that does.
        sheet, header: A workbook's sheet, and whether a file's first row names its columns.
    """
    choice = Choice(a, b, label, positive_from, sheet, header).with_same(same)
    labelled = api.evaluate.load(workspace(), pairs, split, choice)
    warn(labelled.notes, labelled.rejected)
    return api.evaluate.measure(workspace(), labelled, scorer, against=against, threshold=threshold, fresh=fresh)
