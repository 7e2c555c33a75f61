"""Upload one table or two, check their columns, and start."""

from typing import NamedTuple

import streamlit as st

from paraphrase.api.duplicates.dedupe import Keep
from paraphrase.api.duplicates.listing import from_sentences
from paraphrase.api.duplicates.review import Review
from paraphrase.files.names import storable
from paraphrase.files.reader import SentenceList
from paraphrase.ui.duplicates import runs
from paraphrase.ui.projects import preview, upload
from paraphrase.ui.session import errors_shown, workspace

MOST_MATCHES = 10


class _Uploaded(NamedTuple):
    name: str
    listed: SentenceList | None  # None while something about the file is unsettled


def form() -> None:
    st.header("Duplicates", anchor=False)
    st.caption(
        "Find the rows of a table that ask the same thing, review them, and download it clean. "
        "With a second table, find each row's best match there."
    )
    left, right = st.columns(2, gap="large")
    with left:
        first = _upload("Your table: CSV, TSV, Excel, JSON, JSON Lines, Parquet, or a text a line")
    with right:
        second = _upload("Optional: a table to match it against, such as a FAQ or a training set")
    if not (first and first.listed):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"), errors_shown():
        if second is None:
            _offer_dedupe(first.name, first.listed)
        elif second.listed:
            _offer_match(first.name, first.listed, second.name, second.listed)


def _upload(title: str) -> _Uploaded | None:
    file = st.file_uploader(title)
    return None if file is None else _Uploaded(storable(file.name), preview.sentences(file))


def _offer_dedupe(name: str, listed: SentenceList) -> None:
    rules: dict[str, tuple[Keep, str | None]] = {"The most central": ("central", None), "The first": ("first", None)}
    if len(listed.table.columns) > 1:
        rules |= {f"The highest in {column}": ("central", column) for column in listed.table.columns}
    rule = st.selectbox("Row to keep", rules, help="The highest needs a column of numbers or dates.", width=280)
    with st.container(width=280):
        project = upload.destination(name, key=f"decisions of {name}", title="Keep my decisions in project")
    if st.button("Find duplicates", type="primary", icon=":material/search:"):
        listing, (keep, column) = from_sentences(name, listed), rules[rule]
        if column:
            listing.highest_first(column)  # refused here, where another can still be chosen
        preview.forget()
        runs.begin(runs.DedupeRun(listing, Review(workspace(), project), keep, column))


def _offer_match(name: str, listed: SentenceList, other_name: str, other: SentenceList) -> None:
    top = st.number_input("Matches for each row", 1, MOST_MATCHES, width=180)
    if st.button("Find matches", type="primary", icon=":material/search:"):
        preview.forget()
        runs.begin(runs.MatchRun(from_sentences(name, listed), from_sentences(other_name, other), top))
