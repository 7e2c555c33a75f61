"""Bring pairs in, take labels out, and look after a project."""

import streamlit as st

from paraphrase.ui import pickers
from paraphrase.ui.projects import manage
from paraphrase.ui.projects.mining import mining_panel
from paraphrase.ui.projects.settings import settings
from paraphrase.ui.projects.upload import upload_panel
from paraphrase.ui.visitor import owners_only

owners_only()

adding, current = st.columns([4, 3], gap="large")
with adding:
    st.header("Add pairs", anchor=False)
    pairs, sentences = st.tabs(["Upload pairs", "Mine a list"])
    with pairs:
        upload_panel()
    with sentences:
        mining_panel()

with current, st.container(border=True):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Project", anchor=False)
        project = pickers.project()
    manage.overview(project)
    export, options, imports, name = st.tabs(["Export", "Settings", "Imports", "Rename or delete"])
    with export:
        manage.export(project)
    with options:
        settings(project, "projects")
    with imports:
        manage.imports(project)
    with name:
        manage.name_and_deletion(project)
