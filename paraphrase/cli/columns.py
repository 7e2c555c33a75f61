"""The options that say how to read a file of pairs, shared by every command that reads one."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from paraphrase.cli.console import remark
from paraphrase.files.columns import Choice
from paraphrase.files.formats.sheet import MAX_BYTES
from paraphrase.files.reader import PairFile, Rejection, read_pairs
from paraphrase.files.table import Upload

PANEL = "Reading the file"
LISTED_REJECTIONS = 20

_option = partial(typer.Option, rich_help_panel=PANEL)
A = Annotated[str | None, _option("--a", help="First sentence's column: name or number.")]
B = Annotated[str | None, _option("--b", help="Second sentence's column.")]
Label = Annotated[str | None, _option("--label", help="The labels' column, or 'none' to ignore them.")]
PositiveFrom = Annotated[float | None, _option("--positive-from", help="The lowest grade that means the same.")]
Same = Annotated[list[str] | None, _option("--same", help="A label that means the same; others do not. May repeat.")]
Sheet = Annotated[str | None, _option("--sheet", help="A workbook's sheet.")]
Header = Annotated[bool | None, _option("--header/--no-header", help="Whether a row names the columns.")]


def source(file: Path) -> Path | Upload:
    """`-` is standard input."""
    return Upload("standard input", sys.stdin.buffer.read(MAX_BYTES + 1)) if str(file) == "-" else file


def read(file: Path, choice: Choice) -> PairFile:
    """Open a file of pairs, and say on standard error what was assumed about it."""
    pairs = read_pairs(source(file), choice)
    for note in pairs.notes:
        remark(f"{pairs.name}: {note}")
    return pairs


def remark_rejected(file: Path, rejected: Sequence[Rejection]) -> None:
    for line, cause in rejected[:LISTED_REJECTIONS]:
        remark(f"{file.name}, line {line}: left out, as {cause}.")
    if len(rejected) > LISTED_REJECTIONS:
        remark(f"{file.name}: {len(rejected) - LISTED_REJECTIONS:,} more rows were left out.")
