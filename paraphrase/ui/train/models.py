"""The list of a question's models, with rollback, and word of what the last button did."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import streamlit as st

from paraphrase.api import models
from paraphrase.api.models import ListedModel
from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.core.messages import explain
from paraphrase.errors import ParaphraseError
from paraphrase.scorers.models import ModelRecord
from paraphrase.store.records import Project
from paraphrase.ui.session import literal, workspace

CHOSEN = "chosen model"

_NOTICE = "train notice"
_SCRIPT = Path(__file__).with_name("switch.js").read_text(encoding="utf-8")


def attempt(action: Callable[[], object]) -> Callable[[], None]:
    """A button's callback, which acts on what the screen showed and keeps the result or the refusal for `notice`."""

    def press() -> None:
        try:
            st.session_state[_NOTICE] = "done", str(action() or "")
        except ParaphraseError as error:
            st.session_state[_NOTICE] = "refused", explain(error)

    return press


def notice() -> None:
    kind, text = st.session_state.pop(_NOTICE, ("", ""))
    message = f'<p id="train-notice" class="{kind}" role="status" tabindex="-1">{escape(text)}</p>' if text else ""
    with st.container(key="train-notice" if text else "train-script"):
        st.html(f"{message}<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)


def panel(project: Project) -> ListedModel:
    """Draw the models for the project's question, newest first, and return the one whose report is wanted."""
    promotions, everything = models.promotions(workspace(), project.question), models.listed(workspace())
    *earlier, active = promotions
    records = {m.name: m.record for m in reversed(everything) if m.record and m.record.question == project.question}
    if st.session_state.get(CHOSEN) not in records:
        own = [name for name, record in records.items() if record.project == project.name]
        st.session_state[CHOSEN] = next(name for name in (*own, active, *records) if name in records)

    st.subheader("Models", anchor=False)
    st.markdown(f"**{literal(active)}** gives the verdict on “{QUESTION_TITLES[project.question]}”.")
    if earlier:
        st.button(
            f"Roll back to {literal(earlier[-1])}",
            key=f"switch back through {promotions}",
            icon=":material/undo:",
            on_click=attempt(lambda: models.rollback(project.question, seen=promotions)),
        )
    captions = [_origin(record) for record in records.values()]
    name = st.radio("Show the report of", list(records), key=CHOSEN, format_func=literal, captions=captions)
    for damaged in (model.name for model in everything if model.error):
        st.warning(f"The folder of {literal(damaged)} is damaged. Restore a backup to get it back.")
    return next(model for model in everything if model.name == name)


def _origin(record: ModelRecord) -> str:
    if record.project:
        return f"{record.created[:10]}, from {literal(record.parent or 'the bare base model')}"
    return f"From the {literal(record.recipe)} recipe" if record.recipe else "Shipped"
