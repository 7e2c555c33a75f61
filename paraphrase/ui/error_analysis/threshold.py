"""The threshold, and the confusion matrix and histogram that follow it."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from paraphrase.api.error_analysis import thresholds
from paraphrase.core.messages import counted, explain
from paraphrase.errors import InputError
from paraphrase.evaluation.metrics import MEANINGS, TITLES, Interval, shown
from paraphrase.evaluation.verdicts import Mask, PairSet, Verdicts
from paraphrase.ui import theme
from paraphrase.ui.session import literal, workspace

BINS = 25
STRIP = {name: title for name, title in TITLES.items() if name != "calibration_error"} | {
    "balanced_accuracy": "Balanced"
}
SOURCES = {
    "model": "the scorer's own threshold",
    "saved": "saved for this scorer, wherever a project has no threshold of its own",
    "project": "saved for this project alone",
}

_HELD_OUT = "pairs kept for testing"


def slider(verdicts: Verdicts) -> Verdicts:
    """The verdicts at the threshold that the visitor is trying."""
    applied, project = verdicts.applied, verdicts.pairs.project
    saves = st.session_state.setdefault("thresholds saved", 0)  # a new key returns the slider to its default
    scope = "for this project alone" if project else "for this scorer, on every page and in every command"
    with st.container(horizontal=True, vertical_alignment="center"):
        value = st.slider(
            "Threshold",
            0.0,
            1.0,
            float(applied.value),
            0.01,
            help="A score at or above this says “same meaning”.",
            key=f"threshold {verdicts.scorer.name} {project.uid if project else ''} {applied} {saves}",
            persist_state="session",
        )
        save = st.button("Save", disabled=value == applied.value)
        forgets = "Forget the saved threshold." if thresholds.can_forget(verdicts) else None
        reset = st.button("Reset", type="tertiary", help=forgets)
    tried, words = verdicts, [f"In use: {applied.value:.2f}, {SOURCES[applied.source]}."]
    if value != applied.value:
        tried = thresholds.trying(verdicts, value, _held_out(verdicts.pairs))
        words.append(f"Save keeps {value:.2f} {scope}.")
        if left_out := int((verdicts.scored & ~tried.scored).sum()):
            words.append(f"Left out while you choose: {counted(left_out, 'pair')} kept for testing.")
    st.html(f'<div class="muted threshold-source">{" ".join(words)}</div>')
    if save or reset:
        try:
            (thresholds.save if save else thresholds.forget)(workspace(), tried)
        except InputError as error:
            st.session_state.pop(_HELD_OUT, None)
            st.warning(literal(explain(error)), icon=":material/block:")
        else:
            st.session_state["thresholds saved"] += 1
            st.rerun()
    return tried


def _held_out(pairs: PairSet) -> Mask:
    """Found again only when a label has changed, and not at every move of the slider, since it reads every project."""
    store = workspace().store
    basis = pairs, [store.labels.log_version(project) for project in store.projects.all()]
    found_for, held = st.session_state.get(_HELD_OUT, (None, None))
    if found_for != basis:
        held = thresholds.held_out(workspace(), pairs)
        st.session_state[_HELD_OUT] = basis, held
    return np.asarray(held)


def matrix(verdicts: Verdicts) -> None:
    figures = verdicts.figures()
    tn, fp, fn, tp = figures.confusion
    strip = "".join(
        f'<div title="{MEANINGS[name]}: {figures.shown(name)}"><span class="muted">{title}</span>'
        f"<b>{shown(getattr(figures, name))}</b><small class='muted'>{_span(figures.intervals[name])}</small></div>"
        for name, title in STRIP.items()
    )
    st.html(
        f"""<table class="confusion">
        <tr><td></td><th>Verdict: different</th><th>Verdict: same</th></tr>
        <tr><th>Labelled same</th>{_errors(fn, "false negative", "same")}{_cell(tp, "right")}</tr>
        <tr><th>Labelled different</th>{_cell(tn, "right")}{_errors(fp, "false positive", "different")}</tr>
        </table><div class="figure-strip">{strip}</div>"""
    )
    if verdicts.scorer.unsure:
        st.html(f'<div class="sure-share">{_sure_share(verdicts)}</div>')


def _sure_share(verdicts: Verdicts) -> str:
    sure, scored = verdicts.sure, verdicts.scored
    if not sure.any():
        return "None of these verdicts is sure."
    share, right, wrong = sure[scored].mean(), verdicts.right[sure].mean(), verdicts.wrong[sure].sum()
    return f"<b>{share:.1%}</b> of the verdicts are sure, and <b>{right:.1%}</b> of those are right ({wrong:,} wrong)."


def _span(interval: Interval | None) -> str:
    return f"{interval.low:.2f}–{interval.high:.2f}" if interval else ""


def _errors(count: int, noun: str, colour: str) -> str:
    return _cell(count, noun if count == 1 else f"{noun}s", colour)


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
