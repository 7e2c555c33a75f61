"""The buttons that save a person's own label for the pair on screen."""

from typing import Any

import streamlit as st

from paraphrase.api import corrections
from paraphrase.comparison.result import Comparison
from paraphrase.core.messages import explain
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.corpora.benchmarks import is_test_pair
from paraphrase.errors import StaleError
from paraphrase.ui.compare import inputs
from paraphrase.ui.compare.markup import element, note, panel
from paraphrase.ui.session import for_visitor, workspace
from paraphrase.ui.visitor import visitor

_REFUSAL = "compare refusal"


@st.fragment
def buttons(comparison: Comparison) -> None:
    pair = comparison.pair
    if pair != inputs.shown():  # A refused label has put the typed pair in its place.
        st.rerun()
    saved = corrections.current(workspace(), pair, visitor().name)

    def button(name: str, label: int | None, **look: Any) -> None:
        # The key names the pair, so that a click which arrives late cannot land on the next one.
        st.button(name, key=f"{name} {pair.key()}", on_click=_correct, args=(comparison, label, saved), **look)

    with st.container(horizontal=True, gap="xsmall"):
        for label, name in LABEL_NAMES.items():
            button(name, label, type="primary" if saved == label else "secondary", width="stretch")
    with st.container(horizontal=True, vertical_alignment="center", key="compare-saved"):
        if refusal := st.session_state.pop(_REFUSAL, None):
            st.html(panel(element("p", refusal, css="caution", role="alert")))
        elif saved is None and comparison.has_verdict and not comparison.verdict.sure:
            st.html(note("You decide. One click saves your label."))
        elif saved is None:
            st.html(note("Right or wrong? One click saves your label."))
        else:
            held_out = is_test_pair(workspace().resources, pair)
            fate = "It is a benchmark's test pair, so it is never trained on." if held_out else ""
            st.html(note(f"Saved in corrections: {LABEL_NAMES[saved].lower()}. {fate}"))
            button("Undo", None, type="tertiary")


def _correct(comparison: Comparison, label: int | None, replacing: int | None) -> None:
    if inputs.typed() != comparison.pair:
        inputs.submit("Nothing was saved: you had typed new sentences. This is their verdict.")
        return
    shown = comparison.verdict if comparison.has_verdict else None
    try:
        corrections.save(
            workspace(),
            comparison.pair,
            label,
            visitor().name,
            replacing=replacing,
            model=shown.model if shown else None,
            score=shown.probability if shown else None,
        )
    except StaleError as error:
        st.session_state[_REFUSAL] = for_visitor(explain(error))
