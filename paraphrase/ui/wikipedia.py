"""Offer the two sources of article counts, and let people try the formula on counts of their own."""

import streamlit as st

from paraphrase.core.progress import Progress
from paraphrase.errors import InputError
from paraphrase.ui.jobs import background
from paraphrase.ui.session import literal, show_error, workspace
from paraphrase.ui.visitor import visitor
from paraphrase.wikipedia import Counts

PAPER_EXAMPLE = Counts(a=13_225, b=46_218, both=30, articles=4_738_956)

_BUILD = "wikipedia index"


def offer_sources() -> None:
    """Both sources, one step each. Made to fit a popover."""
    if not visitor().is_owner:
        st.caption("An owner can turn on article counts here.")
        return
    _offer_live()
    _offer_index()


def _offer_live() -> None:
    wikipedia = workspace().wikipedia
    st.markdown("**Ask Wikipedia**")
    if wikipedia.index_path.exists():
        st.caption("Not used while there is a local index.")
    elif workspace().settings.wiki_contact:
        st.caption("On, because `PARAPHRASE_WIKI_CONTACT` is set. Only names are sent, never sentences.")
    elif wikipedia.contact:
        st.caption("On. Only names are sent, never sentences.")
        st.button("Turn off", on_click=wikipedia.save_contact, args=(None,))
    else:
        st.caption("Only names are sent, never sentences. Wikimedia asks for a contact with each request.")
        with st.form("wikipedia contact", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            contact = st.text_input("Your e-mail address or URL", placeholder="you@example.org")
            submitted = st.form_submit_button("Turn on")
        if submitted:
            try:
                wikipedia.save_contact(contact)
            except InputError as error:
                show_error(error)
            else:
                st.rerun()


def _offer_index() -> None:
    shared = workspace()

    def build(progress: Progress) -> None:
        shared.wikipedia.build_index("simple", progress)

    st.markdown("**Count on this machine**")
    if shared.wikipedia.index_path.exists():
        st.caption("A local index is in use. `paraphrase wiki index` replaces it; `paraphrase wiki remove` drops it.")
        return
    st.caption("Downloads Simple English Wikipedia (157 MB, 241,787 articles) once. After that nothing is sent.")
    job = shared.jobs.get(_BUILD)
    if job and job.state == "running":
        background(_BUILD, build, cancellable=True)
        return
    if job and job.error:
        st.warning(literal(job.error), icon=":material/warning:")
    if st.button("Build the index"):
        shared.jobs.start(_BUILD, build, again=True)
        st.rerun()


@st.fragment
def calculator() -> None:
    """Equations 2 and 3 on typed counts, starting from the paper's example. Made to fit a popover."""
    st.caption("Type article counts to see the formula work. It starts from the paper's, for IEEE and FIFA.")
    left, right = st.columns(2)
    typed = Counts(
        a=left.number_input("With the first name", 1, value=PAPER_EXAMPLE.a),
        b=right.number_input("With the second name", 1, value=PAPER_EXAMPLE.b),
        both=left.number_input("With both names", 0, value=PAPER_EXAMPLE.both),
        articles=right.number_input("All articles (N)", 1, value=PAPER_EXAMPLE.articles),
    )
    counts = typed.clamped()
    if counts != typed:
        st.caption("These counts cannot all be true, so the ones that are too high were lowered.")
    if counts.distance is None:
        st.markdown("No article holds both names, so the similarity is **0**.")
        return
    fewer, more = sorted((counts.a, counts.b))
    fraction = rf"\dfrac{{{_log(more)} - {_log(counts.both)}}}{{{_log(counts.articles)} - {_log(fewer)}}}"
    st.latex(rf"\text{{NWD}} = {fraction} = {counts.distance:.3f}")
    st.latex(rf"\text{{similarity}} = e^{{-\text{{NWD}}}} = \mathbf{{{counts.similarity:.3f}}}")


def _log(count: int) -> str:
    return rf"\log_2 {count:,}".replace(",", "{,}")
