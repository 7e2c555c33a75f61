"""Our test documents: each has a faithful rewrite, and that rewrite with one fact changed. Model-labelled.

They are for testing only. In data/documents-FIELD.txt a blank line ends a document, and its lines are:

    A passage of the original: a sentence or two. With no rewrite below it, the rewrite keeps it as it is.
    = Its rewrite.
    ^ Its rewrite, which stands before that of the passage above.
    /                                  a new paragraph, in every text
    ! KIND: words -> other words       the changed fact, in the rewrite of the passage above
    ! dropped sentence                 the changed text lacks the passage above
    ! added sentence: A sentence.      the changed text has this after the passage above
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"

Extent = tuple[int, int]


class RewrittenDocument(NamedTuple):
    field: str
    original: str
    faithful: str
    changed: str
    kind: str
    original_span: Extent | None  # the changed passage in `original`; None for an added sentence
    changed_span: Extent | None  # and in `changed`; None for a dropped sentence


@dataclass
class _Passage:
    original: str = ""
    faithful: str = ""
    changed: str = ""
    altered: bool = False


def rewritten_documents() -> list[RewrittenDocument]:
    return [
        _document(path.stem.removeprefix("documents-"), block.splitlines())
        for path in sorted(DATA.glob("documents-*.txt"))
        for block in path.read_text(encoding="utf-8").strip().split("\n\n")
    ]


def development_documents() -> Iterator[RewrittenDocument]:
    """Those that `diff` is tuned on. A faithful rewrite comes once for each of its changes."""
    for each in tomllib.loads((DATA / "documents-development.toml").read_text(encoding="utf-8"))["documents"]:
        original, faithful = each["original"], each["faithful"]
        for was, becomes, *dropped in each["changes"]:
            changed = faithful.replace(was, becomes)
            spans: tuple[Extent | None, Extent | None]
            if dropped:
                spans = _extent(original.index(dropped[0]), dropped[0]), None
            else:
                spans = None, _extent(faithful.index(was), becomes)
            yield RewrittenDocument(each["field"], original, faithful, changed, "any", *spans)


def _extent(start: int, text: str) -> Extent:
    return start, start + max(len(text), 1)


def _document(field: str, lines: list[str]) -> RewrittenDocument:
    passages: list[_Passage] = []
    reordered: list[_Passage] = []
    for line in lines:
        if line.startswith(("= ", "^ ")):
            passages[-1].faithful = passages[-1].changed = line[2:]
            if line[0] == "^":
                reordered.insert(-1, reordered.pop())
        elif line.startswith("! "):
            kind, _, change = line[2:].partition(": ")
            if kind == "added sentence":
                passages.append(_Passage())
                reordered.append(passages[-1])
            old, arrow, new = change.partition(" ->")
            passages[-1].changed = passages[-1].faithful.replace(old, new[1:], 1) if arrow else change
            passages[-1].altered = True
        else:
            passages.append(_Passage(line, line, line))
            reordered.append(passages[-1])
    original, original_span = _join([(passage.original, passage.altered) for passage in passages])
    faithful, _ = _join([(passage.faithful, False) for passage in reordered])
    changed, changed_span = _join([(passage.changed, passage.altered) for passage in reordered])
    return RewrittenDocument(field, original, faithful, changed, kind, original_span, changed_span)


def _join(passages: list[tuple[str, bool]]) -> tuple[str, Extent | None]:
    """The running text, and the place in it of the passage that is flagged."""
    text, span = "", None
    for passage, flagged in passages:
        if passage == "/":
            text += "\n\n"
        elif passage:
            text += " " if text and not text.endswith("\n") else ""
            if flagged:
                span = len(text), len(text) + len(passage)
            text += passage
    return text, span
