"""A de-duplicated table: its groups to review, beside the threshold and the downloads."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from paraphrase.api.duplicates import review
from paraphrase.api.duplicates.dedupe import Deduped
from paraphrase.core.messages import counted
from paraphrase.ui.duplicates import panel, runs
from paraphrase.ui.duplicates.board import Board
from paraphrase.ui.visitor import named_visitor

PAGE_GROUPS = 20


@dataclass
class _Regroupings:
    """One result at other thresholds, kept between reruns because a long table takes a moment to regroup."""

    judged: Deduped
    undecided: Deduped  # at the slider's threshold, without the decisions made since
    current: Deduped
    removed: list[int] = field(default_factory=list)  # at each threshold of the plot


def show(run: runs.DedupeRun, judged: Deduped) -> None:
    board: Board = st.session_state.setdefault(f"board {run.id}", Board(run))
    board.carry_out(named_visitor().name)
    listed, beside = st.columns([5, 3], gap="large")
    with beside:
        top = st.container()
        kept = _regrouped(run, judged, panel.threshold(run.id, judged.threshold))
        deduped, count = kept.current, kept.current.counts()
        with top:
            panel.counts({name: count[name] for name in ("rows", "kept", "removed", "groups")})
        plot = st.container()
        _downloads(run, deduped)
        _details(deduped)
    with listed:
        _groups(run, board, kept)
    with plot:  # last, since it regroups the table many times
        kept.removed = kept.removed or [judged.regrouped(x, judged.decisions).removed for x in panel.PLOTTED]
        panel.plot("Rows removed", kept.removed, (deduped.threshold, deduped.removed))


def _regrouped(run: runs.DedupeRun, judged: Deduped, threshold: float) -> _Regroupings:
    kept: _Regroupings | None = st.session_state.get("regroupings")
    if kept is None or kept.judged is not judged:
        kept = st.session_state["regroupings"] = _Regroupings(judged, judged, judged)
    if kept.undecided.threshold != threshold:
        kept.current = kept.undecided = judged.regrouped(threshold, judged.decisions)
    kept.current = kept.current.regrouped(threshold, run.review.decisions())
    return kept


def _groups(run: runs.DedupeRun, board: Board, kept: _Regroupings) -> None:
    unsettled, settled = review.by_need(kept.current, kept.undecided)
    view = st.segmented_control(
        "Groups", ["To review", "Settled"], default="To review", required=True, label_visibility="collapsed"
    )
    groups = settled if view == "Settled" else unsettled
    most = st.session_state.setdefault(key := f"groups shown {run.id} {view}", PAGE_GROUPS)
    if kept.current.grouping.groups:
        note = f"{counted(len(unsettled), 'group')} to review, {len(settled):,} settled."
    else:
        note = "No duplicates at this threshold."
    board.draw([review.shown(kept.current, group) for group in groups[:most]], note, settled=view == "Settled")
    if groups[most:]:
        st.button("Show more", on_click=lambda: st.session_state.update({key: most + PAGE_GROUPS}))


def _downloads(run: runs.DedupeRun, deduped: Deduped) -> None:
    with st.container(horizontal=True):
        panel.download("Clean table", deduped.listing, "clean", partial(deduped.table, kept_only=True), primary=True)
        panel.download("Every row, with its group", deduped.listing, "groups", deduped.table)
    if owed := deduped.grouping.owed:
        st.button(
            f"Judge {counted(owed, 'new candidate')}",
            help="The groups have changed. These rows stay apart until they are judged against their new neighbours.",
            icon=":material/refresh:",
            on_click=runs.judge_again,
            args=(run, deduped.threshold),
        )
    panel.remarks(
        deduped.summary(), *deduped.listing.remarks(), f"Your decisions are labels in the project “{run.review.name}”."
    )


def _details(deduped: Deduped) -> None:
    with st.expander("Closest calls, and the judge"):
        if calls := deduped.closest_calls():
            rows = [{"Score": round(call.score, 2), "One row": call.a, "The other": call.b} for call in calls]
            st.dataframe(rows, hide_index=True)
        panel.remarks(f"Judged by {deduped.scorer}. Signature: {deduped.signature}")
