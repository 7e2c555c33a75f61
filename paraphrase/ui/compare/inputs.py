"""The two sentences. They live in the address, so that every comparison is a link."""

from urllib.parse import urlencode

import streamlit as st

from paraphrase.core.pair import Pair

EXAMPLES = {
    "Reworded": Pair(
        "Microsoft announced on Monday that it will acquire GitHub, which surprised many developers.",
        "Microsoft's announcement on Monday of its acquisition of GitHub came as a surprise to many programmers.",
    ),
    "Roles swapped": Pair(
        "Portugal defeated France in the final, and the fans celebrated in Paris.",
        "France defeated Portugal in the final, and the fans celebrated in Paris.",
    ),
    "Negated": Pair(
        "The European Commission approved the merger after a lengthy investigation.",
        "The European Commission did not approve the merger after investigating it at length.",
    ),
    "Another figure": Pair(
        "Toyota recalled 40,000 cars in Canada because the brakes could fail.",
        "Toyota recalled 400,000 cars in Canada over a possible brake failure.",
    ),
    "Tweets": Pair(
        "cant believe Spurs won that in the last minute 😱 #COYS",
        "Spurs win it with a last minute goal, unbelievable",
    ),
    "Word forms": Pair(  # the paper's Example 1
        "The transformation of word forms is an improvement for the sentence similarity.",
        "Converting word forms enhances the sentence similarity.",
    ),
}

_A, _B, _LINKED, _EXAMPLE = "compare a", "compare b", "compare linked", "compare example"


def sentence_pair() -> Pair:
    """The pair last submitted, chosen or linked to."""
    state, linked = st.session_state, _linked()
    if state.get(_LINKED) != linked or _A not in state:
        state[_LINKED], state[_A], state[_B] = linked, *linked
    pair = Pair(state[_A], state[_B])
    state[_EXAMPLE] = next((name for name, example in EXAMPLES.items() if example == pair), None)
    with st.form("sentences", border=False), st.container(horizontal=True, vertical_alignment="center"):
        for key, label in ((_A, "First sentence"), (_B, "Second sentence")):
            st.text_area(label, key=key, height=68, placeholder=label, label_visibility="collapsed")
        st.form_submit_button("Compare", type="primary", on_click=_submit)
    with st.container(horizontal=True, vertical_alignment="center", key="compare-examples"):
        st.caption("Examples", width="content")
        st.pills("Examples", list(EXAMPLES), key=_EXAMPLE, on_change=_choose, label_visibility="collapsed")
        st.space("stretch")
        if not pair.fault():
            _share(pair)
    return pair


def _linked() -> Pair:
    if "a" in st.query_params or "b" in st.query_params:
        return Pair(st.query_params.get("a", ""), st.query_params.get("b", ""))
    return next(iter(EXAMPLES.values()))


def _link_to(pair: Pair) -> None:
    st.query_params.from_dict(pair._asdict())


def _submit() -> None:
    pair = Pair(st.session_state[_A], st.session_state[_B])
    if not pair.fault():  # A text past the limit could make an address that the server refuses.
        _link_to(pair)


def _choose() -> None:
    if name := st.session_state[_EXAMPLE]:
        _link_to(EXAMPLES[name])
        st.session_state[_A], st.session_state[_B] = EXAMPLES[name]


def _share(pair: Pair) -> None:
    with st.popover("Share", icon=":material/link:", type="tertiary"):
        st.caption("This link holds both sentences. It opens for anyone who can use this app.")
        st.code(f"{st.context.url or ''}?{urlencode(pair._asdict())}", language=None, width=460)
