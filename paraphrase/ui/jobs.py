"""Show a background job on a page."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from paraphrase.core.jobs import Job, Result
from paraphrase.core.progress import Progress
from paraphrase.ui.session import literal, workspace

POLL_SECONDS = 0.5
SHORTEST_ESTIMATE = 5  # seconds


def background(key: Hashable, work: Callable[[Progress], Result], *, cancellable: bool = False) -> Job[Result]:
    """Start or join a job. While it runs, draw its progress and rerun the page when it ends; draw its failure."""
    jobs = workspace().jobs
    job = jobs.start(key, work)

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        if job.state != "running":
            st.rerun()
        progress(job, key, cancellable=cancellable)

    if not job.wait(0.05):
        watch()
    elif job.state != "done":
        st.warning(literal(job.error or "Cancelled."), icon=":material/warning:")
        st.button("Try again", key=f"retry {key}", on_click=jobs.forget, args=(key,))
    return job


def progress(job: Job[Any], key: Hashable, *, cancellable: bool) -> None:
    """Draw how far a running job has come, whether it is a thread's or another process's."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction or 0.0, literal(job.note) + _time_left(job.seconds_left or 0))
        if cancellable:
            stopping = job.is_stopping
            st.button("Stopping" if stopping else "Cancel", key=f"cancel {key}", on_click=job.cancel, disabled=stopping)


def _time_left(seconds: float) -> str:
    if seconds < SHORTEST_ESTIMATE:
        return ""
    return f" · about {math.ceil(seconds / 60)} min left" if seconds > 90 else f" · {math.ceil(seconds)} s left"
