"""Errors: where a scorer goes wrong on a corpus or a project."""

import streamlit as st

from paraphrase.ui.errors import actions, choices, rows, scoring, slices, sources, threshold, views
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.visitor import owners_only


@st.fragment
def browse(first: Verdicts, second: Verdicts | None) -> None:
    """A fragment, so that the slider, the search and the lists read no pair or score again."""
    rows.acknowledge(first)
    figures, pairs = st.columns([2, 3], gap="large")
    # Streamlit matches elements by position. In a container of its own, a panel that comes and goes, or gains a
    # notice, does not make those below it appear twice while the page is redrawn.
    with figures.container():
        first = threshold.slider(first)
    with figures.container():
        threshold.matrix(first)
        threshold.histogram(first)
        if second:
            threshold.against(first, second)
    with pairs.container():
        view = views.choose(first, second)
        actions.bar(view, first, second)
    with pairs.container():
        rows.listing(view, first, second)
    with figures.container():
        slices.table(first, awaited=view.pending)
    with figures.container():
        threshold.provenance(first)


owners_only()
source, scorer, rival = choices.choose()
browse(*scoring.gather(sources.load(source), scorer, rival))
