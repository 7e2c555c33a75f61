"""Get a comparison without ever leaving the page blank, and say what it lacks."""

import time

import streamlit as st

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.errors import ParaphraseError
from paraphrase.services import compare
from paraphrase.services.compare import Comparison
from paraphrase.services.wikipedia import is_fetching
from paraphrase.ui.jobs import POLL_SECONDS, background
from paraphrase.ui.session import literal, show_error, workspace
from paraphrase.ui.wikipedia import build_status

PAINT_SECONDS = 1


def comparison_of(pair: Pair, scorer: str) -> Comparison:
    """The page ends here, with the reason, while the models load or if the pair cannot be compared."""
    with st.container(key="compare-status"):
        build_status()
        try:
            pair.checked()
            _await_models()
            with st.spinner("Comparing"):
                compare.add_scorer(workspace(), scorer)
                comparison = compare.compare(workspace(), *pair, scorer, wait=False)
        except ParaphraseError as error:
            show_error(error)
            st.stop()
        _notices(comparison)
    return comparison


def _await_models() -> None:
    job = background("compare models", _load)
    if job.state == "running":
        st.caption("The models load once after each start. The very first start also downloads them, about 1 GB.")
    if job.state != "done":
        st.stop()


def _load(progress: Progress) -> None:
    progress("Loading the models")
    time.sleep(PAINT_SECONDS)  # importing torch holds the interpreter, and the browser is still fetching the page
    compare.load(workspace(), progress)


def _notices(comparison: Comparison) -> None:
    for note in comparison.notes:
        st.info(literal(note), icon=":material/info:")
    failures = [pair.error for pair in comparison.entities.pairs if pair.error][:1]
    for reason in dict.fromkeys(comparison.unavailable.values()):
        missing = ", ".join(name for name, its_reason in comparison.unavailable.items() if its_reason == reason)
        failures.append(f"Not shown: {missing}. {reason}")
    if failures:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.warning("  \n".join(map(literal, failures)), icon=":material/warning:")
        row.button("Try again", on_click=compare.retry, args=(workspace(),))


def await_counts(comparison: Comparison) -> None:
    """Draw the page again when the Wikipedia counts that it lacks have arrived."""

    @st.fragment(run_every=POLL_SECONDS)
    def watch() -> None:
        if not is_fetching(workspace()):
            st.rerun()

    if any(pair.basis == "pending" for pair in comparison.entities.pairs):
        watch()
