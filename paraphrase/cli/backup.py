"""`backup` and `restore`: all stored work in one file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from paraphrase.cli.console import AsJson, print_json, progress_bar, remark, workspace
from paraphrase.core.messages import counted

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], as_json: AsJson = False) -> None:
    """Save the database and the trained models. The app may be running."""
    from paraphrase.services.backup import back_up

    with progress_bar() as progress:
        saved = back_up(workspace(), file, progress)
    if as_json:
        print_json(asdict(saved) | {"file": str(file)})
        return
    contents = f"{counted(saved.pairs, 'pair')}, {counted(saved.users, 'user')}, {counted(saved.models, 'model')}"
    print(f"Saved the database and the trained models to {file} ({saved.bytes / 1e6:,.1f} MB): {contents}.")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that backup wrote.")], as_json: AsJson = False) -> None:
    """Replace the database and the trained models by a backup's, saving them first."""
    from paraphrase.services.backup import restore

    with progress_bar() as progress:
        restored = restore(workspace(), file, progress)
    if as_json:
        print_json(asdict(restored) | {"file": str(file), "replaced": str(restored.replaced)})
    else:
        print(f"Restored {file}. What it replaced is saved as {restored.replaced}.")
    if restored.users_from_backup:
        remark(
            f"These users came from the backup, and the links that they had then work again: "
            f"{', '.join(restored.users_from_backup)}. If one was removed or given a new link since, run "
            "`paraphrase users remove NAME` or `paraphrase users link NAME` again."
        )
