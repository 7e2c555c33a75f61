"""`import` and `export`: pairs into a project, and labels out of it."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, print_json, progress_bar, remark, workspace
from paraphrase.errors import InputError

commands = typer.Typer()


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="Pairs as CSV, TSV, JSON Lines, JSON, xlsx or Parquet.")],
    project: Annotated[str, typer.Option(help="The project to add them to. It is made if it is new.")],
    annotator: Annotated[str, typer.Option(help="Whose labels the file's are.")] = "imported",
    as_json: AsJson = False,
    a: columns.A = None,
    b: columns.B = None,
    label: columns.Label = None,
    positive_from: columns.PositiveFrom = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Add a file's pairs and labels to a project. Duplicates and bad rows are reported and left out."""
    from paraphrase.labelling.importing import import_file

    pairs = columns.read(file, a, b, label, positive_from, sheet, header)
    with progress_bar() as progress:
        receipt = import_file(workspace().store, project, pairs, annotator, progress)
    if as_json:
        return print_json(receipt.as_json())
    print(f"{project}: {receipt.summary()}")
    for line, cause in receipt.problems():
        print(f"Line {line}: {cause}.")
    return None


@commands.command()
def export(
    project: Annotated[str, typer.Option(help="The project to export.")],
    format_name: Annotated[
        Literal["csv", "jsonl", "xlsx", "parquet"] | None,
        typer.Option("--format", help="By default, what the output's name ends in, or else CSV."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write here instead of to standard output.")] = None,
    events: Annotated[bool, typer.Option("--events", help="Every answer with who and when, not final labels.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write a project's pairs with their final labels, in import order."""
    from paraphrase.files.writer import FORMATS, format_of
    from paraphrase.labelling.exporting import every_event, final_labels

    format = FORMATS[format_name or "jsonl"] if format_name or as_json else format_of(output)
    if not (output or format.is_text) and (as_json or sys.stdout.isatty()):
        raise InputError(f"{format.title} is not text. Name a file with --output.")
    table = (every_event if events else final_labels)(workspace().store, project)
    if output:
        format.to_file(output, *table)
        remark(f"Wrote {output}.")
    elif format.is_text:
        format.write(sys.stdout.buffer, *table)
    else:
        sys.stdout.buffer.write(format.to_bytes(*table))
    sys.stdout.flush()
