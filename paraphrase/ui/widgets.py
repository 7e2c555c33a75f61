"""Controls that several pages draw alike."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from paraphrase.api.exports import Export
from paraphrase.files.writer import Format

TWO_LINES = 66  # pixels: in a lower row the grid cuts its text instead of wrapping it


def link_to_label(project: str, words: str) -> None:
    st.page_link("pages/label.py", label=words, icon=":material/keyboard:", query_params={"project": project})


def download(title: str, stem: str, format: Format, table: Callable[[], Export], **look: Any) -> None:
    """The file is only made when it is asked for."""
    look = {"icon": ":material/download:", "on_click": "ignore"} | look
    st.download_button(title, lambda: format.to_bytes(*table()), f"{stem}.{format.name}", format.media_type, **look)


def sentence_grid(rows: list[dict[str, Any]], columns: Mapping[str, Any], *, in_view: int) -> None:
    height = min(len(rows), in_view) * TWO_LINES + 37
    st.dataframe(rows, hide_index=True, height=height, row_height=TWO_LINES, column_config=columns)
