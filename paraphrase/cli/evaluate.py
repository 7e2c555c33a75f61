"""`evaluate`: measure a scorer on a corpus or on a labelled file."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import evaluate as api
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import print_json, print_table, progress_bar, remark, source
from paraphrase.cli.options import AsJson, with_options
from paraphrase.errors import InputError
from paraphrase.evaluation import report
from paraphrase.evaluation.metrics import TITLES
from paraphrase.files.writer import format_of

HIGHER_IS_BETTER = [metric for metric in [*TITLES, "pearson"] if metric != "calibration_error"]
ROUNDING = 1e-12  # a figure that equals its floor passes, however the division rounded

commands = typer.Typer()


@commands.command()
@with_options(api.evaluate)
def evaluate(
    pairs: Annotated[
        str, typer.Argument(metavar="CORPUS_OR_FILE", help="A corpus, such as msrpc, pit or sample, or a file.")
    ],
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the misjudged pairs here, with label and score.")
    ] = None,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC=VALUE", help="Exit 1 if this figure is lower, as in f1=0.8. May be repeated."),
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Measure a scorer on labelled pairs, with intervals and slices."""
    floors = [_floor(text) for text in fail_under or []]
    if errors:
        current_workspace().check_output(errors, Path(pairs))
    with progress_bar() as progress:
        result = api.evaluate(source(Path(pairs)) if pairs == "-" else pairs, **options, progress=progress)
    if unlabelled := result.unlabelled:
        total = unlabelled + result.pairs
        remark(f"{pairs}: {unlabelled:,} of {total:,} pairs have no label, or a debatable one, and are left out.")
    if errors:
        format_of(errors).to_file(errors, api.ERROR_COLUMNS, result.misjudged)
        remark(f"{errors} has the misjudged pairs: {len(result.misjudged):,} of {result.pairs:,}.")
    if as_json:
        _print_json(result)
    else:
        _print_report(result)
    _enforce(floors, result)


def _floor(text: str) -> tuple[str, float]:
    name, _, number = text.partition("=")
    metric = name.strip().lower().replace("-", "_")
    if metric not in HIGHER_IS_BETTER:
        raise InputError(f"--fail-under {text}: give one of {', '.join(HIGHER_IS_BETTER)} and a value, as in f1=0.8.")
    with suppress(ValueError):
        if 0 <= float(number) <= 1:
            return metric, float(number)
    raise InputError(f"--fail-under {text}: give a number from 0 to 1, as in {metric}=0.8.")


def _enforce(floors: list[tuple[str, float]], result: api.Measurement) -> None:
    failures = []
    for metric, floor in floors:
        figure = getattr(result, metric)
        if figure is None:
            failures.append(f"{metric} is undefined on these pairs, so it does not reach {floor:g}.")
        elif figure < floor - ROUNDING:
            failures.append(f"{metric} is {figure:g}, which is under {floor:g}.")
    if failures:
        remark(" ".join(failures))
        raise typer.Exit(1)


def _print_json(result: api.Measurement) -> None:
    figures = report.as_json(result)
    if result.against is None:
        del figures["against"], figures["paired"]
    print_json(figures)


def _print_report(result: api.Measurement) -> None:
    print(result.caption(), end="\n\n")
    heading, *rows = result.figure_grid()
    print_table(heading, rows)
    signatures = [f"Signature: {one.signature}" for one in result.evaluations]
    print("", *signatures, *result.notes("--fresh"), *result.conclusion(), sep="\n")
    for heading, *rows in result.slice_grids():
        print()
        print_table(heading, rows)
