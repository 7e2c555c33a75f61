"""What can be done with a whole view: download it, send it to a project, or have pairs like it labelled first."""

from functools import partial

import streamlit as st

from paraphrase.api import projects
from paraphrase.api.error_analysis import actions
from paraphrase.api.error_analysis.views import View
from paraphrase.core.messages import counted
from paraphrase.evaluation.traits import TRAITS
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.files.writer import FORMATS
from paraphrase.store.records import Project
from paraphrase.ui import pickers, widgets
from paraphrase.ui.jobs import background
from paraphrase.ui.session import errors_shown, literal, workspace
from paraphrase.ui.visitor import visitor


def bar(view: View, positions: list[int], verdicts: Verdicts, rivals: list[Verdicts]) -> None:
    if not positions:
        return
    named = {project.name: project for project in projects.listed(workspace(), built_in=False)}
    with st.container(horizontal=True, vertical_alignment="center", key="view-actions"):
        st.markdown(f"**{counted(len(positions), 'pair')}**", width="stretch")
        with st.popover("Download", icon=":material/download:", type="tertiary"):
            table = partial(actions.table, workspace(), verdicts, rivals, positions)
            for format in FORMATS.values():
                widgets.download(format.title, "errors", format, table, icon=None, width="stretch")
        with (
            st.popover("Send to a project", icon=":material/drive_file_move:", type="tertiary"),
            st.container(width=360),
        ):
            _send(view, positions, verdicts.pairs)
        with st.popover("Label similar first", icon=":material/low_priority:", type="tertiary"):
            _similar(view, positions, verdicts, named)


def _send(view: View, positions: list[int], pairs: PairSet) -> None:
    never_trained = " As test pairs, they are never trained on." if pairs.is_test_split else ""
    st.caption(f"The pairs arrive unlabelled, to be labelled afresh.{never_trained}")
    default = pickers.named_after(f"errors in {pairs.title}")
    target = pickers.destination(default, key=f"send {pairs.title}", title="To project")
    # A callback holds the pairs as they were when the button was drawn.
    st.button("Send", type="primary", on_click=st.session_state.update, args=({"sending": (pairs, positions)},))
    if "sending" not in st.session_state:
        return
    pairs, positions = st.session_state.pop("sending")
    with errors_shown():
        added = actions.send(workspace(), pairs, positions, target, view=view.name, annotator=visitor().name)
        there = len(positions) - added
        st.success(f"Added {counted(added, 'pair')}." + (f" Already there: {there:,}." if there else ""))
        widgets.link_to_label(target if isinstance(target, str) else target.name, "Label them")


def _similar(view: View, positions: list[int], verdicts: Verdicts, named: dict[str, Project]) -> None:
    pairs, names = verdicts.pairs, list(named)
    if not actions.may_steer_labelling(pairs):
        st.caption("Choosing what to label from test errors would flatter the test figures. Use the development split.")
        return
    if not names or not verdicts.wrong[positions].any():
        st.caption("This needs a view with errors in it, and a project with unlabelled pairs.")
        return
    st.caption(f"Puts first in a project's queue the {actions.SIMILAR_PAIRS} unlabelled pairs most like these errors.")
    own = names.index(pairs.title) if pairs.project and pairs.title in names else 0
    project = named[st.selectbox("In project", names, index=own)]
    key = ("similar", project.uid, pairs.digest, view, verdicts.signature, verdicts.threshold)

    def start() -> None:
        workspace().jobs.forget(key)
        st.session_state["finding similar"] = key

    st.button("Move them to the front", type="primary", on_click=start)
    if st.session_state.get("finding similar") == key:
        work = partial(actions.label_similar_first, workspace(), verdicts, positions, project, view.slice)
        job = background(key, work, cancellable=True)
        if job.result:
            st.success(f"Moved {job.result:,} to the front of the queue.")
            widgets.link_to_label(project.name, "Label them")
        elif job.state == "done":
            place = " in this slice" if view.slice in TRAITS else ""
            st.info(literal(f"{project.name} has no unlabelled pairs{place}."))
