"""`paraphrase.dedupe` and `paraphrase.match`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from paraphrase.core.progress import Progress, silent
from paraphrase.library.current import workspace
from paraphrase.library.tables import is_polars, to_frame, warn

if TYPE_CHECKING:
    from paraphrase.api.exports import Export
    from paraphrase.files.table import TableSource
    from paraphrase.files.writer import Columns, Rows


def dedupe(
    table: TableSource,
    column: str | None = None,
    *,
    scorer: str | Callable[..., Any] | None = None,
    threshold: float | None = None,
    kept_only: bool = False,
    keep: Literal["central", "first"] = "central",
    keep_highest: str | None = None,
    candidates: int = 3,
    min_cosine: float | None = None,
    project: str | None = None,
    cluster: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Any:
    """The table as a frame, with the added columns `line`, `group`, `keep`, `duplicate_of` and `score`.

    A frame keeps its types and its index, and its lines count from 1. Polars in gives Polars out; else pandas, with
    the counts and the closest calls in `attrs["summary"]`.

    Args:
        table: Strings, dictionaries, a frame or one of its columns, or a file's path.
        column: The column of texts, where it is not found by itself.
        scorer: The judge, as for `score`. By default `intent-fast`, with `intent` for its close calls.
        threshold: The lowest score of a duplicate. By default a named scorer's or a saved one, and otherwise 0.7.
        kept_only: Give only the kept rows, with no added column.
        keep: Keep the most central row of a group, or its first.
        keep_highest: Keep instead the row with the highest number or date in this column.
        candidates: The most groups to judge a row against. A warning says if more were left.
        min_cosine: Judge no rows that are less alike than this: by default 0.5, and up to 0.65 in a long list.
        project: Obey this project's labels, chosen keepers and threshold.
        cluster: A Dask scheduler's address, to embed and judge on its workers.
        sheet, header: A workbook's sheet, and whether a file's first row names its columns.
        progress: Called often with a note, the work done and its total.
    """
    from paraphrase.api.duplicates import dedupe as service
    from paraphrase.api.duplicates.listing import read_listing

    listing = read_listing(table := _rereadable(table), column, sheet=sheet, header=header)
    deduped = service.dedupe(
        workspace(),
        listing,
        scorer,
        threshold=threshold,
        keep=keep,
        keep_highest=keep_highest,
        candidates=candidates,
        min_cosine=min_cosine,
        project=project,
        cluster=cluster,
        progress=progress,
    )
    warn([*listing.remarks(), *([deduped.summary()] if deduped.grouping.unjudged else [])])
    lines = [fate.line for fate in deduped.fates if fate.keep or not kept_only]
    return _frame(deduped.table(kept_only=kept_only), table, lines, len(listing.columns), deduped.report())


def match(
    table: TableSource,
    against: TableSource,
    column: str | None = None,
    *,
    against_column: str | None = None,
    top: int = 1,
    scorer: str | Callable[..., Any] | None = None,
    threshold: float | None = None,
    candidates: int = 5,
    cluster: str | None = None,
    sheet: str | None = None,
    against_sheet: str | None = None,
    header: bool | None = None,
    against_header: bool | None = None,
    progress: Progress = silent,
) -> Any:
    """A frame with a row for each match: the table's own columns, then `line`, `rank`, `verdict`, `paraphrase`,
    `score`, `match_line`, and the other table's columns after `match_`.

    The verdict is "exact", "paraphrase", "no match" or "not compared". The other arguments are as for `dedupe`.

    Args:
        against: The table to look for each row in.
        against_column: Its column of texts. By default, the one named by `column` if it has that.
        top: How many matches to give for each row, best first, even if none is a paraphrase.
        candidates: How many of a row's closest texts to judge; at least `top`.
    """
    from paraphrase.api.duplicates import match as service
    from paraphrase.api.duplicates.listing import read_against, read_listing

    listing = read_listing(table := _rereadable(table), column, sheet=sheet, header=header)
    other = read_against(_records(against), against_column, column, sheet=against_sheet, header=against_header)
    matched = service.match(
        workspace(),
        listing,
        other,
        scorer,
        top=top,
        threshold=threshold,
        candidates=candidates,
        cluster=cluster,
        progress=progress,
    )
    theirs = (f"In the table matched against: {note}" for note in other.remarks())
    warn([*listing.remarks(), *theirs])
    lines = [line for line in listing.rows for _ in matched.hits.by_line.get(line, [None])]
    return _frame(matched.table(), table, lines, len(listing.columns), matched.report())


def _rereadable(table: TableSource) -> TableSource:
    return list(table) if isinstance(table, Iterator) else table


def _records(table: TableSource) -> TableSource:
    """A frame as dictionaries, whose values come back as they are and not as text."""
    import narwhals as nw

    frame: Any = nw.from_native(table, pass_through=True, eager_only=True)
    if not isinstance(frame, nw.DataFrame):
        return _rereadable(table)
    gaps = frame.select(nw.all().is_null()).iter_rows()
    return [
        {name: None if is_gap else value for name, value, is_gap in zip(frame.columns, row, gap, strict=True)}
        for row, gap in zip(frame.iter_rows(), gaps, strict=True)
    ]


def _frame(result: Export, source: Any, lines: list[int], own: int, summary: dict[str, Any]) -> Any:
    """The `result`, whose first `own` columns are the `source`'s at these `lines`. A frame gives those itself."""
    import narwhals as nw

    from paraphrase.api.duplicates.listing import suffixed

    polars = is_polars(source)
    if nw.dependencies.is_pandas_dataframe(source) or (polars and hasattr(type(source), "columns")):
        added = dict(list(result.columns.items())[own:])
        given: Any = nw.from_native(source).lazy().collect()
        given = given[[line - 1 for line in lines]].rename(suffixed(given.columns, added)).to_native()
        new = _typed(added, [row[own:] for row in result.rows if added], polars)
        frame = given.with_columns(new.get_columns()) if polars else given.assign(**{n: new[n].array for n in added})
    else:
        frame = _typed(*result, polars)
    if not polars:
        frame.attrs["summary"] = summary
    return frame


def _typed(columns: Columns, rows: Rows, polars: bool) -> Any:
    """A column of the caller's own values gets the type that they have."""
    if not polars:
        return to_frame(columns, rows).infer_objects()
    import polars as pl

    schema = {name: None if kind is object else kind for name, kind in columns.items()}
    return pl.DataFrame(list(rows), schema=schema, orient="row", infer_schema_length=None, strict=False)
