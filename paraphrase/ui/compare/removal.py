"""On request, the words that move the verdict."""

from functools import partial

import streamlit as st

from paraphrase.comparison import wording
from paraphrase.comparison.removal import Removal, removals
from paraphrase.comparison.result import Comparison
from paraphrase.ui.compare.markup import element, note, panel, table
from paraphrase.ui.jobs import background
from paraphrase.ui.session import workspace

REMOVALS_SHOWN = 12
LEAST_CHANGE = 0.001


@st.fragment
def on_request(comparison: Comparison) -> None:
    corner = st.container(horizontal_alignment="right")
    request = corner.popover("Which words move the verdict?", type="tertiary", key="compare removal", on_change="rerun")
    if request.open:
        with request, st.container(width=460):
            _removals(comparison)


def _removals(comparison: Comparison) -> None:
    key = "removals", comparison.verdict, comparison.pair
    job = background(
        key, partial(removals, workspace().scorers.get(comparison.scorer), comparison.pair), cancellable=True
    )
    if job.result is None:
        return
    moving = [removal for removal in job.result if abs(removal.change) >= LEAST_CHANGE][:REMOVALS_SHOWN]
    if not moving:
        st.html(panel(note("Removing any one word moves the score by less than 0.1 points.")))
        return
    largest = abs(moving[0].change)
    rows = (_removal_row(removal, largest) for removal in moving)
    explanation = note(f"{comparison.verdict.model}, run again without each word in turn.")
    st.html(panel(explanation, table(["Without", "In", "Score", "Change, in points"], rows)))


def _removal_row(removal: Removal, largest: float) -> list[str]:
    css = "effect same" if removal.change > 0 else "effect different"
    bar = element("span", css=css, style=f"--score: {abs(removal.change) / largest:.2f}")
    change = element("span", bar, f"{100 * removal.change:+.1f}".replace("-", "−"))
    return [removal.token.text, removal.side.upper(), wording.percent(removal.probability), change]
