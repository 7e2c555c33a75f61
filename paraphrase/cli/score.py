"""`score`: a verdict for every row of a file."""

from typing import Annotated, Any

import typer

from paraphrase.api import score as api
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import data_output, progress_bar, remark, source
from paraphrase.cli.options import AsJson, Output, PairsFile, with_options
from paraphrase.files.writer import format_of

commands = typer.Typer()


@commands.command()
@with_options(api.score, without=["bad_rows"])
def score(
    file: PairsFile,
    output: Output = None,
    cluster: Annotated[str | None, typer.Option(help="A Dask scheduler's address, to score on its workers.")] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Score every row of a file, in its order. Other columns, labels too, are copied as they are."""
    scorer = options.pop("scorer")
    pairs = api.read_unlabelled(source(file), **options)
    format = format_of(output, as_json=as_json)
    scoring = api.FileScoring(current_workspace(), pairs, scorer, cluster)
    with progress_bar(amid_results=not output) as progress:
        if output:
            notes = scoring.save(output, format, source=file, progress=progress)
        else:
            notes = scoring.write(data_output(), format, progress)
    remark(f"Signature: {scoring.scorer.signature}; threshold {scoring.scorer.threshold:g}")
    for note in (*notes, *scoring.notes.sentences()):
        remark(note)
    if scoring.notes.unsure:
        remark(f'{scoring.notes.unsure:,} of {len(pairs):,} verdicts are unsure: see "sure" and "reasons".')
    if scoring.unscored:
        remark(f'{scoring.unscored:,} of {len(pairs):,} rows have no score: see "cause".')
