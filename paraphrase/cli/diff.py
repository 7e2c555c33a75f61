"""`paraphrase diff`."""

import os
import re
import shutil
import sys
import textwrap
from bisect import bisect_right
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from paraphrase.api import diff as api
from paraphrase.cli.console import is_terminal, print_json, progress_bar, remark, source
from paraphrase.cli.options import AsJson, with_options
from paraphrase.core.progress import silent
from paraphrase.documents.excerpts import Span
from paraphrase.documents.report import Diff, Passage, Piece
from paraphrase.errors import InputError
from paraphrase.files.document import CONVERTED, read_document

WIDEST = 120

commands = typer.Typer()


@commands.command()
@with_options(api.diff)
def diff(
    file_a: Annotated[
        Path, typer.Argument(help="The original: Word, PDF, HTML, Markdown or text. - is standard input.")
    ],
    file_b: Annotated[Path, typer.Argument(help="The rewrite.")],
    allow_unsure: Annotated[
        bool, typer.Option("--allow-unsure", help="Exit 0 unless something surely differs.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only the conclusion.")] = False,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Say what a rewrite changed, added or dropped. Exits 0 if the same, 1 if different or unsure, 2 on failure."""
    if str(file_a) == str(file_b) == "-":
        raise InputError("Standard input can hold only one of the documents. Give the other as a file.")
    a, b = (read_document(source(file)) for file in (file_a, file_b))
    with nullcontext(silent) if quiet else progress_bar() as progress:
        result = api.diff(a, b, **options, progress=progress)
    for message in result.remarks:
        remark(message)
    status = 0 if result.same or (allow_unsure and result.outcome == "unsure") else 1
    try:
        if as_json:
            print_json(result.to_json())
        else:
            _print(result, [] if quiet else result.worst_first, file_a, file_b)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` must not turn a difference into success
        os._exit(status)
    raise typer.Exit(status)


def _print(result: Diff, pieces: list[Piece], *files: Path) -> None:
    line_ends = [[end.end() for end in re.finditer(r"\r\n?|\n", document)] for document in (result.a, result.b)]
    for piece in pieces:
        places = [
            f"{file}:{bisect_right(ends, passages[0].start) + 1}"
            for file, ends, passages in zip(files, line_ends, (piece.a, piece.b), strict=True)
            if passages and file.suffix.lower() not in CONVERTED  # whose lines are not the file's
        ]
        heading = f" under “{piece.heading}”" if piece.heading else ""
        where = f" at {' and '.join(places)}" if places else heading
        print(f"{piece.status.capitalize()}{where}{', as labelled' if piece.settled else ''}")
        for sign, passages, spans in zip("-+", (piece.a, piece.b), piece.changed_words, strict=True):
            for passage in passages:
                _print_wrapped(sign, _marked(passage, spans, "[-{}-]" if sign == "-" else "{{+{}+}}"))
        for explanation in piece.explanations:
            _print_wrapped("!", explanation)
        print()
    print(result.conclusion)


def _marked(passage: Passage, spans: list[Span], marks: str) -> str:
    """As `git diff --word-diff` does it."""
    return "".join(mark.format(text) if mark else text for text, mark in passage.cut_at(dict.fromkeys(spans, marks)))


def _print_wrapped(sign: str, text: str) -> None:
    """A pipe gets whole lines, which can be searched."""
    if is_terminal():
        width = min(shutil.get_terminal_size().columns, WIDEST)
        print(textwrap.fill(text, width, initial_indent=f"  {sign} ", subsequent_indent="    "))
    else:
        print(f"  {sign} {text}")
