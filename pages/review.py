"""See how annotators agree, settle their disagreements, and audit the labels."""

import streamlit as st

from paraphrase.api import review
from paraphrase.ui.review import audit, sections
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import named_visitor, owners_only

SECTIONS = {
    "Disagreements": sections.disagreements,
    "Annotators": sections.annotators,
    "Disputed by the model": audit.disputed,
    "Contradictions": audit.contradicted,
    "All labels": sections.all_labels,
}

owners_only()
named_visitor()
project = sections.header()
with st.spinner("Reading the labels"):
    labels = review.survey(workspace(), project)
if not labels.items:
    sections.nothing_to_review(project)
    st.stop()

sections.figures(project)
for tab, section in zip(st.tabs(list(SECTIONS), key="section", on_change="rerun"), SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            section(labels)
