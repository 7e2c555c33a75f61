"""`backup` and `restore`: all stored work in one file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import backup as api
from paraphrase.cli.console import print_result, progress_bar, remark
from paraphrase.cli.options import AsJson, with_options
from paraphrase.core.messages import counted

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], as_json: AsJson = False) -> None:
    """Save the database, the trained models and the stored lists. The app may be running."""
    with progress_bar() as progress:
        saved = api.backup(file, progress=progress)
    counts = {"pair": saved.pairs, "user": saved.users, "model": saved.models, "stored list": saved.lists}
    contents = ", ".join(counted(count, noun) for noun, count in counts.items())
    print_result(saved, f"Saved {file} ({saved.bytes / 1e6:,.1f} MB): {contents}.", as_json)


@commands.command()
@with_options(api.restore)
def restore(
    file: Annotated[Path, typer.Argument(help="A file that backup wrote.")], as_json: AsJson = False, **options: Any
) -> None:
    """Replace the database, the trained models and the stored lists by a backup's, saving them first."""
    with progress_bar() as progress:
        restored = api.restore(file, **options, progress=progress)
    lines = [f"Restored {file}. What it replaced is saved as {restored.replaced}."]
    lines += [f"{name}'s new link, shown only once: {link}" for name, link in restored.owner_links.items()]
    print_result(restored, "\n".join(lines), as_json)
    if others := [name for name in restored.users_from_backup if name not in restored.owner_links]:
        remark(
            f"The old links of these annotators do not work here: {', '.join(others)}. "
            "Run `paraphrase users link NAME` for each who should still have access."
        )
