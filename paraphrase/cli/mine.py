"""`mine`: the pairs, or the groups, of duplicates in a list of sentences."""

from pathlib import Path
from typing import Annotated

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, data_output, print_json, progress_bar, remark, workspace

commands = typer.Typer()


@commands.command()
def mine(
    file: Annotated[Path, typer.Argument(help="A sentence a line, or any table with a column of sentences.")],
    top: Annotated[int | None, typer.Option(min=1, help="Give only the best N pairs, or the largest N groups.")] = None,
    groups: Annotated[bool, typer.Option("--groups", help="Give the groups of duplicates instead of pairs.")] = False,
    project: Annotated[str | None, typer.Option(help="Also queue the pairs, hard negatives too, here.")] = None,
    judge: Annotated[
        int | None, typer.Option(min=1, help="The most pairs to score: 2,000, or twice --top; no limit for --groups.")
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
    from paraphrase.api import mine as service
    from paraphrase.files.columns import Choice
    from paraphrase.files.reader import read_sentences
    from paraphrase.files.writer import FORMATS

    lines, rejected, notes, _ = read_sentences(columns.source(file), Choice(a=column, sheet=sheet, header=header))
    for note in notes:
        remark(f"{file.name}: {note}")
    columns.remark_rejected(file, rejected)
    space = workspace()
    with progress_bar() as bar:
        mined = service.mine(
            space, lines, scorer_name, top=top, judge=judge, groups=groups, project=project, progress=bar
        )
    # Queued before anything is printed, since a reader such as `head` may end the command.
    receipt = None if project is None else service.queue(space, mined, project, file.name, top)
    if groups and as_json:
        for n, group in enumerate(mined.groups[:top], 1):
            print_json({"group": n, "sentences": [lines[line] for line in group], "lines": group})
    else:
        table = service.group_table(mined, lines, top) if groups else service.pair_table(mined, top)
        FORMATS["jsonl" if as_json else "csv"].write(data_output(), *table)
    data_output().flush()
    remark(f"Signature: {mined.signature}; threshold {mined.threshold:g}")
    remark(mined.summary() + (" Raise --judge to score more." if mined.unjudged else ""))
    if receipt:
        remark(str(receipt))
