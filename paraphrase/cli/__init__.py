"""The command line. Commands only parse and print, and import what is slow inside their bodies."""

import os
import sys

import typer

from paraphrase.cli import backup, compare, data, evaluate, mine, models, projects, score, serve, users, wiki
from paraphrase.core.messages import as_flag, explain
from paraphrase.errors import ParaphraseError

app = typer.Typer(
    help="Decide whether two texts mean the same.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (serve, compare, score, evaluate, mine, projects, models, backup, data, wiki, users):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app(prog_name="paraphrase")
    except BrokenPipeError:
        os._exit(0)  # `| head` has what it wanted
    except (ParaphraseError, OSError) as error:
        print(explain(error, as_flag), file=sys.stderr)
        sys.exit(2)
