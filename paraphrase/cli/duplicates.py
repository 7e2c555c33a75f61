"""`dedupe` and `match`: a table's rows against each other, or against another table's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, data_output, progress_bar, remark, workspace
from paraphrase.errors import InputError

if TYPE_CHECKING:
    from paraphrase.api.duplicates.listing import Listing
    from paraphrase.api.exports import Export
    from paraphrase.files.writer import Format

commands = typer.Typer()

QUOTED_CHARACTERS = 70

ListFile = Annotated[Path, typer.Argument(help="A text a line, or any table with a column of texts.")]
Column = Annotated[str | None, typer.Option(help="The texts' column: name or number.", rich_help_panel=columns.PANEL)]
ThresholdOption = Annotated[
    float | None,
    typer.Option(help="The lowest score of a duplicate. By default the scorer's, or 0.7 for dedupe's usual judge."),
]
JudgeName = Annotated[
    str | None, typer.Option("--scorer", help="The judge. By default intent-fast, with intent for its close calls.")
]
Output = Annotated[Path | None, typer.Option(help="Write here, in the format that the name ends in.")]
Scheduler = Annotated[str | None, typer.Option(help="A Dask scheduler's address, to embed and judge on its workers.")]


@commands.command()
def dedupe(
    file: ListFile,
    scorer_name: JudgeName = None,
    threshold: ThresholdOption = None,
    output: Output = None,
    kept_only: Annotated[bool, typer.Option("--kept-only", help="Write only the kept rows, as they came.")] = False,
    keep: Annotated[Literal["central", "first"], typer.Option(help="Which row of a group to keep.")] = "central",
    keep_highest: Annotated[str | None, typer.Option(help="Keep the highest number or date in this column.")] = None,
    candidates: Annotated[int, typer.Option(help="The most groups to judge a row against.")] = 3,
    min_cosine: Annotated[
        float | None, typer.Option(help="Judge no rows less alike: 0.5, and up to 0.65 in a long list.")
    ] = None,
    project: Annotated[str | None, typer.Option(help="Obey this project's labels, keepers and threshold.")] = None,
    cluster: Scheduler = None,
    as_json: AsJson = False,
    column: Column = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Group a table's rows that mean the same, and mark one of each group to keep."""
    from paraphrase.api.duplicates import dedupe as service
    from paraphrase.api.duplicates.listing import check_output, format_for, read_listing
    from paraphrase.files.writer import FORMATS

    listing = _announced(read_listing(columns.source(file), column, sheet=sheet, header=header))
    space = workspace()
    if output:
        check_output(space, output, file)
    with progress_bar() as bar:
        deduped = service.dedupe(
            space,
            listing,
            scorer_name,
            threshold=threshold,
            keep=keep,
            keep_highest=keep_highest,
            candidates=candidates,
            min_cosine=min_cosine,
            project=project,
            cluster=cluster,
            progress=bar,
        )
    table = deduped.table(kept_only=kept_only)
    _write(table, FORMATS["jsonl"] if as_json else format_for(output, table.columns), output)
    remark(f"Signature: {deduped.signature}; threshold {deduped.threshold:g}")
    for n, (lines, a, b, score, is_same) in enumerate(deduped.closest_calls()):
        texts = f"line {lines[0]} {a[:QUOTED_CHARACTERS]!r} and line {lines[1]} {b[:QUOTED_CHARACTERS]!r}"
        heading = "" if n else "Closest calls:\n"
        remark(f"{heading}  {score:.2f} {'same' if is_same else 'different':9} {texts}")
    remark(deduped.summary() + (" Raise --candidates to judge more." if deduped.grouping.unjudged else ""))


@commands.command()
def match(
    file: ListFile,
    against: Annotated[Path, typer.Option(help="The table to look for each row in.")],
    top: Annotated[int, typer.Option(help="How many matches to give for each row.")] = 1,
    scorer_name: JudgeName = None,
    threshold: ThresholdOption = None,
    output: Output = None,
    candidates: Annotated[int, typer.Option(help="How many of a row's closest texts to judge; at least --top.")] = 5,
    cluster: Scheduler = None,
    as_json: AsJson = False,
    column: Column = None,
    against_column: Column = None,
    sheet: columns.Sheet = None,
    against_sheet: Annotated[
        str | None, typer.Option(help="The second's sheet.", rich_help_panel=columns.PANEL)
    ] = None,
    header: columns.Header = None,
    against_header: Annotated[
        bool | None, typer.Option(help="Whether a row names the second's columns.", rich_help_panel=columns.PANEL)
    ] = None,
) -> None:
    """Find each row's best matches in another table."""
    from paraphrase.api.duplicates import match as service
    from paraphrase.api.duplicates.listing import check_output, read_against, read_listing
    from paraphrase.files.writer import format_of

    if str(file) == str(against) == "-":
        raise InputError("Standard input can be only one of the two tables. Give the other as a file.")
    listing = _announced(read_listing(columns.source(file), column, sheet=sheet, header=header))
    other = read_against(columns.source(against), against_column, column, sheet=against_sheet, header=against_header)
    _announced(other)
    space = workspace()
    if output:
        check_output(space, output, file, against)
    with progress_bar() as bar:
        matched = service.match(
            space,
            listing,
            other,
            scorer_name,
            top=top,
            threshold=threshold,
            candidates=candidates,
            cluster=cluster,
            progress=bar,
        )
    format = format_of(output, "jsonl" if as_json else None)
    _write(matched.table_for(format), format, output)
    remark(f"Signature: {matched.signature}; threshold {matched.threshold:g}")
    remark(matched.summary())


def _announced(listing: Listing) -> Listing:
    for note in listing.remarks():
        remark(f"{listing.name}: {note}")
    return listing


def _write(table: Export, format: Format, output: Path | None) -> None:
    if output:
        format.to_file(output, *table)
    else:
        format.write(data_output(), *table)
        data_output().flush()
