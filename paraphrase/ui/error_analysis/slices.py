"""The error rate of each kind of pair."""

from html import escape

import streamlit as st

from paraphrase.evaluation.metrics import Interval
from paraphrase.evaluation.slices import SliceErrors, Slices
from paraphrase.evaluation.traits import TRAITS, by_trait
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.ui.jobs import background
from paraphrase.ui.session import workspace

LISTED_TOPICS = 200


def traits(pairs: PairSet) -> Slices | None:
    """None until `find_traits` has finished and the page has been drawn again."""
    digest, found = st.session_state.get("traits", (None, None))
    return found if digest == pairs.digest else None


def find_traits(pairs: PairSet) -> None:
    if traits(pairs) is None:
        job = background(
            ("traits", pairs.digest), lambda progress: by_trait(pairs.texts, workspace().analyser.wordnet, progress)
        )
        if job.result is not None:
            st.session_state["traits"] = pairs.digest, job.result
            st.rerun()


def table(verdicts: Verdicts) -> None:
    pairs = verdicts.pairs
    if (found := traits(pairs)) is None:
        st.caption("Sorting the pairs into slices…")
        return
    st.html(_table("Slice", verdicts.error_rates({"All pairs": range(len(pairs.items)), **found})))
    if pairs.topics:
        with st.expander(f"By topic ({len(pairs.topics):,})"):
            topics = sorted(verdicts.error_rates(pairs.topics), key=lambda row: -row.interval.low)
            st.html(_table("Topic", topics[:LISTED_TOPICS]))
            if len(topics) > LISTED_TOPICS:
                st.caption(f"These are the {LISTED_TOPICS} that go wrong most surely.")


def bar(value: float, interval: Interval, whole: float) -> str:
    """An interval as a line, with a dot at the value."""
    place = f"--low: {interval.low / whole:.1%}; --rate: {value / whole:.1%}; --high: {interval.high / whole:.1%}"
    return f'<div class="range" style="{place}"></div>'


def _table(heading: str, rows: list[SliceErrors]) -> str:
    widest = max((row.interval.high for row in rows), default=1.0)
    lines = "".join(_line(row, widest) for row in rows)
    head = f'<th>{heading}</th><th>Pairs</th><th>Wrong</th><th colspan="2">95% interval</th>'
    return f'<table class="slices"><tr>{head}</tr>{lines}</table>'


def _line(row: SliceErrors, widest: float) -> str:
    low, high = row.interval
    return (
        f'<tr><td class="users-text" title="{escape(TRAITS.get(row.name, ""))}">{escape(row.name)}</td>'
        f'<td>{row.pairs:,}</td><td>{row.error_rate:.0%}</td><td class="muted">{100 * low:.0f}–{high:.0%}</td>'
        f"<td>{bar(row.error_rate, row.interval, widest)}</td></tr>"
    )
