"""`train`, and `models list / promote / rollback / export`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from paraphrase import api
from paraphrase.cli.console import AsJson, print_json, print_result, print_table, progress_bar, remark, workspace
from paraphrase.core.decision import QUESTION_SCORERS, Question

commands = typer.Typer()
models = typer.Typer(help="List, promote, roll back and export trained models.", no_args_is_help=True)
commands.add_typer(models, name="models")

ModelName = Annotated[str, typer.Argument(metavar="NAME", help="A name from `models list`.")]


@commands.command()
def train(
    project: Annotated[str | None, typer.Option(help="Retrain on this project's labels and the corrections.")] = None,
    recipe: Annotated[str | None, typer.Option(help="Train on public corpora: general, augdeep, ...")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Take up the run that was interrupted.")] = False,
    base: Annotated[str | None, typer.Option(help="Start from this model, or from hf:NAME_OR_FOLDER.")] = None,
    from_base: Annotated[bool, typer.Option("--from-base", help="Start without MSRPC and its licence.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    vectors: Annotated[Path | None, typer.Option(help="GloVe or word2vec vectors, for paper 2's recipes.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a new model and set it against the active one. It is not promoted."""
    if hasattr(os, "nice"):
        os.nice(10)  # labelling stays smooth meanwhile

    space = workspace()
    plan = api.train.plan(
        space, project, recipe=recipe, resume=resume, base=base, from_base=from_base, seed=seed, vectors=vectors
    )
    with progress_bar() as progress:
        report = api.train.train(space, plan, progress)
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
    rows = [model.to_json() for model in api.models.listed(workspace())]
    if as_json:
        print_json(rows)
        return
    print_table(
        ["Name", "", "Question", "Trained on", "Parent", "Created", "Holdout accuracy"],
        [
            [
                row["name"],
                _standing(row["active_for"], is_damaged="error" in row),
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
    activation = api.models.promote(workspace(), name)
    print_result(activation.to_json(), activation, as_json)


@models.command()
def rollback(
    question: Annotated[Question | None, typer.Option(help="Undo this question's last promotion instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Return to the model that was active before the last promotion."""
    activation = api.models.rollback(workspace(), question)
    print_result(activation.to_json(), activation, as_json)


@models.command()
def export(name: ModelName, folder: Path, as_json: AsJson = False) -> None:
    """Write a model as a folder that transformers and sentence-transformers load."""
    api.models.export(workspace(), name, folder)
    text = f"Wrote {folder}. Its README.md shows how to get the probability."
    print_result({"model": name, "folder": folder}, text, as_json)


def _standing(active_for: Question | None, *, is_damaged: bool) -> str:
    active = f"active as {QUESTION_SCORERS[active_for]}" if active_for else ""
    return f"{active} damaged".strip() if is_damaged else active
