"""`backup` and `restore`: all stored work in one file."""

from pathlib import Path
from typing import Annotated

import typer

from paraphrase.api import backup as api
from paraphrase.cli.console import print_result, progress_bar, remark
from paraphrase.cli.options import AsJson
from paraphrase.core.messages import counted

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], as_json: AsJson = False) -> None:
    """Save the database and the trained models. The app may be running."""
    with progress_bar() as progress:
        saved = api.backup(file, progress=progress)
    contents = f"{counted(saved.pairs, 'pair')}, {counted(saved.users, 'user')}, {counted(saved.models, 'model')}"
    text = f"Saved the database and the trained models to {file} ({saved.bytes / 1e6:,.1f} MB): {contents}."
    print_result(saved, text, as_json)


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that backup wrote.")], as_json: AsJson = False) -> None:
    """Replace the database and the trained models by a backup's, saving them first."""
    with progress_bar() as progress:
        restored = api.restore(file, progress=progress)
    print_result(restored, f"Restored {file}. What it replaced is saved as {restored.replaced}.", as_json)
    if restored.users_from_backup:
        remark(
            f"These users came from the backup, and the links that they had then work again: "
            f"{', '.join(restored.users_from_backup)}. If one was removed or given a new link since, run "
            "`paraphrase users remove NAME` or `paraphrase users link NAME` again."
        )
