"""`evaluate`: measure a scorer on a corpus or on a labelled file."""

from pathlib import Path
from typing import Annotated

import typer

from paraphrase import api
from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, print_json, print_table, progress_bar, remark, workspace
from paraphrase.files.columns import Choice

commands = typer.Typer()


@commands.command()
def evaluate(
    source: Annotated[
        str, typer.Argument(metavar="CORPUS_OR_FILE", help="A corpus, such as msrpc, pit or sample, or a file.")
    ],
    scorer: ScorerName = "neural",
    split: Annotated[str | None, typer.Option(help="A corpus's test (default), dev or train split.")] = None,
    threshold: Annotated[float | None, typer.Option(help="From 0 to 1, in place of the scorer's own.")] = None,
    against: Annotated[str | None, typer.Option(help="A second scorer, for a paired test.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Compute every score, reusing none.")] = False,
    as_json: AsJson = False,
    a: columns.A = None,
    b: columns.B = None,
    label: columns.Label = None,
    same: columns.Same = None,
    positive_from: columns.PositiveFrom = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Measure a scorer on labelled pairs, with intervals and slices."""
    space, choice = workspace(), Choice(a, b, label, positive_from, sheet, header).with_same(same)
    pairs = api.evaluate.load(space, columns.source(Path(source)) if source == "-" else source, split, choice)
    for note in pairs.notes:
        remark(f"{pairs.title}: {note}")
    columns.remark_rejected(Path(source), pairs.rejected)
    if unlabelled := len(pairs.unlabelled):
        total = unlabelled + len(pairs.items)
        remark(f"{source}: {unlabelled:,} of {total:,} pairs have no label, or a debatable one, and are left out.")
    with progress_bar() as progress:
        result = api.evaluate.measure(
            space, pairs, scorer, against=against, threshold=threshold, fresh=fresh, progress=progress
        )
    if as_json:
        print_json(result.to_json())
        return
    print(result.caption(), end="\n\n")
    heading, *rows = result.figure_grid()
    print_table(heading, rows)
    signatures = [f"Signature: {one.signature}" for one in result.evaluations]
    print("", *signatures, *result.conclusion(), sep="\n")
    for heading, *rows in result.slice_grids():
        print()
        print_table(heading, rows)
