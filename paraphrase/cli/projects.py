"""`import` and `export`: pairs into a project, and labels out of it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from paraphrase import api
from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, data_output, is_terminal, print_result, progress_bar, remark, workspace
from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.writer import format_of

commands = typer.Typer()


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="Pairs as CSV, TSV, JSON Lines, JSON, xlsx or Parquet.")],
    project: Annotated[str, typer.Option(help="The project to add them to. It is made if it is new.")],
    annotator: Annotated[
        str | None, typer.Option(help="Whose labels the file's are. By default, whose it says, or else 'imported'.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let its labels replace those that their annotator gave before.")
    ] = False,
    as_json: AsJson = False,
    a: columns.A = None,
    b: columns.B = None,
    label: columns.Label = None,
    same: columns.Same = None,
    positive_from: columns.PositiveFrom = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Add a file's pairs and labels to a project. Duplicates and bad rows are reported and left out."""
    space = workspace()
    pairs = columns.read(file, Choice(a, b, label, positive_from, sheet, header).with_same(same))
    with progress_bar() as progress:
        receipt = api.imports.import_file(space, project, pairs, annotator, replace=replace, progress=progress)
    print_result(receipt.to_json(), receipt, as_json)
    if receipt.conflicts:
        remark("To change a label that was imported, mend the file and import it with --replace.")


@commands.command()
def export(
    project: Annotated[str, typer.Option(help="The project to export.")],
    format_name: Annotated[
        Literal["csv", "tsv", "jsonl", "json", "xlsx", "parquet"] | None,
        typer.Option("--format", help="By default, what the output's name ends in, or else CSV."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write here instead of to standard output.")] = None,
    events: Annotated[bool, typer.Option("--events", help="Every answer with who and when, not final labels.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines, or JSON into a .json file.")] = False,
) -> None:
    """Write a project's pairs with their final labels, in import order."""
    format = format_of(output, format_name, as_json=as_json)
    if not (output or format.is_text) and (as_json or is_terminal()):
        raise InputError(f"{format.title} is not text. Name a file with --output.")
    space = workspace()
    table = api.exports.project_table(space, project, events=events)
    if output:
        api.exports.save(space, table, output, format)
        remark(f"Wrote {output}.")
    elif format.is_text:
        format.write(data_output(), *table)
    else:
        data_output().write(format.to_bytes(*table))
