"""The list of pairs: the controls that choose them, and their rows, each with a label and a link to Compare."""

from html import escape
from math import ceil
from typing import Any

import streamlit as st

from paraphrase.api import corrections
from paraphrase.api.error_analysis import views
from paraphrase.api.error_analysis.views import PAPER, View
from paraphrase.core.messages import explain
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.errors import InputError
from paraphrase.evaluation.traits import TRAITS
from paraphrase.evaluation.verdicts import Verdicts
from paraphrase.store.records import CORRECTIONS
from paraphrase.ui import highlight
from paraphrase.ui.error_analysis import LINK, slices
from paraphrase.ui.session import literal, workspace
from paraphrase.ui.visitor import visitor

ROWS_A_PAGE = 10
ANSWERS = {1: "same", 0: "different"}


def choose_view(verdicts: Verdicts, rivals: list[Verdicts]) -> tuple[View, list[int]]:
    """The view, and the positions of its pairs."""
    names, parts = list(views.offered(verdicts, rivals)), views.slice_names(verdicts.pairs)
    view = View(
        name=LINK.one("view", {name: name for name in names}) or views.ALL_ERRORS,
        slice=LINK.one("slice", {part: part for part in parts}),
        search=LINK.get("search") or "",
        order=LINK.one("order", {order: order for order in views.ORDERS}) or views.MOST_CONFIDENT,
    )
    shown = {"view": view.name, "slice": view.slice, "search": view.search, "order": view.order}
    how: dict[str, dict[str, Any]] = {
        name: LINK.control(name, value, resets=["page"]) | {"label_visibility": "collapsed"}
        for name, value in shown.items()
    }
    st.pills("View", names, default=view.name, required=True, **how["view"])
    with st.container(horizontal=True):
        st.text_input("Search", view.search, type="search", placeholder="Search", live=True, **how["search"])
        st.selectbox("Slice", parts, index=None, placeholder="Any slice", **how["slice"])
        st.selectbox("Order", views.ORDERS, views.ORDERS.index(view.order), **how["order"])
    return view, views.listed(view, verdicts, rivals, slices.traits(verdicts.pairs) or {})


def listing(view: View, positions: list[int], verdicts: Verdicts, rivals: list[Verdicts]) -> None:
    if not positions:
        _nothing(view, verdicts)
        return
    if verdicts.pairs.is_test_split:
        st.caption("These are test pairs: a correction is stored and exported, but never trained on.")
    rows = st.container(gap=None)
    page = _pager(len(positions))
    st.html(highlight.legend())
    annotator = visitor().name
    for position in positions[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]:
        with rows.container(key=f"pair-row-{position}", gap="xsmall"):
            _row(position, verdicts, rivals, annotator)


def acknowledge(verdicts: Verdicts) -> None:
    """Say what became of a label that was just given, and read a project again, since its labels have changed."""
    if outcome := st.session_state.pop("relabelled", None):
        st.toast(outcome[0], icon=outcome[1])
        if verdicts.pairs.project:
            st.rerun()


def _pager(count: int) -> int:
    pages, asked = ceil(count / ROWS_A_PAGE), LINK.get("page") or ""
    page = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    if pages == 1:
        return page
    first, last = (page - 1) * ROWS_A_PAGE + 1, min(page * ROWS_A_PAGE, count)
    with st.container(horizontal=True, vertical_alignment="center", key="pager"):
        st.html(f'<span class="muted pager-range" data-page="{page}">{first:,}–{last:,} of {count:,}</span>')
        st.pagination(pages, default=page, width=340, **LINK.control("page", page))
        jump = LINK.showing("jump", None, lambda number: LINK.set(page=str(number or page)))
        st.number_input(
            "Go to page", value=None, step=1, placeholder="Go to page", label_visibility="collapsed", width=110, **jump
        )
    return page


def _nothing(view: View, verdicts: Verdicts) -> None:
    if view.slice in TRAITS and slices.traits(verdicts.pairs) is None:
        st.info("The pairs are still being sorted into slices. This list fills when that is done.")
    elif view.name == PAPER and not verdicts.pairs.papers_verdicts:
        st.info("The pairs that paper 2 discusses, in its tables 5 and 8, are in the test split.")
        if st.button("Open the test split"):
            LINK.set(split="test", slice=None)
            st.rerun()
    else:
        st.info("No pair fits. Try another view, or clear the search and the slice.")


def _row(position: int, verdicts: Verdicts, rivals: list[Verdicts], annotator: str) -> None:
    pair = verdicts.pairs.texts[position]
    a, b = highlight.highlighted(pair)
    st.html(f'<div class="listed-pair"><p>{a}</p><p>{b}</p></div>')
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_facts(position, verdicts, rivals))
        _relabel(position, verdicts, annotator)
        link = pair._asdict() | {"scorer": verdicts.name}
        st.page_link("pages/compare.py", label="Compare", icon=":material/compare_arrows:", query_params=link)


def _facts(position: int, verdicts: Verdicts, rivals: list[Verdicts]) -> str:
    item, is_wrong = verdicts.pairs.items[position], verdicts.wrong[position]
    side = ANSWERS[item.label or 0]
    outcome = ("False negative" if item.label else "False positive") if is_wrong else "Right"
    facts = [f"score {verdicts.scores[position]:.3f}", f"labelled {side}"]
    if not verdicts.sure[position]:
        facts.insert(1, "unsure")
    facts += [f"{rival.name} {rival.scores[position]:.3f}" for rival in rivals if rival.scored[position]]
    if (papers := verdicts.pairs.papers_verdicts.get(item.id)) is not None:
        facts.append(f"paper 2 said {ANSWERS[papers]}")
    badge = f'<span class="outcome {side if is_wrong else ""}">{outcome}</span>'
    return f'<span title="{escape(item.id)}">{badge} <span class="muted">{escape(" · ".join(facts))}</span></span>'


def _relabel(position: int, verdicts: Verdicts, annotator: str) -> None:
    """A project's label is overruled in the project itself. Any other stays, and the answer is a correction."""
    pairs, pair, project = verdicts.pairs, verdicts.pairs.texts[position], verdicts.pairs.project or CORRECTIONS
    current = corrections.current(workspace(), pair, annotator, project)
    key = f"relabel {pairs.title} {position} {pair.key()} {current}"

    def record() -> None:
        label = st.session_state.pop(key)
        try:
            corrections.save(
                workspace(),
                pair,
                label,
                annotator,
                replacing=current,
                model=verdicts.scorer.name,
                score=float(verdicts.scores[position]),
                held_out=pairs.is_test_split,
                project=project,
            )
        except InputError as error:
            st.session_state["relabelled"] = literal(explain(error)), ":material/warning:"
        else:
            message = "Your label is withdrawn." if label is None else f"Saved: {LABEL_NAMES[label]}."
            st.session_state["relabelled"] = message, ":material/check:"

    st.segmented_control(
        "Your label",
        list(LABEL_NAMES),
        default=current,
        format_func=LABEL_NAMES.__getitem__,
        label_visibility="collapsed",
        size="small",
        key=key,
        on_change=record,
    )
