"""Upload one table or two, check their columns, and start."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.project import Settings, TableProject, projects_with_decisions
from paraphrase.core.messages import counted
from paraphrase.files.columns import Choice
from paraphrase.files.names import storable
from paraphrase.files.reader import list_sentences
from paraphrase.ui import pickers
from paraphrase.ui.duplicates import runs
from paraphrase.ui.projects import preview
from paraphrase.ui.session import errors_shown, literal

MOST_MATCHES = 10


def form() -> None:
    st.header("Duplicates", anchor=False)
    st.caption(
        "Find the rows of a table that ask the same thing, review them, and download it clean. "
        "With a second table, find each row's best match there."
    )
    titles = (
        "Your table: CSV, TSV, Excel, JSON, JSON Lines, Parquet, or a text a line",
        "Optional: a table to match it against, such as a FAQ or a training set",
    )
    uploaded: dict[int, Listing | None] = {}  # None while something about a file is unsettled
    for side, (column, title) in enumerate(zip(st.columns(2, gap="large"), titles, strict=True)):
        with column:
            if file := st.file_uploader(title):
                uploaded[side] = _listing(file)
    if not (first := uploaded.get(0)):
        return
    with errors_shown():
        if 1 not in uploaded:
            _offer_dedupe(first)
        elif second := uploaded[1]:
            _offer_match(first, second)


def _listing(file: UploadedFile) -> Listing | None:
    if not (listed := preview.sentences(file)):
        return None
    if others := [column for column in listed.table.columns if column not in listed.columns]:
        help = "Rows are then the same only if they are so in all these columns, such as a title and a body."
        if also := st.multiselect("Also compare", others, help=help, key=f"also {file.file_id}", select_all=False):
            listed = list_sentences(listed.table, Choice(columns=(*listed.columns, *also)))
    return Listing.of(storable(file.name), listed)


def _offer_dedupe(listing: Listing) -> None:
    rules = {"The most typical": Settings("central"), "The first": Settings("first")}
    if len(listing.table.columns) > 1:
        rules |= {f"The highest in {column}": Settings("central", column) for column in listing.table.columns}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    project = _project(row, listing)
    remembered = project.settings()
    index = next((n for n, rule in enumerate(rules.values()) if rule[:2] == remembered[:2]), 0)
    rule = row.selectbox("Row to keep", rules, index, help="The highest needs a column of numbers or dates.", width=280)
    if remembered.threshold:
        st.caption(f"Its threshold was raised to {remembered.threshold:g}, and stays so.")
    if row.button("Find duplicates", type="primary", icon=":material/search:"):
        settings = rules[rule]._replace(threshold=remembered.threshold)
        if settings.keep_highest:
            listing.highest_first(settings.keep_highest)  # refused here, where another can still be chosen
        preview.forget()
        runs.begin(runs.DedupeRun(listing, project, settings, project.new_lines(listing)))


def _offer_match(listing: Listing, against: Listing) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    project = _project(row, listing, against)
    top = row.number_input("Matches for each row", 1, MOST_MATCHES, width=180)
    if row.button("Find matches", type="primary", icon=":material/search:"):
        preview.forget()
        runs.begin(runs.MatchRun(listing, project, against, top))


def _project(row: DeltaGenerator, *listings: Listing) -> TableProject:
    """By default the project that holds most decisions on these rows, or else one named after the file."""
    held = projects_with_decisions(listings)
    best, name = next(iter(held), None), listings[0].name
    with row.container(width=380):
        key = f"decisions of {name} {best}"
        default = best or pickers.named_after(name)
        project = TableProject(pickers.destination(default, key=key, title="Keep my decisions in project"))
    if holder := (project.name if project.name in held else best):
        st.caption(literal(f"The project “{holder}” already holds {counted(held[holder], 'decision')} on these rows."))
    return project
