"""Start, watch, cancel and resume the training run."""

import math

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from paraphrase.training.plan import plan_project, shortfall
from paraphrase.training.runs import Status
from paraphrase.ui import theme
from paraphrase.ui.session import literal, workspace
from paraphrase.ui.train.models import CHOSEN

SMOOTHING_STEPS = 10


def is_live() -> bool:
    status = workspace().runs.status()
    return bool(status and status.is_live)


def panel(project: str) -> None:
    space = workspace()
    st.subheader("New model", anchor=False)
    status = space.runs.status()
    if status and status.state in ("interrupted", "failed", "cancelled"):
        _stopped(status)

    labelled = space.store.labels.trainable(project)
    if lack := shortfall(project, labelled):
        st.info(literal(lack))
        st.page_link(
            "pages/label.py", label="Label pairs", icon=":material/keyboard:", query_params={"project": project}
        )
        return
    same = sum(row.label == 1 for row in labelled)
    st.markdown(f"**{len(labelled):,} final labels**: {same:,} same, {len(labelled) - same:,} different.")
    st.caption("About a fifth are held out to test the result. Corrections from Compare and Errors are learnt too.")
    from_base = st.toggle(
        "Start from the bare base model",
        help="The shipped model learnt from MSRPC, whose licence is non-commercial. The bare base model is free of "
        "it, but knows less and needs more labels.",
    )
    if st.button("Train", type="primary", icon=":material/play_arrow:", width="stretch", disabled=is_live()):
        space.runs.launch(plan_project(space.store, space.versions, space.resources, project, from_base=from_base))
        st.rerun()


def _stopped(status: Status) -> None:
    runs = workspace().runs
    what = f"failed. {literal(status.error)}" if status.state == "failed" else f"was {status.state}."
    st.warning(f"Training on {literal(status.title)} {what} The active model is untouched.")
    with st.container(horizontal=True):
        st.button("Resume", icon=":material/resume:", on_click=lambda: runs.launch(runs.unfinished()))
        st.button("Discard", type="tertiary", on_click=runs.dismiss)


@st.fragment(run_every=1)
def live() -> None:
    runs = workspace().runs
    status = runs.status()
    if not (status and status.is_live):
        st.session_state[CHOSEN] = status and status.model
        st.rerun()
    st.subheader(f"Training on {literal(status.title)}", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(status.fraction or 0.0, 1.0), literal(status.note) + _time_left(status.seconds_left))
        stopping = runs.is_cancelled()
        st.button("Stopping" if stopping else "Cancel", on_click=runs.cancel, disabled=stopping)
    theme.plot(_loss_curve(status.losses), key="loss", height=380)
    st.caption(
        "Loss is how wrong the model is on the pairs it is learning. You can close this tab, or go on labelling."
    )


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f" · about {math.ceil(seconds / 60)} min left" if seconds > 90 else f" · {math.ceil(seconds)} s left"


def _loss_curve(losses: list[float]) -> go.Figure:
    steps = list(range(1, len(losses) + 1))
    means = [np.mean(losses[max(step - SMOOTHING_STEPS, 0) : step]) for step in steps]
    figure = go.Figure()
    figure.add_scatter(x=steps, y=losses, name="Each step", mode="lines", line={"color": theme.NEUTRAL, "width": 1})
    figure.add_scatter(x=steps, y=means, name="Running mean", mode="lines", line={"color": theme.SAME, "width": 3})
    figure.update_layout(xaxis_title="Step", yaxis_title="Loss", legend={"orientation": "h", "y": 1.08})
    return figure.update_yaxes(rangemode="tozero").update_xaxes(rangemode="tozero")
