"""What to browse. Each choice is kept in the address, so that a view can be linked to."""

from typing import NamedTuple

import streamlit as st

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers import Scorer
from paraphrase.ui.errors.sources import Source
from paraphrase.ui.errors.views import ALL_ERRORS, RIGHT_UNDER_B
from paraphrase.ui.session import workspace

PROJECT = "Project: "
SPLITS = {"dev": "Development", "test": "Test", "train": "Training"}


class Choices(NamedTuple):
    source: Source
    scorer: Scorer
    rival: Scorer | None


def choose() -> Choices:
    scorers = workspace().scorers
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = _source()
        name = st.selectbox(
            "Scorer A", scorers.names(), key="scorer", bind="query-params", persist_state="session", width=170
        )
        rival = st.selectbox(
            "Scorer B",
            scorers.names(),
            index=None,
            placeholder="None",
            help="A second scorer, to see which of A's errors it avoids.",
            key="against",
            on_change=_follow_rival,
            bind="query-params",
            persist_state="session",
            width=170,
        )
    return Choices(source, scorers.get(name), scorers.get(rival) if rival else None)


def _source() -> Source:
    options = [*CORPORA, *(PROJECT + project.name for project in workspace().store.projects.all())]
    # Settled once, or fetching MSRPC in another tab would move this one off the sample.
    first = st.session_state.setdefault("first corpus", "msrpc" if workspace().resources.has("msrpc") else "sample")
    name = st.selectbox(
        "Corpus or project",
        options,
        index=options.index(first),
        format_func=lambda name: CORPORA[name].title if name in CORPORA else name,
        key="corpus",
        bind="query-params",
        persist_state="session",
        width=250,
    )
    if name not in CORPORA:
        return Source(name.removeprefix(PROJECT))
    if len(splits := CORPORA[name].splits) == 1:
        return Source(name, splits[0])
    if "next split" in st.session_state:  # asked for further down the page, after this control was drawn
        st.session_state["split"] = st.session_state.pop("next split")
    split = st.segmented_control(
        "Split",
        splits,
        default="dev",
        required=True,
        format_func=SPLITS.__getitem__,
        help="Tune and correct on the development split, so that the test split stays a fair measure.",
        key="split",
        bind="query-params",
        persist_state="session",
    )
    return Source(name, split)


def _follow_rival() -> None:
    st.session_state["view"] = RIGHT_UNDER_B if st.session_state["against"] else ALL_ERRORS
