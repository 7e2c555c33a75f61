"""The threshold, and the confusion matrix and histogram that follow it."""

from dataclasses import replace
from html import escape

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import MEANINGS, METRICS, TITLES, always_yes, measure, shown
from paraphrase.evaluation.significance import paired_test
from paraphrase.ui import theme
from paraphrase.ui.errors.sources import Pairs
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.session import literal, workspace

BINS = 25
NOT_FROM_TEST = "A threshold chosen on test pairs would flatter the test figures, so it cannot be saved from here."


def slider(verdicts: Verdicts) -> Verdicts:
    """The verdicts at the threshold that the visitor has chosen."""
    scorer, saves = verdicts.scorer, st.session_state.setdefault("thresholds saved", 0)
    key = f"threshold {scorer.name} {scorer.threshold} {saves}"  # a new key returns the slider to its default
    with st.container(horizontal=True, vertical_alignment="center"):
        value = st.slider(
            "Threshold",
            0.0,
            1.0,
            float(scorer.threshold),
            0.01,
            help="A score at or above this says “same meaning”.",
            key=key,
            persist_state="session",
        )
        save = st.button("Save", disabled=value == scorer.threshold, help="Use it on every page and in every command.")
        reset = st.button("Reset", type="tertiary", help="Return to the scorer's own threshold.")
    if save and _has_test_pairs(verdicts.pairs):
        st.warning(f"{NOT_FROM_TEST} Choose it on a development split.", icon=":material/block:")
    elif save or reset:
        workspace().scorers.save_threshold(scorer.name, value if save else None)
        st.session_state["thresholds saved"] += 1
        st.toast(literal(f"{scorer.name} now uses {f'the threshold {value:.2f}' if save else 'its own threshold'}."))
        st.rerun()
    return replace(verdicts, threshold=value)


def _has_test_pairs(pairs: Pairs) -> bool:
    if pairs.source.is_project:
        return len(workspace().store.labels.trainable(pairs.source.name)) < len(pairs.items)
    return pairs.source.split == "test"


def matrix(verdicts: Verdicts) -> None:
    labels = verdicts.pairs.labels[verdicts.scored]
    figures = measure(labels, verdicts.scores[verdicts.scored], verdicts.threshold)
    tn, fp, fn, tp = figures.confusion
    strip = "".join(
        f'<div title="{MEANINGS[name]}: {shown(getattr(figures, name), figures.intervals[name])}">'
        f'<span class="muted">{TITLES[name]}</span><b>{shown(getattr(figures, name))}</b></div>'
        for name in METRICS[:5]
    )
    st.html(
        f"""<table class="confusion">
        <tr><td></td><th>Verdict: different</th><th>Verdict: same</th></tr>
        <tr><th>Labelled same</th>{_cell(fn, "false negatives", "same")}{_cell(tp, "right")}</tr>
        <tr><th>Labelled different</th>{_cell(tn, "right")}{_cell(fp, "false positives", "different")}</tr>
        </table><div class="figure-strip">{strip}</div>"""
    )


def _cell(count: int, name: str, colour: str = "") -> str:
    return f'<td class="count {colour}"><b>{count:,}</b> <span class="muted">{name}</span></td>'


def histogram(verdicts: Verdicts) -> None:
    """Laid out as the matrix is: labelled same above the axis, different below, errors in full colour."""
    figure, labels = go.Figure(), verdicts.pairs.labels
    for name, members, sign, colour in (("same", labels, 1, theme.SAME), ("different", ~labels, -1, theme.DIFFERENT)):
        for outcome, chosen, opacity in (("wrong", verdicts.wrong, 1), ("right", verdicts.right, 0.35)):
            counts, edges = np.histogram(verdicts.scores[members & chosen], BINS, (0, 1))
            figure.add_bar(
                x=(edges[:-1] + edges[1:]) / 2,
                y=sign * counts,
                customdata=counts,
                marker={"color": colour, "opacity": opacity},
                hovertemplate=f"%{{customdata:,}} labelled {name}, verdict {outcome}<extra></extra>",
            )
    figure.add_vline(verdicts.threshold, line={"color": theme.NEUTRAL, "width": 2, "dash": "dot"})
    figure.update_layout(barmode="relative", bargap=0.08, showlegend=False)
    figure.update_xaxes(range=(0, 1), title={"text": "Score", "standoff": 4})
    figure.update_yaxes(showticklabels=False, showgrid=False, title={"text": "different · same", "standoff": 4})
    theme.plot(figure, key="histogram", height=165)


def against(first: Verdicts, second: Verdicts) -> None:
    both = first.scored & second.scored
    if both.any():
        test = paired_test(first.pairs.labels[both], before=second.same[both], after=first.same[both])
        st.caption(
            f"Only A is right on {test.fixed:,} pairs and only B on {test.broken:,}, which is "
            f"{'more than' if test.significant else 'within'} noise (p = {test.p:.2g}). "
            f"A's accuracy minus B's: {shown(test.difference, test.interval)}."
        )


def provenance(verdicts: Verdicts) -> None:
    pairs, scored = verdicts.pairs, int(verdicts.scored.sum())
    built_in = not pairs.source.is_project and CORPORA[pairs.source.name].built_in
    facts = [
        f"{scored:,} of {len(pairs.items):,} pairs scored so far." * (scored < len(pairs.items)),
        f"{len(pairs.items):,} {'model-labelled' if built_in else 'labelled'} pairs.",
        f"{pairs.unlabelled:,} with no agreed label are left out." * bool(pairs.unlabelled),
        f"Always answering “same” has accuracy {shown(always_yes(pairs.labels).accuracy)}.",
    ]
    st.html(
        f'<div class="muted">{" ".join(facts)}<br><span class="signature">{escape(verdicts.signature)}</span></div>'
    )
