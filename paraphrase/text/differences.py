"""The pieces of two short texts that change the meaning. No model is needed."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from paraphrase.core.pair import Pair
from paraphrase.text.unmatched import Span, unmatched

Kind = Literal["number", "date", "name", "negation", "changed", "added", "dropped"]
Offsets = tuple[int, int]


@dataclass(frozen=True)
class Difference:
    """`a` is the first text at `a_span`, letter for letter. Both are None where only the second text has the piece."""

    kind: Kind
    a: str | None
    b: str | None
    a_span: Offsets | None
    b_span: Offsets | None
    conflict: bool = False  # two values for one thing, which holds the scores down
    note: str = ""  # a sentence for the reader, such as that a date is ambiguous


def differences(pair: Pair, *, same_facts: bool | None = None) -> tuple[Difference, ...]:
    """The most important first. `same_facts` is the `strict` model's verdict; without one, every piece is listed."""
    if same_facts:
        return ()
    found = unmatched(pair)
    return tuple(
        _difference(pair, a, b)
        for kind in ("number", "negation", "name", "word")
        for a, b in zip_longest(*([span for span in side if span.kind == kind] for side in found))
    )


def _difference(pair: Pair, a: Span | None, b: Span | None) -> Difference:
    kind: Kind = "changed" if a and b else "dropped" if a else "added"
    for span in (a, b):
        if span and span.kind != "word":
            kind = span.kind
    return Difference(
        kind,
        pair.a[a.start : a.end] if a else None,
        pair.b[b.start : b.end] if b else None,
        (a.start, a.end) if a else None,
        (b.start, b.end) if b else None,
    )
