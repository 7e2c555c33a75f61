"""`score`: a verdict for every row of a file."""

from pathlib import Path
from typing import Annotated

import typer

from paraphrase import api
from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, data_output, progress_bar, remark, workspace
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.writer import format_of

commands = typer.Typer()


@commands.command()
def score(
    file: Annotated[Path, typer.Argument(help="Pairs as CSV, TSV, JSON Lines, JSON, xlsx or Parquet.")],
    scorer_name: ScorerName = "neural",
    output: Annotated[Path | None, typer.Option(help="Write here, in the format that the name ends in.")] = None,
    cluster: Annotated[str | None, typer.Option(help="A Dask scheduler's address, to score on its workers.")] = None,
    as_json: AsJson = False,
    a: columns.A = None,
    b: columns.B = None,
    label: Annotated[str | None, typer.Option(hidden=True)] = None,
    positive_from: Annotated[float | None, typer.Option(hidden=True)] = None,
    same: Annotated[list[str] | None, typer.Option(hidden=True)] = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Score every row of a file, in its order. Other columns, labels too, are copied as they are."""

    # The options on labels are accepted, so that one set of options serves every command on a file.
    pairs = columns.read(file, Choice(a, b, NO_LABEL, sheet=sheet, header=header))
    format = format_of(output, as_json=as_json)
    scoring = api.score.FileScoring(workspace(), pairs, scorer_name, cluster)
    with progress_bar(amid_results=not output) as progress:
        if output:
            scoring.save(output, format, source=file, progress=progress)
        else:
            scoring.write(data_output(), format, progress)
    remark(f"Signature: {scoring.scorer.signature}; threshold {scoring.scorer.threshold:g}")
    if scoring.caps.count:
        remark(str(scoring.caps))
    if scoring.unscored:
        remark(f'{scoring.unscored:,} of {len(pairs):,} rows have no score: see "cause".')
