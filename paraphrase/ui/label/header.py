"""The row above the card, and what stands in for the card in an empty project."""

import streamlit as st

from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.store.records import Project
from paraphrase.ui import pickers
from paraphrase.ui.projects.settings import ORDERS, settings
from paraphrase.ui.projects.upload import announce_import, upload_panel
from paraphrase.ui.visitor import Visitor, name_control


def header(person: Visitor) -> Project:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Label", width="content", anchor=False)
        project = pickers.project()
        st.caption(_summary(project), width="stretch")
        if person.is_owner:
            with st.popover("Settings", icon=":material/tune:"), st.container(width=480):
                settings(project, "label")
        name_control()
    announce_import()
    return project


def nothing_to_label(person: Visitor) -> None:
    with st.container(border=True):
        st.subheader("There are no pairs to label yet", anchor=False)
        if person.is_owner:
            upload_panel()
        else:
            st.write("Ask an owner to import a file of pairs, or choose another project above.")


def _summary(project: Project) -> str:
    if project.labels_per_pair > 1:
        team = f"{project.labels_per_pair} labels a pair"
    else:
        team = "1 label a pair" + (f", 2 on {project.overlap_share:.0%}" if project.overlap_share else "")
    return f"{QUESTION_TITLES[project.question]} · {ORDERS[project.queue_order]} · {team}"
