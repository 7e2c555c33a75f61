"""The list of models, with promotion and rollback."""

import streamlit as st

from paraphrase.scorers.models import ModelRecord, Version
from paraphrase.ui.session import literal, workspace

CHOSEN = "chosen model"


def panel(project: str) -> Version:
    """Draw the list, newest first, and return the model whose report is wanted."""
    versions = workspace().versions
    *earlier, active = versions.promotions()
    intact = {name: versions.get(name) for name in reversed(versions.intact())}
    if st.session_state.get(CHOSEN) not in intact:
        own = [name for name, version in intact.items() if version.record.project == project]
        st.session_state[CHOSEN] = next(name for name in (*own, active, *intact) if name in intact)

    st.subheader("Models", anchor=False)
    st.markdown(f"**{literal(active)}** gives the verdict now.")
    if earlier:
        st.button(f"Roll back to {literal(earlier[-1])}", icon=":material/undo:", on_click=versions.rollback)
    name = st.radio(
        "Show the report of",
        list(intact),
        key=CHOSEN,
        format_func=literal,
        captions=[origin(version.record) for version in intact.values()],
    )
    for damaged in sorted(set(versions.names()) - set(intact)):
        st.warning(f"The folder of {literal(damaged)} is damaged. Restore a backup to get it back.")
    return intact[name]


def origin(record: ModelRecord) -> str:
    if record.recipe:
        return f"From the {literal(record.recipe)} recipe"
    return f"{record.created[:10]}, from {literal(record.parent or 'the bare base model')}"
