"""The error rate of each kind of pair."""

from html import escape

import streamlit as st

from paraphrase.evaluation.slices import SliceErrors, Slices, error_rates
from paraphrase.evaluation.traits import TRAITS, by_trait
from paraphrase.ui.errors.sources import Pairs
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.jobs import background
from paraphrase.ui.session import workspace

LISTED_TOPICS = 200


def found_traits(pairs: Pairs) -> Slices | None:
    """None until `table` has had them worked out."""
    job = workspace().jobs.get(("traits", pairs.digest))
    return job.result if job else None


def table(verdicts: Verdicts, *, awaited: bool) -> None:
    """`awaited` says that the list was drawn without the slices, and must be drawn again once they are known."""
    pairs, analyser = verdicts.pairs, workspace().analyser
    job = background(("traits", pairs.digest), lambda progress: by_trait(pairs.texts, analyser.wordnet, progress))
    if job.result is None:
        return
    if awaited:
        st.rerun()
    st.html(_table("Slice", _rates({"All pairs": range(len(pairs.items)), **job.result}, verdicts)))
    if pairs.topics:
        with st.expander(f"By topic ({len(pairs.topics):,})"):
            topics = sorted(_rates(pairs.topics, verdicts), key=lambda row: -row.interval.low)
            st.html(_table("Topic", topics[:LISTED_TOPICS]))
            if len(topics) > LISTED_TOPICS:
                st.caption(f"These are the {LISTED_TOPICS} that go wrong most surely.")


def _rates(slices: Slices, verdicts: Verdicts) -> list[SliceErrors]:
    scored = verdicts.scored.tolist()
    return error_rates({name: [n for n in members if scored[n]] for name, members in slices.items()}, verdicts.wrong)


def _table(heading: str, rows: list[SliceErrors]) -> str:
    widest = max((row.interval.high for row in rows), default=1.0)
    lines = "".join(_line(row, widest) for row in rows)
    head = f'<th>{heading}</th><th>Pairs</th><th>Wrong</th><th colspan="2">95% interval</th>'
    return f'<table class="slices"><tr>{head}</tr>{lines}</table>'


def _line(row: SliceErrors, widest: float) -> str:
    low, high = row.interval
    place = f"--low: {low / widest:.1%}; --rate: {row.error_rate / widest:.1%}; --high: {high / widest:.1%}"
    return (
        f'<tr><td class="users-text" title="{escape(TRAITS.get(row.name, ""))}">{escape(row.name)}</td>'
        f"<td>{row.pairs:,}</td><td>{row.error_rate:.0%}</td>"
        f'<td class="muted">{100 * low:.0f}–{high:.0%}</td><td><div class="range" style="{place}"></div></td></tr>'
    )
