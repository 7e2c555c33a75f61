"""The options that say how to read a file of pairs, shared by every command that reads one."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraphrase.cli.console import remark

if TYPE_CHECKING:
    from paraphrase.services.sources import PairFile, Rejection, Upload

PANEL = "Reading the file"
LISTED_REJECTIONS = 20

A = Annotated[str | None, typer.Option("--a", help="First sentence's column: name or number.", rich_help_panel=PANEL)]
B = Annotated[str | None, typer.Option("--b", help="Second sentence's column.", rich_help_panel=PANEL)]
Label = Annotated[
    str | None, typer.Option("--label", help="The labels' column, or 'none' to ignore them.", rich_help_panel=PANEL)
]
PositiveFrom = Annotated[
    float | None, typer.Option("--positive-from", help="The lowest grade that means the same.", rich_help_panel=PANEL)
]
Same = Annotated[
    list[str] | None,
    typer.Option("--same", help="A label that means the same; the others do not. May repeat.", rich_help_panel=PANEL),
]
Sheet = Annotated[str | None, typer.Option("--sheet", help="A workbook's sheet.", rich_help_panel=PANEL)]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether a row names the columns.", rich_help_panel=PANEL),
]


def source(file: Path) -> Path | Upload:
    """`-` is standard input."""
    from paraphrase.services.sources import MAX_BYTES, Upload

    return Upload("standard input", sys.stdin.buffer.read(MAX_BYTES + 1)) if str(file) == "-" else file


def read(
    file: Path,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    positive_from: float | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    same: Sequence[str] | None = None,
) -> PairFile:
    """Open a file of pairs, and say on standard error what was assumed about it."""
    from paraphrase.services.sources import Choice, read_pairs

    pairs = read_pairs(source(file), Choice(a, b, label, positive_from, sheet, header, tuple(same or ())))
    for note in pairs.notes:
        remark(f"{pairs.name}: {note}")
    return pairs


def remark_rejected(file: Path, rejected: Sequence[Rejection]) -> None:
    for line, cause in rejected[:LISTED_REJECTIONS]:
        remark(f"{file.name}, line {line}: left out, as {cause}.")
    if len(rejected) > LISTED_REJECTIONS:
        remark(f"{file.name}: {len(rejected) - LISTED_REJECTIONS:,} more rows were left out.")
