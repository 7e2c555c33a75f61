"""Choices that several pages share."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from paraphrase.api import projects
from paraphrase.errors import InputError
from paraphrase.files.names import storable
from paraphrase.store.records import CORRECTIONS, MAX_NAME, Project
from paraphrase.ui.projects import settings
from paraphrase.ui.session import literal, workspace


def choose_project(name: str) -> None:
    """Make `name` the project of every page, from the next run on: after making or renaming one."""
    st.session_state["project"] = st.query_params["project"] = name
    st.session_state.pop("project seen", None)


def project() -> Project:
    """Draw the project picker. The choice follows the visitor from page to page, and `?project=NAME` links to it.

    A renamed project is followed. If it has been deleted the page ends here, so that no key or click lands on another.
    """
    names = [project.name for project in projects.listed(workspace())]
    name = st.query_params.get("project") or st.session_state.get("project") or names[0]
    seen: Any = st.session_state.get("project seen")
    is_seen = seen is not None and seen.name == name
    try:
        chosen = projects.as_it_is_now(workspace(), seen) if is_seen else workspace().store.projects.get(name)
    except InputError as error:
        _select(names, None)
        st.warning(literal(f"{error.cause} Choose a project to go on."), icon=":material/pause_circle:")
        if is_seen:
            settings.show_unsaved(seen)
        st.stop()
    if chosen.name != name:
        st.toast(literal(f"The project “{name}” has been renamed to “{chosen.name}”."), icon=":material/edit:")
        name = chosen.name
    if (st.query_params.get("project"), st.session_state.get("project")) != (name, name):
        choose_project(name)
    st.session_state["project seen"] = chosen
    _select(names, name)
    return chosen


def named_after(file_name: str) -> str:
    """A name for a file's project. It is never the built-in one's."""
    name = _tidy(storable(PurePath(file_name).stem)[:MAX_NAME]) or "pairs"
    return f"{name} file" if name == CORRECTIONS else name


def destination(default: str, *, key: str, title: str = "Into project") -> str | Project:
    """Draw a box for a project's name. A project that exists is given as it was seen, and a new one by its name.

    It is a text box because a select box drops what was typed unless Enter is pressed.
    """
    existing = {project.name: project for project in projects.listed(workspace())}
    seen: dict[str, Project] = st.session_state.get(f"{key} offered", existing)
    st.session_state[f"{key} offered"] = existing
    name = _tidy(st.session_state.setdefault(key, default)) or default

    def choose() -> None:
        st.session_state[key] = st.session_state[f"{key} menu"]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        label = f"{title} :gray[· {'existing' if name in existing else 'new'}]"
        st.text_input(label, key=key, max_chars=MAX_NAME, placeholder=default, autocomplete="off")
        if others := [other for other in existing if other != CORRECTIONS]:
            st.menu_button("Choose", others, key=f"{key} menu", on_click=choose, format_func=literal)
    return seen.get(name, name)


def _tidy(name: str) -> str:
    return " ".join(name.split())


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
