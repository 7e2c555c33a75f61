"""Mount the list of groups, and carry out the decisions that it sends.

The browser shows a decision at once, and sends it again with every message until its id comes back as done.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from pydantic import BaseModel

from paraphrase.api.duplicates.review import Reversal, ShownGroup
from paraphrase.core.messages import explain
from paraphrase.core.pair import Pair
from paraphrase.errors import ParaphraseError
from paraphrase.text.differences import differences
from paraphrase.ui.duplicates.runs import DedupeRun
from paraphrase.ui.highlight import marks, pieces

_HTML, _JS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".html", ".js"))


class BoardDecision(BaseModel):
    """It names the rows that were on screen, by line, so it means the same however the groups have changed since."""

    id: str
    action: Literal["accept", "keep", "take out", "undo"]
    line: int = 0  # under the cursor
    lines: list[int] = []  # of the group, its keeper first


class Board:
    """One tab's dealings with one run."""

    def __init__(self, run: DedupeRun) -> None:
        self._run, self._key = run, f"groups {run.id}"
        self._done: set[str] = set()
        self._answered: list[str] = []
        self._steps: list[tuple[int, Reversal]] = []  # for Undo, each with the line that was under the cursor
        self._undone_at: int | None = None
        self._trouble = ""

    def carry_out(self, annotator: str) -> None:
        sent = [BoardDecision.model_validate(one) for one in st.session_state.get(self._key, {}).get("pending") or ()]
        self._answered = [decision.id for decision in sent]
        for decision in sent:
            if decision.id not in self._done:
                self._done.add(decision.id)
                try:
                    self._decide(decision, annotator)
                except ParaphraseError as error:
                    self._trouble = f"That was not saved. {explain(error)}"
                else:
                    self._trouble = ""

    def draw(self, groups: Sequence[ShownGroup], note: str, *, settled: bool) -> None:
        data = {
            "run": self._run.id,
            "groups": list(map(_described, groups)),
            "settled": settled,
            "note": note,
            "done": self._answered,
            "steps": len(self._steps),
            "undone_at": self._undone_at,
            "trouble": self._trouble,
        }
        mount = st.components.v2.component("group_board", html=_HTML, js=_JS, isolate_styles=False)
        mount(key=self._key, data=data, on_pending_change=lambda: None)

    def _decide(self, decision: BoardDecision, annotator: str) -> None:
        review, texts = self._run.review, self._run.listing.texts
        if decision.action == "undo":
            if self._steps:
                review.undo(self._steps[-1][1])
                self._undone_at, _ = self._steps.pop()
            return
        text, (keeper, *members) = texts[decision.line], [texts[line] for line in decision.lines]
        others = [other for other in (keeper, *members) if other != text]
        if decision.action == "accept":
            reversal = review.accept(annotator, keeper, members)
        elif decision.action == "keep":
            reversal = review.keep(annotator, text, others)
        else:
            reversal = review.take_out(annotator, text, keeper, others)
        self._steps.append((decision.line, reversal))


def _described(group: ShownGroup) -> dict[str, Any]:
    keeper = group.rows[0].text
    rows = [
        {"line": line, "copies": copies, "score": score, "pieces": _pieces(Pair(keeper, text))}
        for line, text, copies, score in group.rows
    ]
    return {"rows": rows, "size": group.size, "more": group.more}


@lru_cache(4_000)
def _pieces(pair: Pair) -> list[tuple[str, str | None]]:
    """The second text, with the figures, dates, names and negations in which it differs. Mere wording is not marked."""
    _, found = marks(differences(pair))
    return list(pieces(pair.b, [mark for mark in found if mark[2] != "word"]))
