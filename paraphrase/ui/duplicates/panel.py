"""What stands beside either kind of result: the threshold, its plot, the counts and the downloads."""

from collections.abc import Callable, Mapping
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from paraphrase.api.duplicates.listing import Listing, format_for
from paraphrase.api.exports import Export
from paraphrase.ui import theme, widgets
from paraphrase.ui.session import literal

PLOTTED = [step / 20 for step in range(1, 20)]


def threshold(run_id: str, judged_at: float) -> float:
    help = "A score at or above this says “same”. Moving it runs no model."
    key = f"threshold {run_id} {judged_at}"
    return st.slider("Threshold", 0.0, 1.0, float(judged_at), 0.01, help=help, key=key, persist_state="session")


def counts(by_title: Mapping[str, int]) -> None:
    cells = "".join(
        f'<div><b>{count:,}</b><span class="muted">{title}</span></div>' for title, count in by_title.items()
    )
    st.html(f'<div class="table-counts">{cells}</div>')


def plot(title: str, rows: list[int], chosen: tuple[float, int]) -> None:
    """The number of `rows` at each of the PLOTTED thresholds, with a dot at the `chosen` one."""
    hover = f"%{{y:,}} {title.lower()} at %{{x:.2f}}<extra></extra>"
    figure = go.Figure()
    figure.add_scatter(x=PLOTTED, y=rows, mode="lines", line={"color": theme.NEUTRAL}, hovertemplate=hover)
    dot = {"color": theme.SAME, "size": 11}
    figure.add_scatter(x=chosen[:1], y=chosen[1:], mode="markers", marker=dot, cliponaxis=False, hovertemplate=hover)
    figure.update_layout(showlegend=False)
    figure.update_xaxes(range=(0, 1), title={"text": "Threshold", "standoff": 12})
    figure.update_yaxes(rangemode="tozero", title={"text": title, "standoff": 12})
    theme.plot(figure, key="rows by threshold", height=170)


def download(title: str, listing: Listing, ending: str, table: Callable[[], Export], *, primary: bool = False) -> None:
    """In the format that the `listing` came in."""
    name = Path(listing.name)
    format = format_for(name, table().columns)
    widgets.download(title, f"{name.stem}-{ending}", format, table, type="primary" if primary else "secondary")


def remarks(*sentences: str) -> None:
    st.caption(literal(" ".join(sentences)))
