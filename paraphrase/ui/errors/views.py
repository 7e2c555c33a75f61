"""Which pairs are listed, and in what order."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from paraphrase.evaluation.papers import EXAMPLES
from paraphrase.evaluation.traits import TRAITS
from paraphrase.labelling.queue import margins
from paraphrase.ui.errors.slices import found_traits
from paraphrase.ui.errors.sources import Pairs
from paraphrase.ui.errors.verdicts import Mask, Verdicts

ALL_ERRORS = "All errors"
RIGHT_UNDER_B = "Wrong under A, right under B"
PAPER = "Paper 2's examples"
ORDERS = ("Most confident first", "Least confident first", "Original order")
TOPIC = "Topic: "


@dataclass(frozen=True)
class View:
    name: str
    slice: str | None
    positions: list[int]
    identity: str  # changes with any choice that makes this another list
    pending: bool = False  # its slice is still being worked out


def choose(first: Verdicts, second: Verdicts | None) -> View:
    pairs, masks = first.pairs, _masks(first, second)
    name = st.pills(
        "View",
        list(masks),
        default=ALL_ERRORS,
        required=True,
        label_visibility="collapsed",
        key="view",
        bind="query-params",
        persist_state="session",
    )
    with st.container(horizontal=True):
        search = st.text_input(
            "Search",
            type="search",
            placeholder="Search",
            live=True,
            label_visibility="collapsed",
            key="search",
            persist_state="session",
        )
        part = st.selectbox(
            "Slice",
            [*TRAITS, *(TOPIC + topic for topic in pairs.topics)],
            index=None,
            placeholder="Any slice",
            label_visibility="collapsed",
            key="slice",
            bind="query-params",
            persist_state="session",
        )
        order = st.selectbox("Order", ORDERS, label_visibility="collapsed", key="order", persist_state="session")
    identity = repr((pairs.source, first.signature, name, search, part, order))
    if (members := _members(pairs, part)) is None:
        return View(name, part, [], identity, pending=True)
    positions = _sorted(np.flatnonzero(masks[name] & members).tolist(), first, order)
    if words := search.casefold().split():
        texts = {n: " ".join((*pairs.texts[n], pairs.items[n].id)).casefold() for n in positions}
        positions = [n for n in positions if all(word in texts[n] for word in words)]
    return View(name, part, positions, identity)


def examples(pairs: Pairs) -> dict[str, int]:
    """The paper's verdict on each of its examples that is among these pairs, by id."""
    return EXAMPLES.get(pairs.source.name, {}) if pairs.source.split == "test" else {}


def _masks(first: Verdicts, second: Verdicts | None) -> dict[str, Mask]:
    pairs = first.pairs
    masks = {
        ALL_ERRORS: first.wrong,
        "False positives": first.wrong & first.same,
        "False negatives": first.wrong & ~first.same,
        "All pairs": first.scored,
    }
    if second:
        masks[RIGHT_UNDER_B] = first.wrong & second.right
    if pairs.source.name in EXAMPLES and not pairs.source.is_project:
        named = examples(pairs)
        masks[PAPER] = first.scored & np.array([item.id in named for item in pairs.items])
    return masks


def _members(pairs: Pairs, part: str | None) -> Mask | None:
    if part is None:
        return np.ones(len(pairs.items), dtype=bool)
    slices = found_traits(pairs) if part in TRAITS else pairs.topics
    return None if slices is None else np.isin(np.arange(len(pairs.items)), slices[part.removeprefix(TOPIC)])


def _sorted(positions: list[int], verdicts: Verdicts, order: str) -> list[int]:
    if order == ORDERS[2]:
        return positions
    confidence = np.abs(margins(verdicts.scores, verdicts.threshold))
    return sorted(positions, key=confidence.tolist().__getitem__, reverse=order == ORDERS[0])
