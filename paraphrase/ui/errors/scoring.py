"""Committed and cached scores at once; the missing ones in the background, shown as they arrive."""

import time
from collections.abc import Hashable

import streamlit as st

from paraphrase.core.jobs import Job
from paraphrase.core.progress import Progress
from paraphrase.scorers import Scorer
from paraphrase.ui.errors.sources import Pairs
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.jobs import background
from paraphrase.ui.session import workspace

REFRESH_SECONDS = 3


def gather(pairs: Pairs, scorer: Scorer, rival: Scorer | None) -> tuple[Verdicts, Verdicts | None]:
    """What is known now. Stops the page while that is nothing."""
    first, second = _known(pairs, scorer), _known(pairs, rival) if rival else None
    unfinished = {
        ("scores", verdicts.signature, pairs.digest): verdicts
        for verdicts in (first, second)
        if verdicts and not verdicts.scored.all()
    }
    _switch_to(set(unfinished))
    with st.container():  # always drawn, so that the panels below keep their place when the work ends
        for key, verdicts in unfinished.items():
            _refresh_during(_score(key, verdicts))
    if not first.scored.any():
        st.stop()
    return first, second


def _known(pairs: Pairs, scorer: Scorer) -> Verdicts:
    signature = scorer.signature
    return Verdicts(pairs, scorer, signature, workspace().predictions.by_key(signature, pairs.keys), scorer.threshold)


def _switch_to(keys: set[Hashable]) -> None:
    """Stop scoring what this visitor has moved on from. It is cached as far as it got, and resumes on return."""
    jobs, before = workspace().jobs, st.session_state.get("being scored", set())
    for key in before - keys:
        if job := jobs.get(key):
            job.cancel()
    for key in keys - before:
        jobs.forget(key)
    st.session_state["being scored"] = keys


def _score(key: Hashable, verdicts: Verdicts) -> Job[None]:
    predictions = workspace().predictions

    def work(progress: Progress) -> None:
        predictions.complete(verdicts.scorer, verdicts.pairs.texts, progress)

    job = background(key, work, cancellable=True)
    if job.state == "done":  # since the scores were read
        workspace().jobs.forget(key)
        st.rerun()
    return job


def _refresh_during(job: Job[None]) -> None:
    drawn_at, drawn_fraction = time.monotonic(), job.fraction

    @st.fragment(run_every=REFRESH_SECONDS)
    def refresh() -> None:
        if job.fraction != drawn_fraction and time.monotonic() - drawn_at > REFRESH_SECONDS / 2:
            st.rerun()

    if job.state == "running":
        refresh()
