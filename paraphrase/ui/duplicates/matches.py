"""A table matched against another: each row's best matches, beside the threshold and the downloads."""

from dataclasses import replace

import streamlit as st

from paraphrase.api.duplicates.match import Matched
from paraphrase.ui import widgets
from paraphrase.ui.duplicates import panel
from paraphrase.ui.duplicates.runs import MatchRun

SHOWN_ROWS = 2_000
VIEWS = {"All": ("exact", "paraphrase", "no match"), "Matched": ("exact", "paraphrase"), "No match": ("no match",)}


def show(run: MatchRun, judged: Matched) -> None:
    listed, beside = st.columns([5, 3], gap="large")
    with beside:
        top = st.container()
        matched = replace(judged, threshold=panel.threshold(run.id, judged.threshold))
        count = matched.counts()
        with top:
            panel.counts({name: count[name] for name in ("rows", "matched", "exact")})
        rows = [judged.matched_at(threshold) for threshold in panel.PLOTTED]
        panel.plot("Rows matched", rows, (matched.threshold, count["matched"]))
        with st.container(horizontal=True):
            panel.download("Matches", matched.listing, "matches", matched.table, primary=True)
            panel.download("Rows with no match", matched.listing, "unmatched", matched.unmatched)
        theirs = (f"In {matched.against.name}: {remark}" for remark in matched.against.remarks())
        panel.remarks(matched.summary(), *matched.listing.remarks(), *theirs)
        with st.expander("The judge"):
            panel.remarks(f"Judged by {matched.scorer}. Signature: {matched.signature}")
    with listed:
        _grid(matched)


def _grid(matched: Matched) -> None:
    """A row belongs to a view by its best match."""
    view = st.segmented_control("Rows", list(VIEWS), default="All", required=True, label_visibility="collapsed")
    lines = sorted(line for line, hits in matched.hits.by_line.items() if matched.verdict(hits[0]) in VIEWS[view])
    rows = [
        {
            "Line": line,
            "Text": matched.listing.texts[line],
            "Match": matched.against.texts[hit.line],
            "Score": hit.score,
            "Verdict": matched.verdict(hit),
        }
        for line in lines[:SHOWN_ROWS]
        for hit in matched.hits.by_line[line]
    ]
    if not rows:
        st.caption("No such rows at this threshold.")
        return
    columns = {
        "Line": st.column_config.NumberColumn(width=45),
        "Text": st.column_config.TextColumn(width=240),
        "Match": st.column_config.TextColumn(width=240),
        "Score": st.column_config.NumberColumn(format="%.2f", width=55),
        "Verdict": st.column_config.TextColumn(width=90),
    }
    widgets.sentence_grid(rows, columns, in_view=8)
    if lines[SHOWN_ROWS:]:
        st.caption(f"The first {SHOWN_ROWS:,} of {len(lines):,} rows. The download has them all.")
