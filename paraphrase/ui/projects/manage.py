"""One project: how far it has come, its export, its settings, its imports, and its name."""

import re
from functools import partial

import streamlit as st

from paraphrase.errors import ParaphraseError
from paraphrase.files.writer import FORMATS, Format
from paraphrase.labelling.exporting import every_event, final_labels
from paraphrase.labelling.importing import counted
from paraphrase.store import Store
from paraphrase.store.imports import Import
from paraphrase.store.records import CORRECTIONS, MAX_GUIDELINE, MAX_LABELS_PER_PAIR, MAX_NAME, Project
from paraphrase.ui import pickers
from paraphrase.ui.projects.upload import open_label_page
from paraphrase.ui.session import literal, show_error, workspace
from paraphrase.ui.visitor import visitor

ORDERS = {
    "random": "At random",
    "file": "In file order",
    "uncertain": "Least certain first",
    "disagreement": "Where scorers disagree",
}
CONTENTS = {"Final labels": final_labels, "Every event": every_event}


def overview(project: Project) -> None:
    totals = workspace().store.projects.totals(project.name)
    if not totals.pairs:
        is_built_in = project.name == CORRECTIONS
        st.caption("Verdicts that you correct on Compare and Errors collect here." if is_built_in else "No pairs yet.")
        return
    note = (
        f"{totals.finished:,} of {counted(totals.pairs, 'pair')} finished · "
        f"{counted(totals.labels, 'label')} · {counted(totals.annotators, 'annotator')}"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(totals.finished / totals.pairs, note)
        if st.button("Label", icon=":material/keyboard:"):
            open_label_page(project.name)


def export(project: Project) -> None:
    contents = st.radio(
        "Contents",
        list(CONTENTS),
        captions=[
            "A row a pair, with the columns it came with. Tied and unsure pairs have no label.",
            "Each answer, undo and adjudication, with who and when.",
        ],
        label_visibility="collapsed",
    )
    stem = (re.sub(r"[^\w-]+", "-", project.name).strip("-") or "pairs") + "-events" * (contents == "Every event")
    with st.container(horizontal=True):
        for format in FORMATS.values():
            st.download_button(
                format.title,
                partial(_exported, workspace().store, project.name, contents, format),
                f"{stem}.{format.name}",
                format.media_type,
                icon=":material/download:",
                on_click="ignore",
            )


def settings(project: Project) -> None:
    with st.form(f"settings {project.id}", border=False):
        guideline = st.text_area(
            "Guideline",
            project.guideline,
            max_chars=MAX_GUIDELINE,
            placeholder="What counts as the same meaning here? Annotators see this while they label.",
        )
        order = st.selectbox(
            "Queue order",
            list(ORDERS),
            list(ORDERS).index(project.queue_order),
            ORDERS.__getitem__,
            help="The last two let a model choose the pairs. Training then has fewer left to test on.",
        )
        left, right = st.columns(2)
        labels = left.number_input(
            "Labels a pair",
            1,
            MAX_LABELS_PER_PAIR,
            project.labels_per_pair,
            help="How many people label each pair, independently.",
        )
        overlap = right.number_input(
            "Overlap, % of pairs",
            0,
            100,
            round(100 * project.overlap_share),
            step=5,
            help="This share of the pairs goes to a second person too, so that agreement can be measured.",
        )
        blind = st.checkbox("Hide the verdict and others' answers until one has answered", project.blind)
        saved = st.form_submit_button("Save settings")
    if saved:
        workspace().store.projects.change(
            project.name,
            guideline=guideline,
            queue_order=order,
            labels_per_pair=labels,
            overlap_share=overlap / 100,
            blind=blind,
        )
        _report("Settings saved.")


def imports(project: Project) -> None:
    entries = workspace().store.imports.all(project.name)
    if not entries:
        st.caption("Nothing has been imported into this project.")
    for entry in entries:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.text(entry.source)
                st.caption(f"{_brought(entry)} · {entry.created_at:%d %b %Y, %H:%M} UTC")
            if st.button("Undo", key=f"undo import {entry.id}", icon=":material/undo:"):
                _confirm_undo(project, entry)


def name_and_deletion(project: Project) -> None:
    if project.name == CORRECTIONS:
        st.caption("This project is built in, so it cannot be renamed or deleted.")
        return
    with st.form(f"rename {project.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", project.name, max_chars=MAX_NAME)
        renamed = st.form_submit_button("Rename")
    if renamed:
        try:
            pickers.choose_project(workspace().store.projects.rename(project.name, " ".join(name.split())).name)
            _report("Renamed.")
        except ParaphraseError as error:
            show_error(error)
    if st.button("Delete this project", icon=":material/delete:"):
        _confirm_deletion(project)


@st.dialog("Undo this import?")
def _confirm_undo(project: Project, entry: Import) -> None:
    st.text(f"{entry.source} brought {_brought(entry)}. They are removed, but a pair that was answered since stays.")
    if _confirmed("Undo the import"):
        removed, kept = workspace().store.imports.undo(project.name, entry.id)
        _report(f"{counted(removed, 'pair')} removed." + f" Kept, as they have answers: {kept:,}." * bool(kept))


@st.dialog("Delete this project?")
def _confirm_deletion(project: Project) -> None:
    projects = workspace().store.projects
    totals = projects.totals(project.name)
    labels = counted(totals.labels, "label")
    st.text(f"{project.name} holds {counted(totals.pairs, 'pair')} and {labels}. Deleting it cannot be undone.")
    if _confirmed(f"Delete it and {labels}" if totals.labels else "Delete it"):
        projects.delete(project.name)
        pickers.choose_project(projects.all()[0].name)
        _report(f"Deleted {project.name}.")


def _confirmed(action: str) -> bool:
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Keep it"):
            st.rerun()
        return st.button(action, type="primary") and visitor().is_owner


def _report(message: str) -> None:
    st.session_state.pop("receipt", None)
    st.toast(literal(message), icon=":material/check_circle:")
    st.rerun()


def _brought(entry: Import) -> str:
    return f"{counted(entry.added, 'pair')} and {counted(entry.labels, 'label')}"


def _exported(store: Store, project: str, contents: str, format: Format) -> bytes:
    return format.to_bytes(*CONTENTS[contents](store, project))
