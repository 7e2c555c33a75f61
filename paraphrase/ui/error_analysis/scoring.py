"""Show scores as they arrive."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from uuid import uuid4

import streamlit as st

from paraphrase.api.error_analysis import scoring
from paraphrase.core.jobs import Job
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.ui.session import literal, workspace

POLL_SECONDS = 0.5
REDRAW_SECONDS = 3

_CHOICES = "scoring choices"  # by job: whether this tab has asked for it, or cancelled it


def gather(pairs: PairSet, names: list[str]) -> list[Verdicts]:
    """What is known now. The rest is computed for as long as this tab, or another, wants it."""
    state, everyone = st.session_state, [scoring.known(workspace(), pairs, name) for name in names]
    unfinished = {scoring.job_key(verdicts): verdicts for verdicts in everyone if not verdicts.scored.all()}
    choices, watcher = state.setdefault(_CHOICES, {}), state.setdefault("watcher", uuid4().hex)
    wanted = {key for key, verdicts in unfinished.items() if choices.get(key, not scoring.needs_asking(verdicts))}
    for key in state.get("being scored", set()) - wanted:
        scoring.leave(workspace(), key, watcher)
    state["being scored"], running = wanted, {}
    for key, verdicts in unfinished.items():
        if key not in wanted:
            _offer(verdicts, partial(choices.update, {key: True}))
        elif (job := scoring.join(workspace(), verdicts, watcher)).state == "failed":
            st.warning(literal(f"{verdicts.name}: {job.error}"), icon=":material/warning:")
            st.button("Try again", key=f"retry {key}", on_click=scoring.leave, args=(workspace(), key, watcher))
        else:
            running[key] = job
    if running:
        _watch(running, [job.fraction for job in running.values()], time.monotonic())
    return everyone


def _offer(verdicts: Verdicts, start: Callable[[], None]) -> None:
    scored, total = int(verdicts.scored.sum()), len(verdicts.scored)
    with st.container(horizontal=True, vertical_alignment="center"):
        so_far = f"has scored a random {scored:,} of these {total:,} pairs, and its figures rest on those"
        if not scored:
            so_far = "has no figures for these pairs yet"
        st.markdown(f"**{literal(verdicts.name)}** {so_far}.", width="content")
        label = f"Score the other {total - scored:,}" if scored else f"Score all {total:,}"
        st.button(label, icon=":material/play_arrow:", key=f"score with {verdicts.name}", on_click=start)


@st.fragment(run_every=POLL_SECONDS)
def _watch(running: dict[Hashable, Job[None]], drawn: list[float | None], drawn_at: float) -> None:
    jobs = running.values()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for job in jobs:
            st.progress(job.fraction or 0.0, literal(job.note))
        if st.button("Cancel", key="stop scoring"):
            st.session_state[_CHOICES] |= dict.fromkeys(running, False)
            st.rerun()
    has_more = [job.fraction for job in jobs] != drawn and time.monotonic() - drawn_at > REDRAW_SECONDS
    if has_more or any(job.state != "running" for job in jobs):
        st.rerun()
