"""Choose the scorer whose errors are shown and those to set against it. A model that is typed in is added."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.api.error_analysis import scoring, sources, views
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.ui.error_analysis import LINK
from paraphrase.ui.jobs import background
from paraphrase.ui.session import literal, workspace

ANY_MODEL = "For any other model, type `hf:` and its Hugging Face name or folder, then press Enter."
_TYPED = "typed models"


def choose(row: DeltaGenerator, pairs: PairSet) -> list[str]:
    """The scorer, then the others. Only a name that was typed is ever fetched, never one in a link."""
    titles = scoring.titles(workspace())
    scorer = LINK.one("scorer", titles) or sources.first_scorer(workspace(), pairs)
    rivals = [name for name in LINK.among("against", titles) if name != scorer]

    def take(role: str, names: list[str]) -> None:
        for name in names:
            if name not in titles:
                workspace().jobs.forget(("add", name.strip()))
                st.session_state.setdefault(_TYPED, {})[name.strip()] = role
        known = [name for name in names if name in titles]
        if role == "against":
            show(scorer, known)
        elif known:
            show(known[0], [scorer, *rivals] if known[0] in rivals else rivals)

    row.selectbox(
        "Scorer",
        titles,
        list(titles).index(scorer),
        format_func=lambda name: titles.get(name, name),
        accept_new_options=True,
        help=ANY_MODEL,
        width=210,
        **LINK.showing("scorer", scorer, lambda name: take("scorer", [name] if name else [])),
    )
    row.multiselect(
        "Against",
        [name for name in titles if name != scorer],
        rivals,
        accept_new_options=True,
        select_all=False,
        placeholder="Other scorers, or hf:NAME",
        help=f"Ranks them on these pairs. {ANY_MODEL}",
        **LINK.showing("against", rivals, partial(take, "against")),
    )
    _add_typed(scorer, rivals)
    return [scorer, *rivals]


def show(scorer: str, others: list[str]) -> None:
    rivals = [name for name in others if name != scorer]
    view = LINK.get("view")
    has_lost_view = view == views.RIGHT_UNDER_ANOTHER and not rivals
    LINK.set(scorer=scorer, against=rivals, view=None if has_lost_view else view, page=None)


def _add_typed(scorer: str, rivals: list[str]) -> None:
    typed = st.session_state.get(_TYPED, {})
    for name, role in list(typed.items()):
        if not name.startswith("hf:"):
            del typed[name]
            st.warning(f"There is no scorer named “{literal(name)}”. {ANY_MODEL}", icon=":material/warning:")
            continue
        job = background(("add", name), partial(scoring.add, workspace(), name))
        if job.state == "done":
            del typed[name]
            if role == "scorer":
                show(name, rivals)
            else:
                show(scorer, [*rivals, name])
            st.rerun()
        if job.state == "failed":
            st.button("Leave it out", key=f"leave out {name}", on_click=typed.pop, args=(name, None))
