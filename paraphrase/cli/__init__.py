"""The command line. Commands only parse and print."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from paraphrase.cli import console
from paraphrase.core.messages import as_flag, explain

# Each command's module, and its line in `paraphrase --help`. Only the module that is called for is imported.
COMMANDS = {
    "serve": ("serve", "Open the app and the HTTP API."),
    "compare": ("compare", "Compare two sentences."),
    "diff": ("diff", "Say what a rewrite changed, added or dropped."),
    "dedupe": ("duplicates", "Group a table's rows that mean the same."),
    "match": ("duplicates", "Find each row's best matches in another table."),
    "score": ("score", "Score every row of a file of pairs."),
    "evaluate": ("evaluate", "Measure a scorer on labelled pairs."),
    "mine": ("mine", "Find pairs worth labelling in a list of sentences."),
    "import": ("projects", "Add pairs and labels to a project."),
    "export": ("projects", "Write a project's pairs and labels."),
    "train": ("models", "Train a new model."),
    "models": ("models", "List, promote, roll back and export models."),
    "data": ("data", "List and fetch downloads."),
    "wiki": ("wiki", "Count Wikipedia articles, to relate names."),
    "users": ("users", "Say who may sign in when the app is shared."),
    "backup": ("backup", "Save the database and the trained models."),
    "restore": ("backup", "Bring a backup back."),
}


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            with console.guarded_output(), console.warnings_as_remarks():
                return super().invoke(ctx)
        except BrokenPipeError:  # caught here, since Typer would exit with 1
            os._exit(0)  # `| head` has what it wanted


def application(command: str) -> typer.Typer:
    """The program with this command, or with only the list of commands if there is no such one."""
    app = typer.Typer(
        cls=_Commands,
        help="Decide whether two texts mean the same.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    if command in COMMANDS:
        module, _ = COMMANDS[command]
        app.add_typer(import_module(f"paraphrase.cli.{module}").commands)
    else:
        for name, (_, summary) in COMMANDS.items():
            app.command(name, help=summary)(lambda: None)
    return app


def main() -> None:
    # Left alone, the garbage collector takes a quarter of a short command, walking what was imported again and again.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    console.allow_any_text()
    command = next((word for word in sys.argv[1:] if not word.startswith("-")), "")
    try:
        application(command)(prog_name="paraphrase")
    except Exception as error:  # a crash too, since 1 is an answer of `diff`
        console.remark(explain(error, as_flag))
        sys.exit(2)
