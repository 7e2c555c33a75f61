"""A pair with everyone's answers, and the buttons with which an owner adjudicates it."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, TypeVar

import streamlit as st

from paraphrase.api import review
from paraphrase.core.messages import explain
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.errors import StaleError
from paraphrase.store.records import Answer, Event, Item, Project
from paraphrase.ui.highlight import highlighted
from paraphrase.ui.session import literal, workspace
from paraphrase.ui.visitor import visitor

PAGE = 10
RULINGS: dict[Answer, str] = {"same": LABEL_NAMES[1], "different": LABEL_NAMES[0], "unsure": "Leave out"}

Listed = TypeVar("Listed")


def paged(entries: Sequence[Listed], name: str) -> Iterator[Listed]:
    """The first few entries, then a button for more."""
    key = f"{name} shown"
    shown = st.session_state.setdefault(key, PAGE)
    yield from entries[:shown]
    if len(entries) > shown:
        st.button("Show more", key=f"more {name}", on_click=lambda: st.session_state.update({key: shown + PAGE}))


def announce_refusal() -> None:
    if refusal := st.session_state.pop("refused ruling", None):
        st.toast(literal(refusal), icon=":material/error:", duration="infinite")


# A fragment, so that a ruling leaves the list as it is: a second click never lands on a pair that has moved up.
@st.fragment(key="rows")
def row(project: Project, pair_key: str, place: str, remark: str = "") -> None:
    if item := workspace().store.labels.item(project, pair_key):
        with st.container(key=f"ruling-{place}-{pair_key}"):
            texts, buttons = st.columns([3, 2], vertical_alignment="center")
            texts.html(_described(item, remark))
            with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
                _buttons(project, item, place)


def _buttons(project: Project, item: Item, place: str) -> None:
    def button(words: str, answer: Answer, **look: Any) -> None:
        st.button(words, key=f"{place} {item.key} {answer}", on_click=_rule, args=(project, item, answer), **look)

    for answer, words in RULINGS.items():
        chosen = item.ruling is not None and item.ruling.answer == answer
        button(words, answer, type="primary" if chosen else "secondary")
    button("Undo", "undo", type="tertiary", disabled=item.ruling is None)


def _rule(project: Project, seen: Item, answer: Answer) -> None:
    person = visitor()
    if not person.is_owner:
        return
    try:
        review.rule(workspace(), project, seen, answer, person.name)
    except StaleError as error:
        st.session_state["refused ruling"] = explain(error)
        st.rerun()
    st.rerun(["rows", "figures"])


def _described(item: Item, remark: str) -> str:
    a, b = highlighted(item.pair)
    chips = [_chip(event) for event in (*item.votes, item.ruling) if event]
    aside = f'<span class="muted">{escape(remark)}</span>' if remark else ""
    return f'<div class="reviewed"><p>{a}</p><p>{b}</p><div class="votes">{"".join(chips)}{aside}</div></div>'


def _chip(event: Event) -> str:
    who = f"Adjudicated by {event.annotator}" if event.adjudication else event.annotator
    answer = "left out" if event.adjudication and event.answer == "unsure" else event.answer
    details = "".join(f" · {escape(text)}" for text in (event.reason, event.note) if text)
    return f'<span class="vote users-text {event.answer}"><bdi>{escape(who)}</bdi>: <b>{answer}</b>{details}</span>'
