"""The command line. Commands only parse and print."""

import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from paraphrase.cli import (
    backup,
    compare,
    console,
    data,
    diff,
    duplicates,
    evaluate,
    mine,
    models,
    projects,
    score,
    serve,
    users,
    wiki,
)
from paraphrase.core.messages import as_flag, explain
from paraphrase.errors import ParaphraseError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            with console.guarded_output():
                return super().invoke(ctx)
        except BrokenPipeError:  # caught here, since Typer would exit with 1
            os._exit(0)  # `| head` has what it wanted


app = typer.Typer(
    cls=_Commands,
    help="Decide whether two texts mean the same.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (serve, compare, diff, score, evaluate, duplicates, mine, projects, models, backup, data, wiki, users):
    app.add_typer(module.commands)


def main() -> None:
    console.allow_any_text()
    try:
        app(prog_name="paraphrase")
    except (ParaphraseError, OSError) as error:
        console.remark(explain(error, as_flag))
        sys.exit(2)
