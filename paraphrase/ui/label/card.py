"""Mount the card, and reply to each of its messages."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import BaseModel, Field

from paraphrase.api import label, projects
from paraphrase.core.messages import explain
from paraphrase.core.pair import Pair
from paraphrase.errors import ParaphraseError, StaleError
from paraphrase.store.records import MAX_NOTE, REASONS, Event, Project
from paraphrase.text.differences import differences
from paraphrase.ui import theme
from paraphrase.ui.highlight import KINDS, marks, pieces
from paraphrase.ui.session import for_visitor, workspace
from paraphrase.ui.visitor import Visitor, visitor

_HTML = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
_JS = theme.javascript("keys", "label/outbox", "label/connection", "label/view", "label/card")


class CardMessage(BaseModel):
    id: str = ""
    attempt: float = 0
    annotator: str = ""  # whose outbox this is; labels are stored under the visitor's name, never this one
    project: str | int = ""
    events: list[dict[str, object]] = []
    history: int = Field(default=label.HISTORY_PAGE, ge=1, le=1_000_000)
    search: str = ""
    revisit: str = ""  # changes each time that the skipped pairs are asked for


def card(project: Project, person: Visitor) -> None:
    with st.spinner("Loading the word lists that highlight differences"):
        _highlighted(Pair("Opening", "Starting"))  # slow once, in a new server
    mount = st.components.v2.component("labelling_card", html=_HTML, js=_JS, isolate_styles=False)
    st.session_state["card opened"] = True
    if (former := st.session_state.get("card annotator", person.name)) != person.name:
        workspace().store.queue.release(former)  # or the pairs would wait for somebody who has only changed name
    st.session_state["card annotator"] = person.name

    @st.fragment
    def exchange() -> None:
        mount(key="card", data=_reply(project, person), on_message_change=lambda: None)

    exchange()


def _reply(project: Project, person: Visitor) -> dict[str, Any]:
    message = CardMessage.model_validate(st.session_state.get("card", {}).get("message") or {})
    if message.annotator != person.name:
        message = CardMessage()
    reply = {
        "project": project.uid,
        "question": project.question,
        "annotator": person.name,
        "guideline": projects.guideline(project),
        "reasons": REASONS,
        "legend": list(KINDS),
        "note_limit": MAX_NOTE,
        "afterwards": "Check them on Review, or use them on Train." if person.is_owner else "Thank you.",
        "reply_to": message.id,
        "attempt": message.attempt,
    }
    try:
        # Asked on every message, because the card's runs skip app.py and a person may have been signed out since.
        if visitor() != person:
            st.rerun()
        refused = label.record(workspace(), person.name, message.events)
        if workspace().store.projects.get(project) != project:
            st.rerun()
        work = _work(project, person.name, message if message.project == project.uid else CardMessage())
    except StaleError:
        st.rerun()  # the picker says what became of the project
    except ParaphraseError as error:
        return reply | {"trouble": for_visitor(explain(error)), "settled": []}
    # Only now, when they are committed, may the browser forget these answers.
    settled = [event.get("token") for event in message.events]
    return reply | work | {"trouble": "", "refused": refused, "settled": settled}


def _work(project: Project, annotator: str, message: CardMessage) -> dict[str, Any]:
    if message.revisit not in ("", st.session_state.get("card revisited")):
        label.bring_back_skipped(workspace(), project, annotator)
        st.session_state["card revisited"] = message.revisit
    retry = st.session_state.pop("card opened", False)
    work = label.work(workspace(), project, annotator, earlier=message.history, search=message.search, retry=retry)
    return {
        "hand": list(map(_item, work.hand)),
        "history": list(map(_item, work.history)),
        "found": work.found and list(map(_item, work.found)),
        "has_earlier": work.has_earlier,
        "counts": work.counts._asdict(),
        "pace": round(work.pace or 0),
        "scoring": for_visitor(work.scoring.note),
        "busy": work.scoring.busy,
    }


def _item(entry: label.CardPair) -> dict[str, Any]:
    return {
        **_highlighted(entry.pair),
        **(_said(entry.own) if entry.own else {}),
        "chosen_by_model": entry.chosen_by_model,
        "former": entry.former and _said(entry.former),
        "verdict": entry.verdict and asdict(entry.verdict),
        "others": list(map(_who_said, entry.others)),
        "ruling": entry.ruling and _who_said(entry.ruling),
    }


def _said(event: Event) -> dict[str, str | None]:
    return {"answer": event.answer, "note": event.note, "reason": event.reason}


def _who_said(event: Event) -> dict[str, str]:
    return {"annotator": event.annotator, "answer": event.answer}


@lru_cache(2_000)
def _highlighted(pair: Pair) -> dict[str, Any]:
    in_a, in_b = marks(differences(pair))
    return {"key": pair.key(), "a": list(pieces(pair.a, in_a)), "b": list(pieces(pair.b, in_b))}
