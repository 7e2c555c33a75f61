"""`score`: a verdict for every row of a file."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, progress_bar, remark, workspace
from paraphrase.errors import InputError

if TYPE_CHECKING:
    from paraphrase.files.writer import Format, Value
    from paraphrase.scorers import Scorer
    from paraphrase.scorers.files import ScoreBatches

commands = typer.Typer()
_worker_workspace = cache(workspace)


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
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Score every row of a file, in its order. Other columns, labels too, are copied as they are."""
    from paraphrase.files.columns import NO_LABEL
    from paraphrase.files.writer import FORMATS, format_of
    from paraphrase.scorers.files import scored_chunks, scored_columns

    # --label and --positive-from are accepted, so that one set of options serves every command on a file.
    pairs = columns.read(file, a, b, NO_LABEL, None, sheet, header)
    if output and output.exists() and output.samefile(file):
        raise InputError(f"{output} is the file being scored. Give --output another name.")
    format = FORMATS["jsonl"] if as_json else format_of(output)
    scorer, unscored = workspace().scorers.get(scorer_name), 0
    with progress_bar() as progress:
        progress("Scoring", 0, len(pairs))
        chunks = scored_chunks(pairs, _engine(scorer, scorer_name, cluster), scorer.threshold)
        first = next(chunks)  # before the output is opened, so that a missing model overwrites nothing
        remark(f"Signature: {scorer.signature}; threshold {scorer.threshold:g}")

        def rows(stream: IO[bytes]) -> Iterator[list[Value]]:
            nonlocal unscored
            done = 0
            for chunk in chain([first], chunks):
                yield from chunk
                stream.flush()
                unscored += sum(row[2] is None for row in chunk)
                progress("Scoring", done := done + len(chunk), len(pairs))

        with _destination(output, format) as stream:
            format.write(stream, scored_columns(pairs), rows(stream))
    if unscored:
        remark(f'{unscored:,} of {len(pairs):,} rows have no score: see "cause".')


def _engine(scorer: Scorer, name: str, cluster: str | None) -> ScoreBatches:
    if cluster is None:
        return partial(map, scorer.score)
    from paraphrase.scorers.cluster import score_on_cluster

    return partial(score_on_cluster, cluster, partial(_worker_scorer, name), scorer.signature)


def _worker_scorer(name: str) -> Scorer:
    """Runs on a worker, with that machine's own settings."""
    return _worker_workspace().scorers.get(name)


@contextmanager
def _destination(output: Path | None, format: Format) -> Iterator[IO[bytes]]:
    """Text is written in place, so that an interrupted run keeps its rows. Half a workbook is of no use."""
    from paraphrase.files.replacing import replacing

    if output is None:
        yield sys.stdout.buffer
        return
    with output.open("wb") if format.is_text else replacing(output) as stream:
        stream.write(format.mark)
        yield stream
