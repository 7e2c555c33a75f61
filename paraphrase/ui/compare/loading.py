"""Get a comparison without ever leaving the page blank, and say what it lacks."""

import time
from collections.abc import Callable, Mapping

import streamlit as st

from paraphrase.api import compare, example
from paraphrase.comparison.result import Comparison, Verdict, WordMatrix
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.errors import ParaphraseError
from paraphrase.ui.jobs import POLL_SECONDS, background
from paraphrase.ui.session import for_visitor, literal, show_error, workspace

PAINT_SECONDS = 1.5

_MODELS = "compare models"


def stored_example(pair: Pair, scorer: str) -> Comparison | None:
    """Until the models have loaded, the first example's stored comparison stands in for the live one."""
    job = workspace().jobs.get(_MODELS)
    if (pair, scorer) != (example.PAIR, "neural") or (job and job.state == "done"):
        return None
    return example.stored(workspace())


def comparison_of(
    pair: Pair,
    scorer: str,
    on_verdict: Callable[[str, Verdict], None],
    on_matrices: Callable[[Mapping[str, WordMatrix]], None],
) -> Comparison:
    """The page ends here, with the reason, while the models load or if the pair cannot be compared."""
    try:
        pair.checked()
        await_models()
        with st.spinner("Comparing"):
            compare.add_scorer(workspace(), scorer)
            named = None if scorer == "neural" else scorer  # the picker's default, so another language may replace it
            return workspace().comparer.compare(pair, named, wait=False, on_verdict=on_verdict, on_matrices=on_matrices)
    except ParaphraseError as error:
        show_error(error)
        st.stop()


def await_models(meanwhile: str = "") -> None:
    """The page ends here until they have loaded."""
    job = background(_MODELS, _load)
    if job.state == "running":
        st.caption(f"{meanwhile} The models load once after each start. The first start also downloads about 1 GB.")
    if job.state != "done":
        st.stop()


def _load(progress: Progress) -> None:
    progress("Loading the models")
    time.sleep(PAINT_SECONDS)  # importing torch holds the interpreter, and the browser is still fetching the page
    workspace().comparer.load(progress)


def failures(comparison: Comparison) -> None:
    reasons = [pair.error for pair in comparison.entities.pairs if pair.error][:1]
    for reason in dict.fromkeys(comparison.unavailable.values()):
        missing = ", ".join(name for name, its_reason in comparison.unavailable.items() if its_reason == reason)
        reasons.append(f"Not shown: {missing}. {reason}")
    if reasons:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.warning("  \n".join(literal(for_visitor(reason)) for reason in reasons), icon=":material/warning:")
        row.button("Try again", on_click=workspace().comparer.retry)


def await_counts(comparison: Comparison) -> None:
    """Draw the page again when the Wikipedia counts that it lacks have arrived."""

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        if not workspace().wikipedia.busy:
            st.rerun()

    if any(pair.basis == "pending" for pair in comparison.entities.pairs):
        watch()
