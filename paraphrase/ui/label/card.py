"""Mount the card, and answer each of its messages from the database."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st

from paraphrase.core.pair import Pair
from paraphrase.errors import ParaphraseError
from paraphrase.labelling.agreement import pace
from paraphrase.store.records import MAX_NOTE, REASONS, Event, Project
from paraphrase.text.differences import differences
from paraphrase.ui.highlight import KINDS, pieces
from paraphrase.ui.label import messages
from paraphrase.ui.label.scoring import scoring
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import Visitor, visitor

HAND = 30  # pairs held in the browser: enough to label through a server's restart

_HERE = Path(__file__).parent
_HTML = (_HERE / "card.html").read_text(encoding="utf-8")
_JS = "\n".join((_HERE / f"{name}.js").read_text(encoding="utf-8") for name in ("outbox", "line", "view", "card"))


def card(project: Project, person: Visitor) -> None:
    with st.spinner("Loading the word lists that highlight differences"):
        _highlighted(Pair("Opening", "Starting"))  # slow once, in a new server
    mount = st.components.v2.component("labelling_card", html=_HTML, js=_JS, isolate_styles=False)
    st.session_state["card opened"] = True
    if (former := st.session_state.get("card annotator", person.name)) != person.name:
        workspace().store.queue.release(former)  # or the pairs would wait for somebody who has only changed name
    st.session_state["card annotator"] = person.name

    @st.fragment
    def converse() -> None:
        mount(key="card", data=_reply(project, person), on_message_change=lambda: None)

    converse()


def _reply(project: Project, person: Visitor) -> dict[str, Any]:
    message = messages.Message.model_validate(st.session_state.get("card", {}).get("message") or {})
    if message.annotator != person.name:
        message = messages.Message()
    reply = {
        "project": project.id,
        "annotator": person.name,
        "guideline": project.guideline,
        "reasons": REASONS,
        "legend": list(KINDS),
        "note_limit": MAX_NOTE,
        "afterwards": "Check them on Review, or use them on Train." if person.is_owner else "Thank you.",
        "reply_to": message.id,
        "attempt": message.attempt,
    }
    store = workspace().store
    try:
        # Asked on every message, because the card's runs skip app.py and a person may have been signed out since.
        current = next((other for other in store.projects.all() if other.id == project.id), None)
        if visitor() != person or current is None or current.name != project.name:
            st.rerun()
        refused = messages.record(store, person.name, message)
        if message.project != project.id:
            message = messages.Message(events=message.events)
        if message.revisit not in ("", st.session_state.get("card revisited")):
            skipped = store.queue.skipped(project.name, person.name)
            store.labels.record(project.name, [Event(key, person.name, "undo") for key in skipped])
            st.session_state["card revisited"] = message.revisit
        desk = _desk(current, person.name, message)
    except ParaphraseError as error:
        return reply | {"trouble": str(error), "settled": []}
    # Only now, when they are committed, may the browser forget these answers.
    settled = [event.get("token") for event in message.events]
    return reply | desk | {"trouble": "", "refused": refused, "settled": settled}


def _desk(project: Project, annotator: str, message: messages.Message) -> dict[str, Any]:
    store = workspace().store
    hand = store.queue.deal(project.name, annotator, HAND)
    standing = store.queue.standing(project.name, annotator)
    search = message.search.replace("\0", "")
    history = store.labels.history(project.name, annotator, message.history + 1, containing=search)
    has_earlier, history = len(history) > message.history, history[: message.history]

    # What is hidden never reaches the browser. A skip reveals nothing, as its pair may yet be answered.
    revealed = {event.pair_key: pair for pair, event in history if event.answer != "skip" or not project.blind}
    revealed |= {} if project.blind else {dealt.key: dealt.pair for dealt in hand}
    votes = {item.key: item.votes for item in store.labels.items(project.name, list(revealed))}
    unfinished = standing.pairs - standing.finished
    retry = st.session_state.pop("card opened", False)
    scores = scoring(workspace(), project, list(revealed.values()), unfinished, retry=retry)

    def item(key: str, pair: Pair, chosen_by_model: bool) -> dict[str, Any]:
        others = [vote for vote in votes.get(key, ()) if vote.annotator != annotator]
        return _highlighted(pair) | {
            "key": key,
            "chosen_by_model": chosen_by_model,
            "verdict": scores.verdicts.get(pair),
            "others": [{"annotator": vote.annotator, "answer": vote.answer} for vote in others],
        }

    return {
        "hand": [item(*dealt) for dealt in hand],
        "history": [
            item(event.pair_key, pair, event.chosen_by_model)
            | {"answer": event.answer, "note": event.note, "reason": event.reason}
            for pair, event in history
        ],
        "searched": bool(search),
        "has_earlier": has_earlier,
        "standing": standing._asdict(),
        "pace": round(pace([event for _, event in history]) or 0),
        "guideline": project.guideline,
        "scoring": scores.note,
        "busy": scores.busy,
    }


@lru_cache(2_000)
def _highlighted(pair: Pair) -> dict[str, Any]:
    found = differences(pair)
    return {"a": list(pieces(pair.a, found.a)), "b": list(pieces(pair.b, found.b))}
