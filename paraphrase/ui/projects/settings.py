"""A project's settings. The form keeps the version that it was opened on, so it never overwrites newer ones unseen."""

from dataclasses import replace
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


def settings(project: Project, page: str) -> None:
    form = f"settings of {project.uid} on {page}"
    opened, draft, was_refused = st.session_state.get(f"{form} state", (project, project, False))
    # Streamlit forgets a widget that leaves the page, which tells a form that is still open from a new visit.
    is_open = st.session_state.pop(f"{form} reopened", False) or f"{form} {opened.version} blind" in st.session_state
    if not is_open:
        opened, draft, was_refused = project, project, False
    st.session_state[f"{form} state"] = opened, draft, was_refused

    def reopen(latest: Project, edits: dict[str, Any], *, refused: bool = False) -> None:
        st.session_state[f"{form} state"] = latest, replace(latest, **edits), refused
        st.session_state[f"{form} reopened"] = True
        st.rerun()

    with st.form(form, border=False):
        values = _fields(draft, f"{form} {opened.version}")
        edits = {name: value for name, value in values.items() if value != getattr(opened, name)}
        notice = st.container()
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save settings")
            if opened.version != project.version and st.form_submit_button("Load the newer settings", type="tertiary"):
                reopen(project, edits)
    if saved:
        try:
            latest = workspace().store.projects.change(opened, **edits)
        except StaleError:
            reopen(project, edits, refused=True)
        else:
            st.toast("Settings saved.", icon=":material/check_circle:")
            reopen(latest, {})
    if was_refused:
        notice.warning(
            "Not saved: the settings were changed elsewhere after you opened them. "
            "These are the new ones, with your changes laid over them. Check them, and save again."
        )
        if draft.guideline != opened.guideline and opened.guideline:
            notice.caption("Saving replaces this guideline:")
            notice.text(opened.guideline)


def _fields(draft: Project, key: str) -> dict[str, Any]:
    question = st.radio(
        "Question",
        list(QUESTION_TITLES),
        list(QUESTION_TITLES).index(draft.question),
        lambda question: f"{QUESTION_TITLES[question]} :gray[· {USES[question]}]",
        key=f"{key} question",
        help="Chooses the default guideline, and the model behind the verdicts, the queue, the audit and retraining. "
        "Answers already given stay as they are.",
    )
    guideline = st.text_area(
        "Guideline",
        draft.guideline,
        max_chars=MAX_GUIDELINE,
        key=f"{key} guideline",
        placeholder="Annotators see this while they label. Left empty, it is the question's own.",
    )
    order = st.selectbox(
        "Queue order",
        list(ORDERS),
        list(ORDERS).index(draft.queue_order),
        ORDERS.__getitem__,
        key=f"{key} order",
        help="The last two let a model choose the pairs. Training then has fewer left to test on.",
    )
    left, right = st.columns(2)
    labels = left.number_input(
        "Labels a pair",
        1,
        MAX_LABELS_PER_PAIR,
        draft.labels_per_pair,
        key=f"{key} labels",
        help="How many people label each pair, independently.",
    )
    overlap = right.number_input(
        "Overlap, % of pairs",
        0,
        100,
        round(100 * draft.overlap_share),
        step=5,
        key=f"{key} overlap",
        help="This share of the pairs goes to a second person too, so that agreement can be measured.",
    )
    blind = st.checkbox("Hide the verdict and others' answers until one has answered", draft.blind, f"{key} blind")
    return {
        "question": question,
        "guideline": guideline,
        "queue_order": order,
        "labels_per_pair": labels,
        "overlap_share": overlap / 100,
        "blind": blind,
    }
