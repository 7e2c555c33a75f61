"""What every command shares: results on standard output, progress and remarks on standard error."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from paraphrase.core.progress import Progress

if TYPE_CHECKING:
    from paraphrase.services.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
ScorerName = Annotated[str, typer.Option("--scorer", help="neural, hybrid, augdeep, ... or a trained model's name.")]

LOG_EVERY_SECONDS = 10


def workspace() -> Workspace:
    from paraphrase.services.workspace import Workspace

    return Workspace()


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 240).print(table)


def remark(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(
        *columns,
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        logged_at = -float(LOG_EVERY_SECONDS)

        def report(note: str, done: float = 0, total: float | None = None) -> None:
            nonlocal logged_at
            bar.update(task, description=note, completed=done, total=total)
            if bar.disable and bar.get_time() - logged_at >= LOG_EVERY_SECONDS:
                logged_at = bar.get_time()
                remark(f"{note}: {done / total:.0%}" if total else note)

        yield report
