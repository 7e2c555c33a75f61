"""Colours, styles, scripts and plots. Blue is "same" and orange "different": colour-blind eyes tell them apart."""

from pathlib import Path
from typing import Any

import streamlit as st

SAME = "#2b7fc6"
DIFFERENT = "#d9730d"
NEUTRAL = "#8a94a0"
SERIES = [SAME, DIFFERENT, "#009e73", "#cc79a7", "#56b4e9", "#e6b800", NEUTRAL]  # after Okabe and Ito

UI = Path(__file__).parent
STYLES = UI / "styles"


def apply() -> None:
    sheets = "".join(path.read_text(encoding="utf-8") for path in sorted(STYLES.glob("*.css")))
    st.html(f"<style>:root {{ --same: {SAME}; --different: {DIFFERENT}; --neutral: {NEUTRAL}; }} {sheets}</style>")


def javascript(*names: str) -> str:
    """These files under ui/, as one script."""
    return "\n".join((UI / f"{name}.js").read_text(encoding="utf-8") for name in names)


def run_scripts(*names: str) -> None:
    with st.container(key="page-scripts"):
        st.html(f"<script>{javascript(*names)}</script>", unsafe_allow_javascript=True)


def plot(figure: Any, *, key: str, height: int = 280) -> None:
    """Draw a Plotly figure with tight margins and no toolbar."""
    right = figure.layout.margin.r or 8
    figure.update_layout(height=height, margin={"l": 8, "r": right, "t": 8, "b": 8}, dragmode=False)
    figure.update_xaxes(automargin=True)
    figure.update_yaxes(automargin=True)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})
