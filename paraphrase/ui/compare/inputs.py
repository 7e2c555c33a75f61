"""The two sentences and the scorer. They live in the address, so that every comparison is a link."""

from urllib.parse import urlencode

import streamlit as st

from paraphrase.core.pair import Pair
from paraphrase.services.compare import scorer_names
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import visitor

EXAMPLES = {
    "Reworded": Pair(
        "Google announced on Monday that it will acquire YouTube, which surprised many developers.",
        "Google's announcement on Monday of its acquisition of YouTube came as a surprise to many programmers.",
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
    "Other names": Pair(
        "Einstein lectured in the U.S. and Zurich.", "Bohr lectured in the United States and Copenhagen."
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

_FIRST = next(iter(EXAMPLES.values()))
_A, _B, _EXAMPLE, _PICKER = "compare a", "compare b", "compare example", "compare picker"
# Unlike a widget's state, these outlast a visit to another page.
_SHOWN, _SCORER, _LINK = "compare pair", "compare scorer", "compare link"


def pair_and_scorer() -> tuple[Pair, str]:
    """The pair last submitted, chosen or linked to, and the scorer that gives the verdict."""
    _follow_link()
    state = st.session_state
    pair, scorer = shown(), state[_SCORER]
    state[_EXAMPLE] = next((name for name, example in EXAMPLES.items() if example == pair), None)
    with st.container(horizontal=True, vertical_alignment="center", key="compare-texts"):
        # Not a form, which would hide new sentences from the buttons that label the old ones.
        for key, label in ((_A, "First sentence"), (_B, "Second sentence")):
            st.text_area(label, key=key, height=68, placeholder=label, label_visibility="collapsed", on_change="ignore")
        st.button("Compare", type="primary", on_click=submit, shortcut="Mod+Enter", key="compare-submit")
    with st.container(horizontal=True, vertical_alignment="center", key="compare-examples"):
        st.pills("Examples", list(EXAMPLES), key=_EXAMPLE, on_change=_choose, label_visibility="collapsed")
        st.space("stretch")
        _scorer_picker(scorer)
        if not pair.fault():
            _share()
    return pair, scorer


def shown() -> Pair:
    pair: Pair = st.session_state[_SHOWN]
    return pair


def typed() -> Pair:
    """What is in the two boxes now, compared or not."""
    return Pair(st.session_state[_A], st.session_state[_B])


def submit() -> None:
    st.session_state[_SHOWN] = typed()
    _write_link()


def _follow_link() -> None:
    """Show what the address holds if it has changed. Back from another page, with nothing in it, show the last pair."""
    state, link = st.session_state, st.query_params.to_dict()
    is_arriving, has_pair = _A not in state, "a" in link or "b" in link
    if not is_arriving and link == state[_LINK]:
        return
    if is_arriving and not has_pair and state.get(_LINK):
        _write_link()
    else:
        state[_LINK] = link
        state[_SHOWN] = Pair(link.get("a", ""), link.get("b", "")) if has_pair else _FIRST
        scorer = link.get("scorer", "neural")
        # Following a link must never fetch a model: a new one has to be typed.
        if scorer != "neural" and scorer not in scorer_names(workspace()):
            st.toast("This link names a scorer that is not here, so the verdict is `neural`'s.", icon=":material/info:")
            scorer = "neural"
        state[_SCORER] = scorer
    state[_A], state[_B] = state[_SHOWN]


def _parameters() -> dict[str, str]:
    scorer = st.session_state[_SCORER]
    return shown()._asdict() | ({} if scorer == "neural" else {"scorer": scorer})


def _write_link() -> None:
    if not shown().fault():  # A text past the limit could make an address that the server refuses.
        st.query_params.from_dict(_parameters())
    st.session_state[_LINK] = st.query_params.to_dict()


def _choose() -> None:
    if name := st.session_state[_EXAMPLE]:
        st.session_state[_A], st.session_state[_B] = EXAMPLES[name]
        submit()


def _scorer_picker(scorer: str) -> None:
    def pick() -> None:
        name = (st.session_state[_PICKER] or "neural").strip()
        if visitor().is_owner or name in scorer_names(workspace()):
            st.session_state[_SCORER] = name
            submit()

    st.session_state[_PICKER] = scorer
    st.caption("Verdict by", width="content")
    st.selectbox(
        "Verdict by",
        list(dict.fromkeys([*scorer_names(workspace()), scorer])),
        key=_PICKER,
        on_change=pick,
        accept_new_options=visitor().is_owner,
        placeholder="or type hf:NAME",
        label_visibility="collapsed",
        width=170,
    )


def _share() -> None:
    with st.popover("Share", icon=":material/link:", type="tertiary"):
        st.caption("This link holds both sentences. It opens for anyone who can use this app.")
        st.code(f"{st.context.url or ''}?{urlencode(_parameters())}", language=None, width=460)
