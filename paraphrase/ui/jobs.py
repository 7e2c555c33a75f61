"""Show a background job on a page."""

from collections.abc import Callable, Hashable

import streamlit as st

from paraphrase.core.jobs import Job, Result
from paraphrase.core.progress import Progress
from paraphrase.ui.session import literal, workspace

POLL_SECONDS = 0.5


def background(key: Hashable, work: Callable[[Progress], Result], *, cancellable: bool = False) -> Job[Result]:
    """Start or join a job. While it runs, draw its progress and rerun the page when it ends; draw its failure."""
    jobs = workspace().jobs
    job = jobs.start(key, work)

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        if job.state != "running":
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.fraction or 0.0, literal(job.note))
            if cancellable:
                st.button("Cancel", key=f"cancel {key}", on_click=job.cancel)

    if not job.wait(0.05):
        watch()
    elif job.state != "done":
        st.warning(literal(job.error or "Cancelled."), icon=":material/warning:")
        st.button("Try again", key=f"retry {key}", on_click=jobs.forget, args=(key,))
    return job
