"""Start, watch, cancel and resume the training run."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from paraphrase.api import train
from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.scorers.transformer.hub import PREFIX
from paraphrase.store.records import Project
from paraphrase.training.runs import Run
from paraphrase.ui import jobs, theme, widgets
from paraphrase.ui.session import errors_shown, literal, workspace
from paraphrase.ui.train.models import CHOSEN, attempt

SMOOTHING_STEPS = 10
BARE_BASE = "The bare base model"
PUBLISHED = "A Hugging Face model"

_ASKED = "train from"


def is_live() -> bool:
    run = workspace().runs.status()
    return bool(run and run.state == "running")


def panel(project: Project) -> None:
    st.subheader("New model", anchor=False)
    run = workspace().runs.status()
    if run and run.state not in ("running", "done"):
        _stopped(run)

    labels = train.readiness(workspace(), project)
    if labels.lack:
        st.info(literal(labels.lack))
        widgets.link_to_label(project.name, "Label pairs")
        return
    st.markdown(
        f"**{labels.same + labels.different:,} final labels** for “{QUESTION_TITLES[project.question]}”: "
        f"{labels.same:,} same, {labels.different:,} different."
    )
    how = (
        f"{labels.held_out:,} of them are held out to test the result. "
        "Corrections of this question's verdicts are learnt too."
    )
    st.caption(literal(" ".join([how, *labels.notes])))
    _start(project, disabled=bool(run and run.state == "running"))


def _start(project: Project, *, disabled: bool) -> None:
    active, *others = train.starting_points(workspace(), project)
    key = f"start after {active}"
    chosen = st.selectbox(
        "Start from",
        [active, BARE_BASE, *others, PUBLISHED],
        key=key,
        help="The shipped `general` learnt from MSRPC, whose licence is non-commercial. The bare base model is free "
        "of it, but knows less and needs more labels.",
    )
    if chosen == PUBLISHED:
        st.text_input("Its name or folder", placeholder="cross-encoder/stsb-roberta-base", key=PUBLISHED)

    def ask() -> None:  # a callback reads the choice that was on screen, even if another model is active by now
        typed = PREFIX + st.session_state.get(PUBLISHED, "").strip().removeprefix(PREFIX)
        st.session_state[_ASKED] = typed if st.session_state[key] == PUBLISHED else st.session_state[key]

    st.button("Train", type="primary", icon=":material/play_arrow:", width="stretch", disabled=disabled, on_click=ask)
    if base := st.session_state.pop(_ASKED, None):
        with errors_shown():
            with st.spinner("Preparing"):
                train.launch(workspace(), project, None if base == BARE_BASE else base)
            st.rerun()


def _stopped(run: Run) -> None:
    what = f"failed. {run.error}" if run.state == "failed" else f"was {run.state}."
    obstacle = train.why_not_resumable(workspace())
    st.warning(literal(f"Training on {run.title} {what} {obstacle or 'The active model is untouched.'}"))
    with st.container(horizontal=True):
        if not obstacle:
            st.button("Resume", icon=":material/resume:", on_click=attempt(lambda: train.resume(workspace(), run)))
        st.button("Discard", type="tertiary", on_click=attempt(lambda: workspace().runs.discard(run)))


@st.fragment(run_every=1)
def live() -> None:
    run = workspace().runs.status()
    if not (run and run.state == "running"):
        st.session_state[CHOSEN] = run and run.result
        st.rerun()
    st.subheader(f"Training on {literal(run.title)}", anchor=False)
    jobs.progress(run, "training", cancellable=True)
    theme.plot(_loss_curve(run.losses), key="loss", height=380)
    st.caption(
        "Loss is how wrong the model is on the pairs it is learning. You can close this tab, or go on labelling."
    )


def _loss_curve(losses: list[float]) -> go.Figure:
    steps = list(range(1, len(losses) + 1))
    means = [np.mean(losses[max(step - SMOOTHING_STEPS, 0) : step]) for step in steps]
    figure = go.Figure()
    figure.add_scatter(x=steps, y=losses, name="Each step", mode="lines", line={"color": theme.NEUTRAL, "width": 1})
    figure.add_scatter(x=steps, y=means, name="Running mean", mode="lines", line={"color": theme.SAME, "width": 3})
    figure.update_layout(xaxis_title="Step", yaxis_title="Loss", legend={"orientation": "h", "y": 1.08})
    return figure.update_yaxes(rangemode="tozero").update_xaxes(rangemode="tozero")
