"""Upload, check the columns, import. The Label page draws this too while there is nothing to label."""

import streamlit as st

from paraphrase.api.imports import Receipt, import_file, import_sample
from paraphrase.store.records import Project
from paraphrase.ui import pickers
from paraphrase.ui.projects import preview
from paraphrase.ui.session import errors_shown, literal, workspace
from paraphrase.ui.visitor import visitor

SAMPLE_PROJECT = "sample"
REPLACE = "Replace labels that were imported before"


def upload_panel() -> None:
    """For owners only. A clean import goes straight on to labelling; any other stops at its receipt."""
    if not visitor().is_owner:
        return
    upload = st.file_uploader(
        "A file with two sentences in each row: CSV, TSV, Excel, JSON, JSON Lines or Parquet",
        key=f"pairs upload {st.session_state.get('imports made', 0)}",
        on_change=_start_afresh,
    )
    if upload is None:
        if receipt := st.session_state.get("receipt"):
            _show_receipt(receipt)
        else:
            _offer_sample()
        return
    if file := preview.pairs(upload):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            project = pickers.destination(pickers.named_after(upload.name), key=f"into {upload.file_id}")
            pressed = st.button("Import and label", type="primary", icon=":material/upload:")
        replace = False
        if isinstance(project, Project) and file.label is not None:
            help = "Where an earlier import gave a pair another label. Other people's answers stay."
            replace = st.checkbox(REPLACE, key=f"replace {upload.file_id}", help=help)
        if pressed:
            with errors_shown(), st.spinner("Importing"):
                finish(import_file(workspace(), project, file, replace=replace))


def finish(receipt: Receipt) -> None:
    """Leave the upload behind, and go on to labelling unless the receipt needs reading."""
    _start_afresh()
    st.session_state["imports made"] = st.session_state.get("imports made", 0) + 1
    pickers.choose_project(receipt.project)
    if not receipt.problems():
        st.session_state["just imported"] = receipt.summary()
        open_label_page(receipt.project)
    st.session_state["receipt"] = receipt
    st.switch_page("pages/projects.py", query_params={"project": receipt.project})


def announce_import() -> None:
    """Called by the page that a clean import leads to, because a toast does not survive the switch."""
    if summary := st.session_state.pop("just imported", None):
        st.toast(literal(summary), icon=":material/check_circle:", duration="long")


def open_label_page(project: str) -> None:
    st.session_state.pop("receipt", None)
    st.switch_page("pages/label.py", query_params={"project": project})


def _show_receipt(receipt: Receipt) -> None:
    st.warning(literal(f"{receipt.source}: {receipt.summary()}"), icon=":material/receipt_long:")
    st.dataframe(
        [{"Line": line, "What is wrong": cause} for line, cause in receipt.problems()],
        hide_index=True,
        column_config={"Line": st.column_config.NumberColumn(width=60), "What is wrong": {"width": 520}},
    )
    if receipt.rejected:
        st.caption("Mend the rejected rows and upload the file again: pairs that are already here are not doubled.")
    if receipt.conflicts:
        st.caption(
            f"To change an imported label, mend the file, upload it again and tick “{REPLACE}”. "
            "Where the file disagrees with a person, both answers are kept: rule on them in Review."
        )
    if st.button("Start labelling", type="primary", icon=":material/keyboard:"):
        open_label_page(receipt.project)


def _offer_sample() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The columns are found for you, and you can check them before anything is imported.")
        if st.button("Try the sample pairs", help="A small set of pairs to practise on, without labels."):
            finish(import_sample(workspace(), SAMPLE_PROJECT))


def _start_afresh() -> None:
    st.session_state.pop("receipt", None)
    preview.forget()
