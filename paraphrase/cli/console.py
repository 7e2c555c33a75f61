"""What every command shares: results on standard output, progress and remarks on standard error."""

from __future__ import annotations

import io
import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TextIO, cast

from paraphrase.core.progress import Progress
from paraphrase.errors import InputWarning

if TYPE_CHECKING:
    from paraphrase.files.table import Upload

LOG_EVERY_SECONDS = 10
CONTROL = re.compile(r"(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Text with its control characters spelt out, so that a terminal shows them and does not obey them."""
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


class _GuardedOutput:
    """Standard output that writes only harmless text. It denies being a terminal, so that nothing sends it colours."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def isatty(self) -> bool:
        return False

    def write(self, text: str | bytes) -> int:
        self.stream.write(harmless(text if isinstance(text, str) else text.decode(errors="replace")))
        return len(text)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Whatever a command prints may hold users' text. Help and the server hold none, and keep their terminal."""
    is_ours = "--help" in sys.argv or sys.argv[1:2] == ["serve"]
    with nullcontext() if is_ours else redirect_stdout(cast(TextIO, _GuardedOutput(sys.stdout))):
        yield
        sys.stdout.flush()


@contextmanager
def warnings_as_remarks() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: remark(str(message))
        yield


def allow_any_text() -> None:
    """Files and pipes get UTF-8, where Windows would give them a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def is_terminal() -> bool:
    return getattr(sys.stdout, "stream", sys.stdout).isatty()


def data_output() -> IO[bytes]:
    """Where a table goes: to a file or pipe letter for letter, and to a terminal as harmless text."""
    return cast(IO[bytes], sys.stdout) if is_terminal() else sys.stdout.buffer


def source(file: Path) -> Path | Upload:
    """`-` is standard input."""
    from paraphrase.files.table import MAX_BYTES, Upload

    return Upload("standard input", sys.stdin.buffer.read(MAX_BYTES + 1)) if str(file) == "-" else file


def print_json(value: object) -> None:
    """Dataclasses and paths are written as pydantic writes them."""
    from pydantic_core import to_jsonable_python

    print(json.dumps(value, allow_nan=False, default=to_jsonable_python))


def print_result(value: object, text: object, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        print(text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*map(harmless, header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(harmless(str(cell)) for cell in row))
    text, width = io.StringIO(), None if is_terminal() else 240
    Console(file=text, markup=False, emoji=False, color_system=None, width=width).print(table)
    print(text.getvalue(), end="")


def remark(message: str) -> None:
    print(harmless(message), file=sys.stderr)


@contextmanager
def progress_bar(*, amid_results: bool = False) -> Iterator[Progress]:
    """A bar on a terminal; in a log, or amid results that it would draw over, a line now and then."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(
        *columns,
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal or (amid_results and is_terminal()),
    ) as bar:
        task = bar.add_task("Starting", total=None)
        logged_at = -float(LOG_EVERY_SECONDS)

        def report(note: str, done: float = 0, total: float | None = None) -> None:
            nonlocal logged_at
            bar.update(task, description=harmless(note), completed=done, total=total)
            if bar.disable and bar.get_time() - logged_at >= LOG_EVERY_SECONDS:
                logged_at = bar.get_time()
                remark(f"{note}: {done / total:.0%}" if total else note)

        yield report
