"""Several scorers on the same pairs, best first, each one click from its errors."""

from html import escape

import streamlit as st

from paraphrase.api.error_analysis import scoring
from paraphrase.api.error_analysis.scoring import RankedScorer
from paraphrase.core.messages import counted
from paraphrase.evaluation.metrics import TITLES, Interval, shown
from paraphrase.evaluation.verdicts import Verdicts
from paraphrase.ui.error_analysis import scorers, slices
from paraphrase.ui.session import literal

NAME_WIDTH = 230


def table(shown_now: Verdicts, rivals: list[Verdicts]) -> None:
    everyone = [shown_now, *rivals]
    ranking = scoring.rank(everyone, slices.traits(shown_now.pairs)) if rivals else []
    if not ranking:
        return
    metric, names = shown_now.pairs.headline, [verdicts.name for verdicts in everyone]
    pairs = ranking[0].figures.pairs
    header = [f"{TITLES[metric]}, 95% interval", "", "AUC", "Threshold", "False positives", "False negatives"]
    with st.container(key="ranking", gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            basis = "" if pairs == len(shown_now.scored) else f"On the {pairs:,} pairs that all have scored.<br>"
            st.html(f'<span class="muted">{basis}Show the errors of</span>', width=NAME_WIDTH)
            _cells([*header, "Weakest slice", "Against the best"], "muted")
        for ranked in ranking:
            name = ranked.verdicts.name
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(width=NAME_WIDTH):
                    st.button(
                        f"**{literal(name)}**" if name == shown_now.name else literal(name),
                        key=f"errors of {name}",
                        type="tertiary",
                        icon=f":material/radio_button_{'checked' if name == shown_now.name else 'unchecked'}:",
                        on_click=scorers.show,
                        args=(name, names),
                    )
                _cells(_row(ranked, metric))


def _row(ranked: RankedScorer, metric: str) -> list[str]:
    figures, weakest, test = ranked.figures, ranked.weakest, ranked.behind_best
    figure = getattr(figures, metric) or 0.0
    margin = "best"
    if test:
        chance = "p &lt; 0.001" if test.p < 0.001 else f"p = {test.p:.2g}"
        counts = f"Only the best is right on {counted(test.fixed, 'pair')}, and only this one on {test.broken:,}."
        outcome = "more than noise" if test.significant else "within noise"
        margin = f'<span title="McNemar’s test. {counts}">{outcome}, {chance}</span>'
    return [
        figures.shown(metric),
        slices.bar(figure, figures.intervals[metric] or Interval(figure, figure), 1.0),
        shown(figures.auc),
        f"{figures.threshold:.2f}",
        f"{figures.confusion.false_positives:,}",
        f"{figures.confusion.false_negatives:,}",
        f"{escape(weakest.name)}: {weakest.errors:,} of {weakest.pairs:,}" if weakest else "–",
        margin,
    ]


def _cells(cells: list[str], style: str = "") -> None:
    st.html(f'<div class="ranked {style}">{"".join(f"<div>{cell}</div>" for cell in cells)}</div>')
