"""`backup` and `restore`: all stored work in one file."""

from pathlib import Path
from typing import Annotated

import typer

from paraphrase.cli.console import AsJson, print_json, progress_bar, workspace

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], as_json: AsJson = False) -> None:
    """Save the database and the trained models. The app may be running."""
    from paraphrase.store.backup import back_up

    database = workspace().store.database
    with database.read(), progress_bar() as progress:
        back_up(database, file, progress)
    if as_json:
        print_json({"file": str(file), "bytes": file.stat().st_size})
    else:
        print(f"Saved the database and the trained models to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that backup wrote.")], as_json: AsJson = False) -> None:
    """Replace the database and the trained models by a backup's, saving them first."""
    from paraphrase.store import backup

    with progress_bar() as progress:
        replaced = backup.restore(workspace().store.database, file, progress)
    if as_json:
        print_json({"file": str(file), "replaced": str(replaced)})
    else:
        print(f"Restored {file}. What it replaced is saved as {replaced}.")
