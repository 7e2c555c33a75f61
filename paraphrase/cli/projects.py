"""`import` and `export`: pairs into a project, and labels out of it."""

from typing import Annotated, Any, Literal

import typer

from paraphrase.api import exports
from paraphrase.api.imports import Receipt, import_pairs
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import data_output, is_terminal, print_result, progress_bar, remark, source
from paraphrase.cli.options import AsJson, PairsFile, with_options
from paraphrase.errors import InputError
from paraphrase.files.writer import format_of

commands = typer.Typer()


@commands.command("import")
@with_options(import_pairs)
def import_(
    file: PairsFile,
    project: Annotated[str, typer.Option(help="The project to add them to. It is made if it is new.")],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Add a file's pairs and labels to a project. Duplicates and bad rows are reported and left out."""
    with progress_bar() as progress:
        receipt = import_pairs(source(file), project, **options, progress=progress)
    print_result(_as_json(receipt), receipt, as_json)
    if receipt.conflicts:
        remark("To change a label that was imported, mend the file and import it with --replace.")


def _as_json(receipt: Receipt) -> dict[str, Any]:
    counts = {name: getattr(receipt, name) for name in ("added", "duplicates", "labels", "replaced")}
    conflicts = [
        {"line": line, **pair._asdict(), "label": label, "earlier": earlier}
        for line, pair, label, earlier in receipt.conflicts
    ]
    rejected = [rejection._asdict() for rejection in receipt.rejected]
    return {"project": receipt.project, **counts, "conflicts": conflicts, "rejected": rejected}


@commands.command()
@with_options(exports.export, without=["polars"])
def export(
    project: Annotated[str, typer.Option(help="The project to export.")],
    format_name: Annotated[
        Literal["csv", "tsv", "jsonl", "json", "xlsx", "parquet"] | None,
        typer.Option("--format", help="By default, what the output's name ends in, or else CSV."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON Lines, or JSON into a .json file.")] = False,
    **options: Any,
) -> None:
    """Write a project's pairs with their final labels, in import order."""
    output = options["output"]
    format = format_of(output, format_name, as_json=as_json)
    if not (output or format.is_text) and (as_json or is_terminal()):
        raise InputError(f"{format.title} is not text. Name a file with --output.")
    workspace = current_workspace()
    table = exports.project_table(workspace, project, events=options["events"])
    if output:
        exports.save(workspace, table, output, format)
        remark(f"Wrote {output}.")
    elif format.is_text:
        format.write(data_output(), *table)
    else:
        data_output().write(format.to_bytes(*table))
