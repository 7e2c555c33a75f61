"""Errors: where scorers go wrong on a corpus, a project or a file."""

import streamlit as st

from paraphrase.evaluation.verdicts import Verdicts
from paraphrase.ui.error_analysis import (
    LINK,
    actions,
    ranking,
    rows,
    scorers,
    scoring,
    slices,
    sources,
    threshold,
)
from paraphrase.ui.visitor import owners_only


@st.fragment
def browse(verdicts: Verdicts, rivals: list[Verdicts]) -> None:
    """A fragment, so that the slider, the search and the lists read no pair or score again."""
    rows.acknowledge(verdicts)
    figures, pairs = st.columns([2, 3], gap="large")
    # Streamlit matches elements by position. In a container of its own, a panel that comes and goes, or gains a
    # notice, does not make those below it appear twice while the page is redrawn.
    with figures.container():
        verdicts = threshold.slider(verdicts)
    with figures.container():
        threshold.matrix(verdicts)
        threshold.histogram(verdicts)
    with pairs.container():
        view, positions = rows.choose_view(verdicts, rivals)
        actions.bar(view, positions, verdicts, rivals)
    with pairs.container():
        rows.listing(view, positions, verdicts, rivals)
    with figures.container():
        slices.table(verdicts)
    with figures.container():
        sources.provenance(verdicts)


owners_only()
LINK.follow("corpus")
choices, notices = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
with notices:
    pairs = sources.choose(choices)
    verdicts, *rivals = scoring.gather(pairs, scorers.choose(choices, pairs))
    ranking.table(verdicts, rivals)
if verdicts.scored.any():
    browse(verdicts, rivals)
with st.container():
    slices.find_traits(pairs)
