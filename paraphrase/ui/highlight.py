"""A pair's differences as escaped HTML. Each kind has its own underline, so that colour is never the only sign."""

from collections.abc import Iterable, Iterator
from html import escape

from paraphrase.core.pair import Pair
from paraphrase.services.compare import Kind, Span, unmatched

KINDS: dict[Kind, str] = {
    "word": "A word that the other sentence lacks",
    "number": "A number that the other sentence lacks",
    "name": "A name that the other sentence lacks",
    "negation": "This sentence has more negations than the other",
}


def pieces(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, Kind | None]]:
    """The whole text, cut at its spans. Send JavaScript these and not offsets, which it miscounts after an emoji."""
    done = 0
    for start, end, kind in spans:
        if start > done:
            yield text[done:start], None
        yield text[start:end], kind
        done = end
    if done < len(text):
        yield text[done:], None


def marked(text: str, spans: Iterable[Span]) -> str:
    """One text for `st.html`, styled by styles/highlight.css."""
    inner = "".join(_mark(piece, kind) if kind else escape(piece) for piece, kind in pieces(text, spans))
    return f'<span class="users-text" dir="auto">{inner}</span>'


def highlighted(pair: Pair) -> tuple[str, str]:
    """Both texts, each with what the other lacks marked."""
    found = unmatched(pair)
    return marked(pair.a, found.a), marked(pair.b, found.b)


def legend() -> str:
    marks = " ".join(_mark(kind, kind) for kind in KINDS)
    return f'<span class="muted">Only on one side: {marks}</span>'


def _mark(text: str, kind: Kind) -> str:
    return f'<mark class="differs {kind}" title="{KINDS[kind]}">{escape(text)}</mark>'
