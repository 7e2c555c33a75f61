"""Show scores as they arrive."""

import time
from collections.abc import Hashable
from uuid import uuid4

import streamlit as st

from paraphrase.core.jobs import Job
from paraphrase.services.errors import PairSet, Verdicts, scoring
from paraphrase.ui.session import literal, workspace

POLL_SECONDS = 0.5
REDRAW_SECONDS = 3


def gather(pairs: PairSet, names: list[str]) -> list[Verdicts]:
    """What is known now. The rest is computed for as long as this tab, or another, wants it."""
    state, everyone = st.session_state, [scoring.known(workspace(), pairs, name) for name in names]
    unfinished = {scoring.job_key(verdicts): verdicts for verdicts in everyone if not verdicts.scored.all()}
    is_stopped = state.get("scoring stopped") == set(unfinished)
    wanted = {} if is_stopped else unfinished
    watcher = state.setdefault("watcher", uuid4().hex)
    for key in state.get("being scored", set()) - set(wanted):
        scoring.leave(workspace(), key, watcher)
    state["being scored"] = set(wanted)
    jobs = {key: scoring.join(workspace(), verdicts, watcher) for key, verdicts in wanted.items()}
    for key, job in jobs.items():
        if job.state == "failed":
            st.warning(literal(f"{wanted[key].name}: {job.error}"), icon=":material/warning:")
            st.button("Try again", key=f"retry {key}", on_click=scoring.leave, args=(workspace(), key, watcher))
    if is_stopped:
        st.button("Resume scoring", icon=":material/play_arrow:", on_click=state.pop, args=("scoring stopped", None))
    elif running := [job for job in jobs.values() if job.state != "failed"]:
        _watch(running, set(unfinished), [job.fraction for job in running], time.monotonic())
    return everyone


@st.fragment(run_every=POLL_SECONDS)
def _watch(jobs: list[Job[None]], keys: set[Hashable], drawn: list[float | None], drawn_at: float) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for job in jobs:
            st.progress(job.fraction or 0.0, literal(job.note))
        if st.button("Cancel", key="stop scoring"):
            st.session_state["scoring stopped"] = keys
            st.rerun()
    has_more = [job.fraction for job in jobs] != drawn and time.monotonic() - drawn_at > REDRAW_SECONDS
    if has_more or any(job.state != "running" for job in jobs):
        st.rerun()
