"""Differences as escaped HTML. Each kind has its own underline, so that colour is never the only sign."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from paraphrase.core.pair import Pair
from paraphrase.text.differences import Difference, differences

Mark = tuple[int, int, str]  # start, end, and one of KINDS

KINDS = {
    "word": "Words that were changed, or that one text lacks",
    "number": "A number or quantity that differs",
    "date": "A date or time that differs",
    "name": "A name that differs",
    "negation": "A negation that the other text lacks",
}


def marks(found: Sequence[Difference]) -> tuple[list[Mark], list[Mark]]:
    """Where the differences lie in each text, in order."""
    return (
        sorted((*each.a_span, _kind(each)) for each in found if each.a_span),
        sorted((*each.b_span, _kind(each)) for each in found if each.b_span),
    )


def pieces(text: str, marks: Iterable[Mark]) -> Iterator[tuple[str, str | None]]:
    """The whole text, cut at its marks. Send JavaScript these and not offsets, which it miscounts after an emoji."""
    done = 0
    for start, end, kind in marks:
        start, end = max(start, done), min(end, len(text))
        if start < end:
            if start > done:
                yield text[done:start], None
            yield text[start:end], kind
            done = end
    if done < len(text):
        yield text[done:], None


def marked(text: str, marks: Iterable[Mark] = ()) -> str:
    """One text for `st.html`, styled by styles/highlight.css."""
    inner = "".join(_mark(piece, kind) if kind else escape(piece) for piece, kind in pieces(text, marks))
    return f'<span class="users-text" dir="auto">{inner}</span>'


def highlighted(pair: Pair) -> tuple[str, str]:
    """Both texts, with every piece that differs marked. No model is asked which of them matter."""
    in_a, in_b = marks(differences(pair))
    return marked(pair.a, in_a), marked(pair.b, in_b)


def legend(found: Sequence[Difference] | None = None) -> str:
    """Of every kind of mark, or of those that these differences use."""
    kinds = [kind for kind in KINDS if found is None or kind in map(_kind, found)]
    return f'<span class="muted">Differences: {" ".join(_mark(kind, kind) for kind in kinds)}</span>'


def _kind(difference: Difference) -> str:
    return difference.kind if difference.kind in KINDS else "word"


def _mark(text: str, kind: str) -> str:
    return f'<mark class="differs {kind}" title="{KINDS[kind]}">{escape(text)}</mark>'
