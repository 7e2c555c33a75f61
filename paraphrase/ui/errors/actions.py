"""What can be done with a whole view: download it, send it to a project, or have pairs like it labelled first."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import streamlit as st

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError
from paraphrase.evaluation.similar import most_similar
from paraphrase.evaluation.traits import TRAITS, by_trait
from paraphrase.files.writer import FORMATS, Columns, Value
from paraphrase.services.workspace import Workspace
from paraphrase.store import Store
from paraphrase.store.imports import NewPair
from paraphrase.store.records import CORRECTIONS, Event
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.errors.views import View
from paraphrase.ui.jobs import background
from paraphrase.ui.session import literal, show_error, workspace
from paraphrase.ui.visitor import visitor

COLUMNS: Columns = {"id": str, "a": str, "b": str, "label": int, "correction": int, "score": float, "paraphrase": bool}
SIMILAR_PAIRS = 50
ERRORS_COMPARED = 200


def bar(view: View, first: Verdicts, second: Verdicts | None) -> None:
    count = len(view.positions)
    if not count:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="view-actions"):
        st.markdown(f"**{count:,} {'pair' if count == 1 else 'pairs'}**", width="stretch")
        with st.popover("Download", icon=":material/download:", type="tertiary"):
            _download(view, first, second)
        with st.popover("Send to a project", icon=":material/drive_file_move:", type="tertiary"):
            _send(view, first)
        with st.popover("Label similar first", icon=":material/low_priority:", type="tertiary"):
            _similar(view, first)


def _download(view: View, first: Verdicts, second: Verdicts | None) -> None:
    store, columns = workspace().store, COLUMNS | ({"score_b": float} if second else {})

    def rows() -> Iterator[list[Value]]:
        corrected = {item.key: item.label for item in store.labels.items(CORRECTIONS)}
        same = first.same
        for n in view.positions:
            item, correction = first.pairs.items[n], corrected.get(first.pairs.keys[n])
            rival = [None if np.isnan(second.scores[n]) else float(second.scores[n])] if second else []
            yield [item.id, *item.pair, item.label, correction, float(first.scores[n]), bool(same[n]), *rival]

    for format in FORMATS.values():
        st.download_button(
            format.title,
            partial(lambda format: format.to_bytes(columns, rows()), format),
            file_name=f"errors.{format.name}",
            mime=format.media_type,
            on_click="ignore",
            width="stretch",
        )


def _send(view: View, verdicts: Verdicts) -> None:
    store, source = workspace().store, verdicts.pairs.source
    st.caption(
        "The pairs arrive unlabelled, to be labelled afresh."
        + " As test pairs, they are never trained on." * (source.split == "test")
    )
    projects = [name for name in _projects(store) if not (source.is_project and name == source.name)]
    name = st.selectbox(
        "To project", projects, index=None, placeholder="Choose, or type a new name", accept_new_options=True
    )
    if not st.button("Send", type="primary", disabled=not name) or not name:
        return
    items = [verdicts.pairs.items[n] for n in view.positions]
    rows = [NewPair(item.pair, extra={"topic": item.topic} if item.topic else None) for item in items]
    try:
        receipt = store.imports.add(name, rows, source=f"{view.name} in {source.title}", annotator=visitor().name)
    except InputError as error:
        show_error(error)
        return
    if source.split == "test":
        # An undo by nobody carries the mark without answering or withdrawing anything.
        store.labels.record(name, [Event(item.pair.key(), "(test split)", "undo", held_out=True) for item in items])
    st.success(f"Added {receipt.added:,}; {receipt.duplicates:,} were already there.")
    _link_to_label(name)


def _similar(view: View, verdicts: Verdicts) -> None:
    space, source, wrong = workspace(), verdicts.pairs.source, verdicts.wrong
    errors = [verdicts.pairs.texts[n] for n in view.positions if wrong[n]][:ERRORS_COMPARED]
    projects = _projects(space.store)
    if source.split == "test":
        st.caption("Choosing what to label from test errors would flatter the test figures. Use the development split.")
        return
    if not errors or not projects:
        st.caption("This needs a view with errors in it, and a project with unlabelled pairs.")
        return
    st.caption(
        f"Puts first in a project's queue the {SIMILAR_PAIRS} unlabelled pairs most like the errors in this view."
    )
    name = st.selectbox("In project", projects, index=projects.index(source.name) if source.name in projects else 0)
    key = ("similar", name, view.identity, verdicts.threshold)
    if st.button("Move them to the front", type="primary"):
        space.jobs.forget(key)
        st.session_state["finding similar"] = key
    if st.session_state.get("finding similar") == key:
        job = background(key, partial(send_similar_first, space, name, errors, view.slice), cancellable=True)
        if job.result:
            st.success(f"Moved {job.result:,} to the front of the queue.")
            _link_to_label(name)
        elif job.state == "done":
            st.info(literal(f"{name} has no unlabelled pairs{' in this slice' * (view.slice in TRAITS)}."))


def send_similar_first(
    space: Workspace, project: str, errors: list[Pair], trait: str | None, progress: Progress
) -> int:
    """Where the errors are a slice by trait, only pairs with that trait count as similar."""
    candidates = space.store.queue.unfinished(project)
    if trait in TRAITS:
        candidates = [candidates[n] for n in by_trait(candidates, space.analyser.wordnet, progress)[trait]]
    similar = most_similar(errors, candidates, space.embedder.sentences, SIMILAR_PAIRS, progress)
    return space.store.queue.send_to_front(project, [pair.key() for pair in similar])


def _projects(store: Store) -> list[str]:
    return [project.name for project in store.projects.all() if project.name != CORRECTIONS]


def _link_to_label(project: str) -> None:
    st.page_link("pages/label.py", label="Label them", icon=":material/keyboard:", query_params={"project": project})
