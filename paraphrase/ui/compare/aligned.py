"""Two documents in two columns, a row for each piece: on the page, where one key settles a row, and in a report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import streamlit as st

from paraphrase.documents.excerpts import Span
from paraphrase.documents.report import CONCLUSIONS, Diff, Passage, Piece
from paraphrase.ui import highlight, theme
from paraphrase.ui.compare.markup import Html, element
from paraphrase.ui.theme import javascript

CONTEXT = 3  # identical rows that are shown at each end of a long run of them
ANSWERS = {"s": "Same", "d": "Different", "u": "Undo"}  # by key

_JS = javascript("keys", "compare/aligned")
_REPORT_STYLES = [Path(__file__).with_name("report.css"), theme.STYLES / "aligned.css", theme.STYLES / "highlight.css"]

Settle = Callable[[int, int | None], None]  # takes a piece's place and a label


def chosen_piece(result: Diff, names: Sequence[str], key: str, settle: Settle) -> Piece:
    """Draw the rows. They are radio buttons, so the arrow keys walk them. At first the worst is chosen."""

    def save_answers() -> None:
        # The browser sends all its answers each time, since Streamlit skips values that follow each other quickly.
        saved = st.session_state.setdefault("aligned answers", set())
        for answer in st.session_state[key].get("answers") or ():
            if answer["id"] not in saved and answer["row"] in range(len(result.pieces)):
                saved.add(answer["id"])
                settle(answer["row"], {"s": 1, "d": 0}.get(answer["key"]))

    opening = result.pieces.index(result.worst_first[0]) if result.worst_first else 0
    buttons = (
        element("button", name, element("kbd", key.upper()), type="button", value=key) for key, name in ANSWERS.items()
    )
    html = _table(result, opening, names) + element(
        "footer", element("span", "The chosen row is", css="muted"), *buttons
    )
    mount = st.components.v2.component("aligned_rows", html='<div class="aligned"></div>', js=_JS, isolate_styles=False)
    row = mount(key=key, data=html, on_row_change=lambda: None, on_answers_change=save_answers).get("row")
    return result.pieces[row if isinstance(row, int) and 0 <= row < len(result.pieces) else opening]


def report(result: Diff, names: Sequence[str]) -> str:
    """One file that needs nothing else, and can load nothing."""
    title = " and ".join(names)
    styles = "".join(path.read_text(encoding="utf-8") for path in _REPORT_STYLES)
    colours = f":root {{ --same: {theme.SAME}; --different: {theme.DIFFERENT}; --neutral: {theme.NEUTRAL}; }}"
    body = element(
        "body",
        element("p", title, css="muted"),
        element("h1", CONCLUSIONS[result.outcome]),
        element("p", f"{result.summary}."),
        *(element("p", remark) for remark in result.remarks),
        element("div", _table(result, None, names), css="aligned"),
        element("p", f"Judged by {result.model}, and by a person where a row says so. {result.signature}", css="muted"),
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"{element('title', title)}<style>{colours}{styles}</style>{body}</html>"
    )


def _table(result: Diff, chosen: int | None, names: Sequence[str]) -> Html:
    """With nothing chosen, nothing can be."""
    only = element("label", element("input", type="checkbox"), "Only differences", css="only muted")
    second = element("span", element("b", names[1]), "" if result.same else only)
    head = element("header", element("span", css="status"), element("b", names[0]), second)
    role = {} if chosen is None else {"role": "radiogroup", "aria-label": "Aligned sentences"}
    return Html(head + element("div", *_rows(result, chosen), css="rows", **role))


def _rows(result: Diff, chosen: int | None) -> Iterator[Html]:
    numbers = [_numbers([each for piece in result.pieces for each in getattr(piece, side)]) for side in "ab"]
    for is_identical, run in groupby(enumerate(result.pieces), lambda each: each[1].status == "identical"):
        places = list(run)
        folded = len(places) - 2 * CONTEXT
        if is_identical and folded > CONTEXT:
            yield from (_row(*each, chosen, numbers) for each in places[:CONTEXT])
            yield element("p", f"{folded:,} more identical rows", css="folded muted")
            places = places[-CONTEXT:]
        yield from (_row(*each, chosen, numbers) for each in places)


def _row(place: int, piece: Piece, chosen: int | None, numbers: Sequence[Mapping[int, int]]) -> Html:
    radio = element("input", type="radio", name="row", value=str(place), checked="checked" if place == chosen else "")
    label = element("small", "labelled") if piece.settled else ""
    cells = (_cell(*side) for side in zip((piece.a, piece.b), _marks(piece), numbers, strict=True))
    reasons = element("span", " ".join(piece.reasons), css="reasons") if piece.reasons else ""
    css = f"row {piece.status if piece.pair is None else ''} is-{piece.outcome} {'settled' if piece.settled else ''}"
    status = element("span", piece.status, label, css="status")
    return element("label", "" if chosen is None else radio, status, *cells, reasons, css=css)


def _numbers(passages: list[Passage]) -> dict[int, int]:
    """Each sentence's number in its document, by its offset: it shows what has moved."""
    return {start: number for number, start in enumerate(sorted(passage.start for passage in passages), 1)}


def _marks(piece: Piece) -> Iterator[dict[Span, str]]:
    """For each side, the words that are to blame by their kind, and then any others that were edited."""
    blamed = highlight.marks(piece.differences if piece.status == "changed" else ())
    for marks, edited in zip(blamed, piece.changed_words, strict=True):
        yield {(start, end): kind for start, end, kind in marks} | {
            span: "edited" for span in edited if all(span != mark[:2] for mark in marks)
        }


def _cell(passages: Sequence[Passage], marks: Mapping[Span, str], numbers: Mapping[int, int]) -> Html:
    def run(text: str, kind: str) -> str:
        if kind in highlight.KINDS:
            return element("mark", text, css=f"differs {kind}", title=highlight.KINDS[kind])
        return element("span", text, css=kind) if kind else text

    def sentence(passage: Passage) -> Html:
        words = element("span", *(run(*each) for each in passage.cut_at(marks)), css="users-text", dir="auto")
        return element("span", element("small", str(numbers[passage.start])), words)

    return element("span", *map(sentence, passages), css="cell")
