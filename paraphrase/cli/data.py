"""`data list` and `data fetch`."""

from typing import Annotated

import typer

from paraphrase.api import downloads as api
from paraphrase.cli.console import print_json, print_table, progress_bar, remark
from paraphrase.cli.options import AsJson

commands = typer.Typer()
data = typer.Typer(help="List and fetch the corpora, CatVar and the base models.", no_args_is_help=True)
commands.add_typer(data, name="data")


@data.command("list")
def list_downloads(as_json: AsJson = False) -> None:
    """Every download, with its size, its licence and whether it is here."""
    found = api.downloads()
    if as_json:
        print_json(found)
    else:
        rows = ((d.name, d.title, f"{d.bytes / 1e6:.2f}", d.licence, "yes" if d.present else "no") for d in found)
        print_table(["Name", "What", "MB", "Licence", "Here"], rows)


@data.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Names from `data list`; by default, all of them.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download now what would otherwise be downloaded on first use."""
    with progress_bar() as progress:
        fetched = api.fetch(*names or (), progress=progress)
    for download in fetched:
        credit = f" ({download.credit})" if download.credit else ""
        remark(f"{download.title}{credit} is here. Licence: {download.licence}.")
    if as_json:
        print_json({"fetched": names or list(dict.fromkeys(download.name for download in fetched))})
