"""The audit: labels that contradict each other, and labels that a model disputes."""

from typing import NamedTuple

import streamlit as st

from paraphrase.core.progress import Progress
from paraphrase.labelling.audit import CONFIDENT, Dispute, disputes, opinions
from paraphrase.ui.jobs import background
from paraphrase.ui.review.rulings import paged, row
from paraphrase.ui.review.survey import Survey
from paraphrase.ui.session import workspace


class Findings(NamedTuple):
    disputes: list[Dispute]
    models: dict[str, str | None]  # which model judged each pair, by key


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
    space = workspace()
    key = ("audit", survey.project, space.versions.active().name)

    def check(progress: Progress) -> Findings:
        found = opinions(survey.decided, space.versions, space.scorers.get, space.predictions, progress)
        keys = (example.id for example in survey.decided)
        return Findings(disputes(survey.decided, found.scores), dict(zip(keys, found.models, strict=True)))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Labels whose opposite has a probability of {CONFIDENT:.0%} or more, according to a model that has not "
            "trained on them. The model can be the one that is wrong.",
            width="stretch",
        )
        if st.button("Check the labels", icon=":material/fact_check:", disabled=not survey.decided):
            space.jobs.start(key, check, again=True)
    if space.jobs.get(key) and (findings := background(key, check, cancellable=True).result):
        _list(survey, findings)


def _list(survey: Survey, findings: Findings) -> None:
    unruled = {item.key: item.label for item in survey.items if not item.ruling}
    standing = [each for each in findings.disputes if unruled.get(each.example.id) == each.example.label]
    checked = sum(model is not None for model in findings.models.values())
    summary = f"Checked: {checked:,}. Disputed and not yet adjudicated: {len(standing):,}."
    if checked < len(findings.models):
        summary += f" Left out, because every model at hand has trained on them: {len(findings.models) - checked:,}."
    st.markdown(summary)
    for example, doubt in paged(standing, "disputes"):
        remark = (
            f"The model {findings.models[example.id]} says {'different' if example.label else 'same'}, {doubt:.0%} sure"
        )
        row(survey.project, example.id, "dispute", remark)
