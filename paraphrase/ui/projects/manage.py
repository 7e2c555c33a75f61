"""One project: how far it has come, its export, its imports, and its name."""

import re

import streamlit as st

from paraphrase.api import exports, projects
from paraphrase.core.messages import counted
from paraphrase.files.writer import FORMATS
from paraphrase.store.imports import Import
from paraphrase.store.records import CORRECTIONS, MAX_NAME, Project
from paraphrase.ui import pickers, widgets
from paraphrase.ui.projects.upload import open_label_page
from paraphrase.ui.session import errors_shown, literal, workspace
from paraphrase.ui.visitor import visitor


def overview(project: Project) -> None:
    totals = workspace().store.projects.totals(project)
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
        ["Final labels", "Every event"],
        captions=[
            "A row a pair, with the columns it came with. Tied and unsure pairs have no label.",
            "Each answer, undo and adjudication, with who and when.",
        ],
        label_visibility="collapsed",
    )
    events = contents == "Every event"
    stem = (re.sub(r"[^\w-]+", "-", project.name).strip("-") or "pairs") + ("-events" if events else "")

    def table() -> exports.Export:
        return exports.project_table(workspace(), projects.as_it_is_now(workspace(), project), events=events)

    with st.container(horizontal=True):
        for format in FORMATS.values():
            # If the project has been deleted there is no file, and the rerun says why.
            widgets.download(format.title, stem, format, table, on_click="rerun")


def imports(project: Project) -> None:
    entries = workspace().store.imports.all(project)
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
    with st.form(f"rename {project.uid}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("New name", placeholder=project.name, max_chars=MAX_NAME, key=f"new name {project.uid}")
        renamed = st.form_submit_button("Rename")
    if renamed:
        with errors_shown():
            pickers.choose_project(projects.rename(workspace(), project, name).name)
            _report("Renamed.")
    if st.button("Delete this project", icon=":material/delete:"):
        _confirm_deletion(project)


@st.dialog("Undo this import?")
def _confirm_undo(project: Project, entry: Import) -> None:
    st.text(
        f"{entry.source} brought {_brought(entry)}. They are removed, but a pair stays if it was answered since, "
        "or came in another import too."
    )
    if _confirmed("Undo the import"):
        with errors_shown():
            removed, kept = workspace().store.imports.undo(projects.as_it_is_now(workspace(), project), entry.id)
            stayed = f" Kept, as they have answers or came in another import too: {kept:,}." if kept else ""
            _report(f"{counted(removed, 'pair')} removed.{stayed}")


@st.dialog("Delete this project?")
def _confirm_deletion(seen: Project) -> None:
    """The counts are read at every run. If they changed before the click, the new ones are shown and it asks again."""
    with errors_shown():
        project = projects.as_it_is_now(workspace(), seen)
        totals = workspace().store.projects.totals(project)
        agreed = st.session_state.get("totals before deletion", totals)
        st.session_state["totals before deletion"] = totals
        labels = counted(totals.labels, "label")
        st.text(f"{project.name} holds {counted(totals.pairs, 'pair')} and {labels}. Deleting it cannot be undone.")
        if _confirmed(f"Delete it and {labels}" if totals.labels else "Delete it"):
            workspace().store.projects.delete(project, agreed)
            pickers.choose_project(projects.listed(workspace())[0].name)
            _report(f"Deleted {project.name}.")


def _confirmed(action: str) -> bool:
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Keep it"):
            st.rerun()
        return st.button(action, type="primary", key="confirm") and visitor().is_owner


def _report(message: str) -> None:
    st.session_state.pop("receipt", None)
    st.toast(literal(message), icon=":material/check_circle:")
    st.rerun()


def _brought(entry: Import) -> str:
    return f"{counted(entry.added, 'pair')} and {counted(entry.labels, 'label')}"
