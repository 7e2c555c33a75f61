"""The parts of the Review page."""

from dataclasses import asdict

import streamlit as st

from paraphrase.api import review
from paraphrase.api.review import Survey
from paraphrase.store.records import Project
from paraphrase.ui import pickers, widgets
from paraphrase.ui.review.rulings import announce_refusal, paged, row
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import name_control

ALPHA = (
    "Krippendorff's alpha: 1 is perfect agreement and 0 is what chance would give. Above 0.8 is reliable; "
    "below 0.67 the guideline needs work. It needs pairs that two people answered, and both answers in use."
)
KAPPA = "Cohen's kappa: 1 is perfect agreement and 0 is chance. Undefined when both people only ever gave one answer."
NO_OVERLAP = "No pair has answers from two people yet. Ask for overlap under Settings on the Label page."


def header() -> Project:
    announce_refusal()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Review", width="content", anchor=False)
        project = pickers.project()
        st.space("stretch")
        name_control()
    return project


def nothing_to_review(project: Project) -> None:
    with st.container(border=True):
        st.subheader("There are no labels to review yet", anchor=False)
        widgets.link_to_label(project.name, "Label some pairs")


@st.fragment(key="figures")
def figures(project: Project) -> None:
    survey = review.survey(workspace(), project)
    decided, waiting, shared, alpha = st.columns(4)
    decided.metric(
        "Final labels",
        f"{len(survey.decided):,}",
        help="Adjudicated, or given one answer by more than half of their annotators. Only these are trained on.",
    )
    waiting.metric("To adjudicate", f"{len(survey.disagreements):,}", help="People differ, or somebody is unsure.")
    shared.metric("Answered by two or more", f"{len(survey.ratings):,}", help="Not counting answers of Unsure.")
    alpha.metric("Agreement (alpha)", "–" if survey.alpha is None else f"{survey.alpha:.2f}", help=ALPHA)


def disagreements(survey: Survey) -> None:
    if not survey.disagreements:
        st.info("Nothing to adjudicate. Pairs on which people differ, or are unsure, will appear here.")
        return
    st.caption("Your adjudication becomes the label, and everyone's answers are kept. Until then a tie has no label.")
    for item in paged(survey.disagreements, "disagreements"):
        row(survey.project, item.key, "disagreement")


def annotators(survey: Survey) -> None:
    column = st.column_config.NumberColumn
    each, between = st.columns(2, gap="large")
    each.subheader("Each annotator", anchor=False)
    each.dataframe(
        [asdict(person) for person in survey.people],
        placeholder="–",
        column_config={
            "name": "Annotator",
            "answers": column("Answers", format="localized"),
            "unsure": column("Unsure", format="localized"),
            "agreement": column("Agreement", format="percent", help="With others, on the same pairs."),
            "pace": column("Pairs a minute", format="%.0f", help="From the median time. Imported labels have none."),
        },
    )
    between.subheader("Between two", anchor=False)
    if not survey.ratings:
        between.info(NO_OVERLAP)
        return
    between.dataframe(
        [asdict(kappa) for kappa in survey.kappas],
        placeholder="–",
        column_config={
            "first": "Annotator",
            "second": "With",
            "pairs": column("Shared pairs", format="localized"),
            "agreed": column("Agreement", format="percent"),
            "kappa": column("Kappa", format="%.2f", help=KAPPA),
        },
    )


def all_labels(survey: Survey) -> None:
    wanted = st.text_input("Search", placeholder="Search the labelled pairs", label_visibility="collapsed")
    found = survey.search(wanted)
    if not found:
        st.info("No labelled pair holds that text.")
    for item in paged(found, "labels"):
        row(survey.project, item.key, "label")
