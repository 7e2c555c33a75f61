"""`train`, and `models list / promote / rollback / export`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import models as api
from paraphrase.api import train as training
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import print_json, print_result, print_table, progress_bar, remark
from paraphrase.cli.options import AsJson, with_options
from paraphrase.core.decision import QUESTION_SCORERS, Question

commands = typer.Typer()
models = typer.Typer(help="List, promote, roll back and export trained models.", no_args_is_help=True)
commands.add_typer(models, name="models")

ModelName = Annotated[str, typer.Argument(metavar="NAME", help="A name from `models list`.")]


@commands.command()
@with_options(training.train)
def train(as_json: AsJson = False, **options: Any) -> None:
    """Train a new model and set it against the active one. It is not promoted."""
    if hasattr(os, "nice"):
        os.nice(10)  # labelling stays smooth meanwhile
    with progress_bar() as progress:
        report = training.train(**options, progress=progress)
    if as_json:
        print_json(report.figures)
    else:
        header, *rows = report.table()
        print(report, end="\n\n")
        print_table(header, rows)
        print("", *report.figures["notes"], sep="\n")
    use = f"paraphrase models promote {report.model}" if report.active else f"--scorer {report.model}"
    remark(f"Saved as {report.model}. To use it: {use}")


@models.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Every model, with its question, its parent and its accuracy on its holdout."""
    rows = [model.row() for model in api.listed(current_workspace())]
    if as_json:
        print_json(rows)
        return
    print_table(
        ["Name", "", "Question", "Trained on", "Parent", "Created", "Holdout accuracy"],
        [
            [
                row["name"],
                _status(row["active_for"], is_damaged="error" in row),
                row.get("question", ""),
                row.get("project") or row.get("recipe") or "",
                row.get("parent") or "",
                row.get("created", "")[:10],
                "" if row.get("accuracy") is None else f"{row['accuracy']:.3f}",
            ]
            for row in rows
        ],
    )


@models.command()
def promote(name: ModelName, as_json: AsJson = False) -> None:
    """Let this model give the verdict on its question, on every page and command from now on."""
    activation = api.promote(name)
    print_result(activation, activation, as_json)


@models.command()
@with_options(api.rollback, without=["seen"])
def rollback(as_json: AsJson = False, **options: Any) -> None:
    """Return to the model that was active before the last promotion."""
    activation = api.rollback(**options)
    print_result(activation, activation, as_json)


@models.command()
def export(name: ModelName, folder: Path, as_json: AsJson = False) -> None:
    """Write a model as a folder that transformers and sentence-transformers load."""
    api.export_model(name, folder)
    text = f"Wrote {folder}. Its README.md shows how to get the probability."
    print_result({"model": name, "folder": folder}, text, as_json)


def _status(active_for: Question | None, *, is_damaged: bool) -> str:
    active = f"active as {QUESTION_SCORERS[active_for]}" if active_for else ""
    return f"{active} damaged".strip() if is_damaged else active
