"""The audit: labels that contradict each other, and labels that a model disputes."""

from functools import partial

import streamlit as st

from paraphrase.api import review
from paraphrase.api.review import Survey
from paraphrase.labelling.audit import CONFIDENT
from paraphrase.ui.jobs import background
from paraphrase.ui.review.rulings import paged, row
from paraphrase.ui.session import workspace


def contradicted(survey: Survey) -> None:
    if not survey.contradictions:
        st.info("No contradictions. One would be A meaning the same as B, and B as C, but A differing from C.")
        return
    st.caption("In each group the “same” labels link two sentences that are labelled different. One label is wrong.")
    for different, chain in paged(survey.contradictions, "contradictions"):
        with st.container(border=True):
            for example in (*chain, different):
                row(survey.project, example.id, f"contradiction-{different.id}")


def disputed(survey: Survey) -> None:
    key = ("audit", survey.project.uid, review.auditor(workspace(), survey.project))
    check = partial(review.opinions, workspace(), survey)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Labels whose opposite is the verdict, with a probability of {CONFIDENT:.0%} or more, of a model that has "
            "not trained on them. The model can be the one that is wrong.",
            width="stretch",
        )
        if st.button("Check the labels", icon=":material/fact_check:", disabled=not survey.decided):
            workspace().jobs.start(key, check, again=True)
    if not workspace().jobs.get(key) or not (opinions := background(key, check, cancellable=True).result):
        return
    disputes, judged, left_out = review.findings(workspace(), survey, opinions)
    summary = f"Checked: {len(judged):,}. Disputed and not yet adjudicated: {len(disputes):,}."
    if left_out:
        summary += f" Left out, because every model at hand has trained on them: {left_out:,}."
    st.markdown(summary)
    for example, doubt in paged(disputes, "disputes"):
        verdict = "different" if example.label else "same"
        remark = f"The model {judged[example.id].model} says {verdict}, {doubt:.0%} sure"
        row(survey.project, example.id, "dispute", remark)
