"""`paraphrase diff`."""

import os
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import diff as api
from paraphrase.cli.console import is_terminal, print_json, progress_bar, remark, source
from paraphrase.cli.options import AsJson, with_options
from paraphrase.comparison import wording
from paraphrase.documents.report import Diff, Passage, Piece
from paraphrase.errors import InputError
from paraphrase.files.document import read_document

WIDEST = 120

commands = typer.Typer()


@commands.command()
@with_options(api.diff)
def diff(
    file_a: Annotated[Path, typer.Argument(help="The original, as plain text or Markdown. - is standard input.")],
    file_b: Annotated[Path, typer.Argument(help="The rewrite.")],
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Say what a rewrite changed, added or dropped. Exits 0 if it states the same facts, and 1 if not."""

    if str(file_a) == str(file_b) == "-":
        raise InputError("Standard input can hold only one of the documents. Give the other as a file.")
    a, b = (read_document(source(file)) for file in (file_a, file_b))
    with progress_bar() as progress:
        result = api.diff(a, b, **options, progress=progress)
    for note in result.notes:
        remark(note)
    status = 0 if result.same else 1
    try:
        if as_json:
            print_json(result.to_json())
        else:
            _print(result, file_a, file_b)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` must not turn a difference into success
        os._exit(status)
    raise typer.Exit(status)


def _print(result: Diff, file_a: Path, file_b: Path) -> None:

    for piece in result.pieces:
        if not piece.same:
            _print_piece(result, piece, file_a, file_b)
    print(f"{'Same facts' if result.same else 'Not the same facts'}: {api.summary(result)}.")


def _print_piece(result: Diff, piece: Piece, file_a: Path, file_b: Path) -> None:

    sides = [("-", file_a, result.a, piece.a), ("+", file_b, result.b, piece.b)]
    places = [f"{file}:{_line(document, passages[0])}" for _, file, document, passages in sides if passages]
    print(f"{piece.status.capitalize()} at {' and '.join(places)}")
    for sign, _, _, passages in sides:
        for passage in passages:
            _print_wrapped(f"  {sign} ", passage.text)
    for difference in piece.differences if piece.status == "changed" else ():
        _print_wrapped("  ! ", f"{wording.change(difference)}. {difference.note}")
    print()


def _line(document: str, passage: Passage) -> int:
    return len(re.findall(r"\r\n?|\n", document[: passage.start])) + 1


def _print_wrapped(sign: str, text: str) -> None:
    """A pipe gets whole lines, which can be searched."""
    line = " ".join(text.split())
    width = min(shutil.get_terminal_size().columns, WIDEST)
    print(textwrap.fill(line, width, initial_indent=sign, subsequent_indent="    ") if is_terminal() else sign + line)
