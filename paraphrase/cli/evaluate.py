"""`evaluate`: measure a scorer on a corpus or on a labelled file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import evaluate as api
from paraphrase.cli.console import print_json, print_table, progress_bar, remark, source
from paraphrase.cli.options import AsJson, with_options
from paraphrase.evaluation import report

commands = typer.Typer()


@commands.command()
@with_options(api.evaluate)
def evaluate(
    pairs: Annotated[
        str, typer.Argument(metavar="CORPUS_OR_FILE", help="A corpus, such as msrpc, pit or sample, or a file.")
    ],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Measure a scorer on labelled pairs, with intervals and slices."""
    with progress_bar() as progress:
        result = api.evaluate(source(Path(pairs)) if pairs == "-" else pairs, **options, progress=progress)
    if unlabelled := result.unlabelled:
        total = unlabelled + result.pairs
        remark(f"{pairs}: {unlabelled:,} of {total:,} pairs have no label, or a debatable one, and are left out.")
    if as_json:
        figures = report.as_json(result)
        if result.against is None:
            del figures["against"], figures["paired"]
        print_json(figures)
        return
    print(result.caption(), end="\n\n")
    heading, *rows = result.figure_grid()
    print_table(heading, rows)
    signatures = [f"Signature: {one.signature}" for one in result.evaluations]
    print("", *signatures, *result.conclusion(), sep="\n")
    for heading, *rows in result.slice_grids():
        print()
        print_table(heading, rows)
