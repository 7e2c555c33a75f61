"""Retrain on a project's labels, see what was fixed and what broke, and promote or roll back."""

import streamlit as st

from paraphrase.ui import pickers
from paraphrase.ui.train import models, report, run
from paraphrase.ui.visitor import owners_only

owners_only()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Train", width="content", anchor=False)
    project = pickers.project()
models.notice()

controls, results = st.columns([32, 68])
with controls:
    with st.container(border=True):
        run.panel(project)
    with st.container(border=True):
        chosen = models.panel(project)
with results, st.container(border=True):
    if run.is_live():
        run.live()
    else:
        report.panel(chosen)
