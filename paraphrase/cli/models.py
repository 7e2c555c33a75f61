"""`train`, and `models list / promote / rollback / export`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.cli.console import AsJson, print_json, print_table, progress_bar, remark, workspace
from paraphrase.errors import InputError, UnavailableError

commands = typer.Typer()
models = typer.Typer(help="List, promote, roll back and export trained models.", no_args_is_help=True)
commands.add_typer(models, name="models")

ModelName = Annotated[str, typer.Argument(metavar="NAME", help="A name from `models list`.")]


@commands.command()
def train(
    project: Annotated[str | None, typer.Option(help="Retrain on this project's labels and the corrections.")] = None,
    recipe: Annotated[str | None, typer.Option(help="Train on public corpora: general, augdeep, ...")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Take up the run that was interrupted.")] = False,
    from_base: Annotated[bool, typer.Option("--from-base", help="Start without MSRPC and its licence.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    vectors: Annotated[Path | None, typer.Option(help="GloVe or word2vec vectors, for paper 2's recipes.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a new model and set it against the active one. It is not promoted."""
    if [project is not None, recipe is not None, resume].count(True) != 1:
        raise InputError("Say what to train: one of --project NAME, --recipe NAME and --resume.")
    if (from_base and project is None) or (vectors and recipe is None):
        raise InputError("--from-base goes with --project, and --vectors with --recipe. Leave the other out.")
    if hasattr(os, "nice"):
        os.nice(10)  # labelling stays smooth meanwhile
    from paraphrase.training.plan import plan_project

    space = workspace()
    if project is not None:
        plan = plan_project(space.store, space.versions, space.resources, project, from_base=from_base, seed=seed)
    elif recipe is not None:
        from paraphrase.training.trainer import plan_recipe

        plan = plan_recipe(recipe, seed, vectors)
    else:
        plan = space.runs.unfinished()
    with progress_bar() as progress, space.runs.running(plan, progress) as reporter:
        version = space.trainer.run(plan, reporter)

    report = version.report() or {}
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    use = f"paraphrase models promote {version.name}" if version.record.base else f"--scorer {version.name}"
    remark(f"Saved as {version.name}. To use it: {use}")


def _print_report(report: dict[str, Any]) -> None:
    from paraphrase.evaluation.metrics import shown
    from paraphrase.training.report import conclusion

    parts: list[dict[str, Any]] = [report | {"corpus": "Holdout"}, *report["general"]]
    rows = [
        [part["corpus"], part["after"]["pairs"]]
        + [f"{shown(part['before'][metric])} -> {shown(part['after'][metric])}" for metric in ("accuracy", "f1")]
        for part in parts
    ]
    print(f"{report['before']['scorer']} -> {report['model']}. {conclusion(report)}\n")
    print_table(["", "Pairs", "Accuracy", "F1"], rows)
    print("", *report["notes"], sep="\n")


@models.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Every model, with its parent and its accuracy on its holdout."""
    versions = workspace().versions
    rows = []
    for name in versions.names():
        row: dict[str, Any] = {"name": name, "active": name == versions.promotions()[-1]}
        try:
            version = versions.get(name).verified()
            row |= vars(version.record) | {"accuracy": (version.report() or {}).get("after", {}).get("accuracy")}
        except UnavailableError as error:
            row["error"] = str(error)
        rows.append(row)
    if as_json:
        print_json(rows)
        return
    print_table(
        ["Name", "", "Trained on", "Parent", "Created", "Holdout accuracy"],
        [
            [
                row["name"],
                " ".join(["active"] * row["active"] + ["damaged"] * ("error" in row)),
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
    """Let this model give the verdict, on every page and command from now on."""
    workspace().versions.promote(name)
    _print_active(name, as_json)


@models.command()
def rollback(as_json: AsJson = False) -> None:
    """Return to the model that was active before the last promotion."""
    versions = workspace().versions
    versions.rollback()
    _print_active(versions.promotions()[-1], as_json)


@models.command()
def export(name: ModelName, folder: Path, as_json: AsJson = False) -> None:
    """Write a model as a folder that transformers and sentence-transformers load."""
    version = workspace().versions.get(name)
    from paraphrase.training.export import export_model

    export_model(version, folder)
    if as_json:
        print_json({"model": name, "folder": str(folder)})
    else:
        print(f"Wrote {folder}. Its README.md shows how to get the probability.")


def _print_active(name: str, as_json: bool) -> None:
    if as_json:
        print_json({"active": name})
    else:
        print(f"{name} is now the active model.")
