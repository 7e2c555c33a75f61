"""Choices that several pages share."""

import streamlit as st

from paraphrase.api import projects
from paraphrase.errors import InputError
from paraphrase.store.records import Project
from paraphrase.ui.session import literal, workspace


def choose_project(name: str) -> None:
    """Make `name` the project of every page, from the next run on: after making or renaming one."""
    st.session_state["project"] = st.query_params["project"] = name
    st.session_state.pop("project seen", None)


def project() -> Project:
    """Draw the project picker. The choice follows the visitor from page to page, and `?project=NAME` links to it.

    If that project has been renamed or deleted the page ends here, so that no key or click lands on another.
    """
    names = [project.name for project in projects.listed(workspace())]
    name = st.query_params.get("project") or st.session_state.get("project") or names[0]
    seen = st.session_state.get("project seen")
    try:
        chosen = workspace().store.projects.get(seen if seen and seen.name == name else name)
    except InputError as error:
        _select(names, None)
        st.warning(literal(f"{error.cause} Choose a project to go on."), icon=":material/pause_circle:")
        st.stop()
    if (st.query_params.get("project"), st.session_state.get("project")) != (name, name):
        choose_project(name)
    st.session_state["project seen"] = chosen
    _select(names, name)
    return chosen


def _select(names: list[str], chosen: str | None) -> None:
    st.session_state["project picker"] = chosen
    st.selectbox(
        "Project",
        names,
        key="project picker",
        placeholder="Choose a project",
        on_change=lambda: choose_project(st.session_state["project picker"] or ""),
        label_visibility="collapsed",
        width=280,
    )
