"""A project's settings. The form keeps the version that it was opened on, so it never overwrites newer ones unseen."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.errors import StaleError
from paraphrase.store.records import MAX_GUIDELINE, MAX_LABELS_PER_PAIR, Project
from paraphrase.ui.session import workspace

ORDERS = {
    "random": "At random",
    "file": "In file order",
    "uncertain": "Unsure first",
    "disagreement": "Where scorers disagree",
}
USES = {"point": "news, posts", "facts": "rewrites, claims, contracts", "request": "questions, tickets, FAQs"}


@dataclass
class Draft:
    opened: Project  # the version that the edits are to
    edits: dict[str, Any] = field(default_factory=dict)
    was_refused: bool = False
    dropped_guideline: str = ""  # typed here, and then replaced by the newer settings
    is_drawn: bool = False


def settings(project: Project, page: str) -> None:
    slot = _slot(project)
    draft = st.session_state.setdefault(slot, Draft(project))
    # Streamlit forgets a widget that leaves the page, which tells a form that is still open from a new visit.
    is_new_visit = draft.is_drawn and f"{slot} {page} {draft.opened.version} blind" not in st.session_state
    if is_new_visit and not draft.edits:
        draft = st.session_state[slot] = Draft(project)
    draft.opened, draft.is_drawn = replace(draft.opened, name=project.name), True

    def reopen(new: Draft) -> None:
        st.session_state[slot] = new
        st.rerun()

    _fields(draft, f"{slot} {page} {draft.opened.version}")
    with st.container():
        _notices(draft)
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = st.button("Save settings")
        if draft.opened.version != project.version and st.button("Load the newer settings", type="tertiary"):
            reopen(Draft(project, dropped_guideline=draft.edits.get("guideline", "")))
        if draft.edits:
            st.caption("Not saved yet.", width="content")
    if saved:
        try:
            latest = workspace().store.projects.change(draft.opened, **draft.edits)
        except StaleError:
            reopen(Draft(project, draft.edits, was_refused=True))
        else:
            st.toast("Settings saved.", icon=":material/check_circle:")
            reopen(Draft(latest))


def show_unsaved(deleted: Project) -> None:
    draft = st.session_state.get(_slot(deleted))
    if typed := draft and draft.edits.get("guideline"):
        _show_text("The guideline that you typed was not saved:", typed)


def _slot(project: Project) -> str:
    return f"settings of {project.uid}"


def _notices(draft: Draft) -> None:
    if draft.dropped_guideline:
        _show_text("These are the newer settings. The guideline that you had typed:", draft.dropped_guideline)
    if draft.was_refused:
        st.warning(
            "Not saved: the settings were changed elsewhere after you opened them. "
            "These are the new ones, with your changes laid over them. Check them, and save again."
        )
        if "guideline" in draft.edits and draft.opened.guideline:
            _show_text("Saving replaces this guideline:", draft.opened.guideline)


def _show_text(caption: str, text: str) -> None:
    with st.container(gap="xsmall"):
        st.caption(caption)
        st.code(text, language=None, wrap_lines=True)


def _fields(draft: Draft, key: str) -> None:
    """Not in an `st.form`, which keeps typed text in the browser, where it is lost if the page has to stop."""
    shown = replace(draft.opened, **draft.edits)

    def editing(name: str) -> dict[str, Any]:
        def record() -> None:
            value = st.session_state[f"{key} {name}"]
            draft.edits[name] = value / 100 if name == "overlap_share" else value
            if draft.edits[name] == getattr(draft.opened, name):
                del draft.edits[name]

        return {"key": f"{key} {name}", "on_change": record}

    st.radio(
        "Question",
        list(QUESTION_TITLES),
        list(QUESTION_TITLES).index(shown.question),
        lambda question: f"{QUESTION_TITLES[question]} :gray[· {USES[question]}]",
        **editing("question"),
        help="Chooses the default guideline, and the model behind the verdicts, the queue, the audit and retraining. "
        "Answers already given stay as they are.",
    )
    st.text_area(
        "Guideline",
        shown.guideline,
        max_chars=MAX_GUIDELINE,
        **editing("guideline"),
        placeholder="Annotators see this while they label. Left empty, it is the question's own.",
    )
    st.selectbox(
        "Queue order",
        list(ORDERS),
        list(ORDERS).index(shown.queue_order),
        ORDERS.__getitem__,
        **editing("queue_order"),
        help="The last two let a model choose the pairs. Training then has fewer left to test on.",
    )
    left, right = st.columns(2)
    left.number_input(
        "Labels a pair",
        1,
        MAX_LABELS_PER_PAIR,
        shown.labels_per_pair,
        **editing("labels_per_pair"),
        help="How many people label each pair, independently.",
    )
    right.number_input(
        "Overlap, % of pairs",
        0,
        100,
        round(100 * shown.overlap_share),
        step=5,
        **editing("overlap_share"),
        help="This share of the pairs goes to a second person too, so that agreement can be measured.",
    )
    st.checkbox("Hide the verdict and others' answers until one has answered", shown.blind, **editing("blind"))
