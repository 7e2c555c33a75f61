"""Mount a list of cards, and carry out the decisions that it sends.

The browser shows a decision at once, and sends it again with every message until its id comes back as done.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st
from cachetools import LRUCache
from pydantic import BaseModel

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.review import Change, Review
from paraphrase.core.messages import explain
from paraphrase.core.pair import Pair
from paraphrase.duplicates.decisions import Decisions
from paraphrase.errors import ParaphraseError, Remedy, StaleError
from paraphrase.text.differences import differences
from paraphrase.ui.duplicates.runs import TableRun
from paraphrase.ui.highlight import marks, pieces
from paraphrase.ui.theme import javascript
from paraphrase.ui.visitor import named_visitor

DRAWINGS_KEPT = 50
SHOWN_CELLS, CELL_CHARACTERS = 12, 160
UNDO, JOIN = "z", "j"

_HTML = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
_JS = javascript("keys", "duplicates/board")

MakeChange = Callable[[Decisions], Change]
Join = Callable[[Sequence[int], Decisions], Change]  # given the lines of both groups


class Action(NamedTuple):
    make: MakeChange
    ends_card: bool = True


class Row(NamedTuple):
    listing: Listing
    line: int
    standing: str
    actions: Mapping[str, Action] = {}  # by key
    score: float | None = None
    is_kept: bool = False
    is_new: bool = False
    group: Sequence[int] = ()  # the lines that go with it when it is joined to another


class Card(NamedTuple):
    heading: str
    rows: Sequence[Row]
    cursor: int  # the line that the cursor starts on
    subject: Row | None = None  # what the rows are candidates for

    @property
    def texts(self) -> list[str]:
        """Those whose decisions the card shows."""
        return [row.listing.text(row.line) for row in ([self.subject] if self.subject else self.rows)]

    @property
    def key(self) -> str:
        return f"{self.subject.line}" if self.subject else " ".join(str(row.line) for row in self.rows if row.is_kept)


class KeyPress(BaseModel):
    """It names the drawing that was on screen, so it means what the person saw, however the cards have changed."""

    id: str
    key: str
    drawing: str = ""
    card: str = ""
    line: int = 0


class _Place(NamedTuple):
    seen: Decisions
    card: Card
    row: Row


class Board:
    """What one browser tab has been shown of a run, and which of its key presses have been carried out."""

    def __init__(self, run: TableRun[Any], join: Join | None) -> None:
        self._run, self._join, self._review = run, join, Review(run.project)
        self._key = f"cards {run.id}"
        self._drawings: LRUCache[str, tuple[Decisions, dict[str, Card]]] = LRUCache(DRAWINGS_KEPT)
        self._done: set[str] = set()
        self._answered: list[str] = []
        self._made_at: list[KeyPress] = []  # for each step that can be undone
        self._undone: KeyPress | None = None
        self._to_join: _Place | None = None
        self._trouble = ""

    @classmethod
    def after_keys(cls, run: TableRun[Any], join: Join | None = None) -> "Board":
        """This tab's board, once it has carried out the keys that were pressed."""
        board: Board = st.session_state.setdefault(f"board {run.id}", cls(run, join))
        board._carry_out(named_visitor().name)
        return board

    def draw(self, cards: Sequence[Card], seen: Decisions, keys: Mapping[str, str], note: str) -> None:
        self._drawings[drawing := uuid4().hex] = seen, {card.key: card for card in cards}
        if self._to_join:
            note = f"Press J on the row to join with line {self._to_join.row.line}, or on that line again to stop."
        data = {
            "run": self._run.id,
            "drawing": drawing,
            "cards": list(map(_described, cards)),
            "keys": [*keys.items(), (UNDO, "Undo")],
            "note": note,
            "trouble": self._trouble,
            "done": self._answered,
            "steps": len(self._review.steps),
            "undone": self._undone and self._undone.model_dump(),
        }
        mount = st.components.v2.component("card_board", html=_HTML, js=_JS, isolate_styles=False)
        mount(key=self._key, data=data, on_pending_change=lambda: None)

    def _carry_out(self, annotator: str) -> None:
        sent = [KeyPress.model_validate(one) for one in st.session_state.get(self._key, {}).get("pending") or ()]
        self._answered = [press.id for press in sent]
        new = [press for press in sent if press.id not in self._done]
        self._trouble = "" if new else self._trouble
        for press in new:
            self._done.add(press.id)
            try:
                self._decide(press, annotator)
            except ParaphraseError as error:
                self._trouble = f"That was not saved. {explain(error)}"

    def _decide(self, press: KeyPress, annotator: str) -> None:
        if press.key == UNDO:
            if self._made_at:
                self._undone = self._made_at.pop()
                self._review.undo()
            return
        place, first = self._place(press), self._to_join
        self._to_join = None
        if press.key != JOIN:
            self._review.decide(annotator, place.card.texts, place.seen, place.row.actions[press.key].make)
        elif self._join and first and first.row.line != place.row.line:
            join = partial(self._join, list(dict.fromkeys([*first.row.group, *place.row.group])))
            self._review.decide(annotator, [*first.card.texts, *place.card.texts], first.seen, join)
        else:
            self._to_join = None if first else place
            return
        self._made_at.append(press)
        self._run.remember()

    def _place(self, press: KeyPress) -> _Place:
        if press.drawing not in self._drawings:
            raise StaleError("The page was out of date.", Remedy("look at the rows again"))
        seen, cards = self._drawings[press.drawing]
        card = cards[press.card]
        return _Place(seen, card, next(row for row in card.rows if row.line == press.line))


def _described(card: Card) -> dict[str, Any]:
    first = card.subject or card.rows[0]
    return {
        "key": card.key,
        "heading": card.heading,
        "cursor": card.cursor,
        "lines": [row.line for row in ([card.subject] if card.subject else card.rows)],
        "subject": card.subject and _described_row(card.subject, first),
        "rows": [_described_row(row, first) for row in card.rows],
    }


def _described_row(row: Row, first: Row) -> dict[str, Any]:
    listing = row.listing
    cells = zip(listing.table.columns, listing.cells[row.line], strict=True)
    others = [(name, _shortened(cell)) for name, cell in cells if name not in listing.compared and cell.strip()]
    return {
        "line": row.line,
        "standing": row.standing,
        "score": row.score,
        "isKept": row.is_kept,
        "isNew": row.is_new,
        "pieces": _pieces(Pair(first.listing.text(first.line), listing.text(row.line))),
        "cells": others[:SHOWN_CELLS],
        "endsCard": {key: action.ends_card for key, action in row.actions.items()}
        | ({JOIN: False} if row.group else {}),
    }


def _shortened(cell: str) -> str:
    return cell if len(cell) <= CELL_CHARACTERS else f"{cell[:CELL_CHARACTERS]}…"


@lru_cache(4_000)
def _pieces(pair: Pair) -> list[tuple[str, str | None]]:
    """The second text, with the figures, dates, names and negations in which it differs. Mere wording is not marked."""
    _, found = marks(differences(pair))
    return list(pieces(pair.b, [mark for mark in found if mark[2] != "word"]))
