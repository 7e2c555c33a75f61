"""Choices that several pages share."""

import streamlit as st

from paraphrase.store.records import Project
from paraphrase.ui.session import workspace


def choose_project(name: str) -> None:
    """Make `name` the project of every page, from the next run on: after making or renaming one."""
    st.session_state["project"] = st.query_params["project"] = name


def project(*, width: int = 280) -> Project:
    """Draw the project picker. The choice follows the visitor from page to page, and `?project=NAME` links to it."""
    projects = {project.name: project for project in workspace().store.projects.all()}
    linked, remembered = st.query_params.get("project"), st.session_state.get("project")
    name = next(name for name in (linked, remembered, *projects) if name in projects)
    if linked not in (None, name):
        st.toast("That project has been renamed or deleted. Here is another.", icon=":material/info:")
    if linked != name or remembered != name:
        choose_project(name)
    st.session_state["project picker"] = name
    st.selectbox(
        "Project",
        list(projects),
        key="project picker",
        on_change=lambda: choose_project(st.session_state["project picker"]),
        label_visibility="collapsed",
        width=width,
    )
    return projects[name]
