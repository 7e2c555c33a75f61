"""`mine`: the pairs, or the groups, of duplicates in a list of sentences."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, print_json, progress_bar, remark, workspace

commands = typer.Typer()


@commands.command()
def mine(
    file: Annotated[Path, typer.Argument(help="A sentence a line, or any table with a column of sentences.")],
    top: Annotated[int | None, typer.Option(min=1, help="Give only the best N pairs, or the largest N groups.")] = None,
    groups: Annotated[bool, typer.Option("--groups", help="Give the groups of duplicates instead of pairs.")] = False,
    project: Annotated[str | None, typer.Option(help="Also queue the pairs, hard negatives too, here.")] = None,
    judge: Annotated[
        int | None, typer.Option(min=1, help="How many of the closest pairs to score: 2,000, or twice --top.")
    ] = None,
    scorer_name: ScorerName = "neural",
    as_json: AsJson = False,
    column: Annotated[
        str | None, typer.Option(help="The sentences' column: name or number.", rich_help_panel=columns.PANEL)
    ] = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Find the sentences in a list that mean the same."""
    from paraphrase.files.reader import Choice, read_sentences
    from paraphrase.files.writer import FORMATS, Columns, Rows
    from paraphrase.labelling import mining
    from paraphrase.store.records import check_name

    def write(table: Columns, rows: Rows) -> None:
        FORMATS["jsonl" if as_json else "csv"].write(sys.stdout.buffer, table, rows)

    if project is not None:
        check_name(project, "project's name")
    lines, rejected, notes = read_sentences(file, Choice(a=column, sheet=sheet, header=header))
    for note in notes:
        remark(f"{file.name}: {note}")
    columns.remark_rejected(file, rejected)
    space = workspace()
    scorer, judged = space.scorers.get(scorer_name), judge or max(mining.JUDGED, 2 * (top or 0))
    with progress_bar() as progress:
        mined = mining.mine(lines, space.embedder, scorer, judged=judged, grouping=groups, progress=progress)
    if not groups:
        rows = ((*pair, score, score >= mined.threshold) for pair, score, _ in mined.candidates[:top])
        write({"a": str, "b": str, "score": float, "paraphrase": bool}, rows)
    elif as_json:
        for n, group in enumerate(mined.groups[:top], 1):
            print_json({"group": n, "sentences": [lines[line] for line in group], "lines": group})
    else:
        members = ((n, line, lines[line]) for n, group in enumerate(mined.groups[:top], 1) for line in group)
        write({"group": int, "line": int, "sentence": str}, members)
    sys.stdout.flush()
    remark(f"Signature: {scorer.signature}; threshold {scorer.threshold:g}")
    remark(mined.summary() + " Raise --judge to score more." * bool(mined.unjudged))
    if project is not None:
        remark(f"{project}: {mined.queue(space.store, project, file.name, top).summary()}")
