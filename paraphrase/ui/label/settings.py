"""How a project is labelled: its guideline, its queue and its team."""

import streamlit as st

from paraphrase.store.records import MAX_GUIDELINE, MAX_LABELS_PER_PAIR, Order, Project
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import visitor

ORDERS: dict[Order, str] = {
    "random": "At random",
    "file": "In file order",
    "uncertain": "Least certain first",
    "disagreement": "Where scorers disagree",
}


@st.dialog("Project settings", width="medium")
def settings(project: Project) -> None:
    with st.form("project settings", border=False):
        guideline = st.text_area(
            "Guideline",
            project.guideline,
            max_chars=MAX_GUIDELINE,
            placeholder="What counts as the same meaning here? Annotators read this under every pair.",
        )
        order = st.selectbox(
            "Queue order",
            list(ORDERS),
            list(ORDERS).index(project.queue_order),
            format_func=lambda order: ORDERS[order],
            help="The last two use the active model, alone or against the lexical scorer catvar. "
            "Every fifth pair is still drawn at random, so that training can be judged fairly.",
        )
        left, right = st.columns(2)
        labels = left.number_input(
            "Labels a pair", 1, MAX_LABELS_PER_PAIR, project.labels_per_pair, help="Each from a different annotator."
        )
        overlap = right.number_input(
            "Overlap (%)",
            0,
            100,
            round(100 * project.overlap_share),
            step=5,
            help="With one label a pair, this share still gets a second, so that agreement can be measured.",
        )
        blind = st.toggle("Hide the verdict and other people's answers until one has answered", project.blind)
        if st.form_submit_button("Save", type="primary") and visitor().is_owner:
            workspace().store.projects.change(
                project.name,
                guideline=guideline.strip(),
                queue_order=order,
                labels_per_pair=labels,
                overlap_share=overlap / 100,
                blind=blind,
            )
            st.rerun()
