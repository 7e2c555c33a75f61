"""`data list` and `data fetch`."""

from typing import Annotated

import typer

from paraphrase.catalogue import HUB_MODELS, RESOURCES
from paraphrase.cli.console import AsJson, print_json, print_table, progress_bar, remark, workspace
from paraphrase.errors import InputError

commands = typer.Typer()
data = typer.Typer(help="List and fetch the corpora, CatVar and the base models.", no_args_is_help=True)
commands.add_typer(data, name="data")

MODELS = "models"


@data.command("list")
def list_downloads(as_json: AsJson = False) -> None:
    """Every download, with its size, its licence and whether it is here."""
    from paraphrase.resources import cached_model

    resources = workspace().resources
    rows = [(name, r.title, r.size, r.licence, resources.has(name)) for name, r in RESOURCES.items()]
    rows += [(MODELS, name, m.size, m.licence, cached_model(name) is not None) for name, m in HUB_MODELS.items()]
    if as_json:
        print_json([dict(zip(("name", "title", "bytes", "licence", "present"), row, strict=True)) for row in rows])
    else:
        print_table(
            ["Name", "What", "MB", "Licence", "Here"],
            [
                (name, title, f"{size / 1e6:.2f}", licence, "yes" * here or "no")
                for name, title, size, licence, here in rows
            ],
        )


@data.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Names from `data list`; by default, all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download now what would otherwise be downloaded on first use."""
    from paraphrase.resources import model_folder

    known = [*RESOURCES, MODELS]
    if unknown := [name for name in names or () if name not in known]:
        raise InputError(f"There is no download named {unknown[0]!r}. Choose from {', '.join(known)}.")
    resources = workspace().resources
    for name in names or known:
        if name == MODELS:
            for model in HUB_MODELS.values():
                model_folder(model.name)
                remark(f"{model.name} is here. Licence: {model.licence}.")
            continue
        with progress_bar() as progress:
            resources.fetch(name, progress)
        resource = RESOURCES[name]
        remark(f"{resource.title} ({resource.credit}) is here. Licence: {resource.licence}.")
    if as_json:
        print_json({"fetched": names or known})
