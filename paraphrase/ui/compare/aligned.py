"""Two documents in two columns, a row for each piece. The rows are radio buttons, so the arrow keys walk them."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from paraphrase.documents.report import Diff, Passage, Piece
from paraphrase.ui import highlight
from paraphrase.ui.compare.markup import Html, element

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def chosen_piece(result: Diff) -> Piece:
    """Draw the rows. Until somebody chooses, the chosen one is the most telling that has two sides."""
    pieces = result.pieces
    first = result.differences[:1]
    ranks = [(not piece.pair, piece.differences[:1] != first, piece.score) for piece in pieces]
    opening = ranks.index(min(ranks))
    html = _table(result, opening)
    mount = st.components.v2.component("aligned_rows", html='<div class="aligned"></div>', js=_JS, isolate_styles=False)
    state = mount(key=f"aligned {zlib.crc32(html.encode())}", data=html, on_row_change=lambda: None)
    row = state.get("row")
    return pieces[row if isinstance(row, int) and 0 <= row < len(pieces) else opening]


def _table(result: Diff, opening: int) -> str:
    numbers_a = _numbers([passage for piece in result.pieces for passage in piece.a])
    numbers_b = _numbers([passage for piece in result.pieces for passage in piece.b])

    def row(place: int, piece: Piece) -> Html:
        in_a, in_b = highlight.marks(piece.differences)
        radio = element(
            "input", type="radio", name="row", value=str(place), checked="checked" if place == opening else ""
        )
        status = element("span", piece.status, css="status")
        cells = _cell(piece.a, in_a, numbers_a), _cell(piece.b, in_b, numbers_b)
        return element("label", radio, status, *cells, css=f"row {piece.status}")

    only = element("label", element("input", type="checkbox"), "Only differences", css="only muted")
    second = element("span", element("b", "B"), "" if result.same else only)
    head = element("header", element("span", css="status"), element("b", "A"), second)
    rows = (row(*each) for each in enumerate(result.pieces))
    return head + element("div", *rows, css="rows", role="radiogroup", **{"aria-label": "Aligned sentences"})


def _numbers(passages: list[Passage]) -> dict[int, int]:
    """Each sentence's number in its document, by its offset: it shows what has moved."""
    return {start: number for number, start in enumerate(sorted(passage.start for passage in passages), 1)}


def _cell(passages: Sequence[Passage], marks: list[highlight.Mark], numbers: dict[int, int]) -> Html:
    def sentence(passage: Passage) -> Html:
        own = [(start - passage.start, end - passage.start, kind) for start, end, kind in marks]
        return element("span", element("small", str(numbers[passage.start])), Html(highlight.marked(passage.text, own)))

    return element("span", *map(sentence, passages), css="cell")
