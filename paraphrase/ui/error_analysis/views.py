"""The controls that choose which pairs are listed."""

from typing import Any

import streamlit as st

from paraphrase.api.error_analysis import views
from paraphrase.api.error_analysis.views import View
from paraphrase.evaluation.verdicts import Verdicts
from paraphrase.ui.error_analysis import LINK, slices


def choose(verdicts: Verdicts, rivals: list[Verdicts]) -> tuple[View, list[int]]:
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
