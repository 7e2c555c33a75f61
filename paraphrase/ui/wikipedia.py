"""Choose the source of article counts, follow an index's build, and try the formula on counts of one's own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from paraphrase.api import wikipedia
from paraphrase.api.wikipedia import BuiltIndex
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError
from paraphrase.ui.jobs import background
from paraphrase.ui.session import errors_shown, literal, workspace
from paraphrase.ui.visitor import visitor
from paraphrase.wikipedia.nwd import Counts

PAPER_EXAMPLE = Counts(a=13_225, b=46_218, both=30, articles=4_738_956)
DUMPS = {"simple": "Simple English of 2023 (157 MB)", "en": "English (11.6 GB)", "own": "A dump of your own"}

_BUILD = "wikipedia index"


@st.fragment
def dialog_buttons() -> None:
    # Dialogs, because this low on the screen a popover has no room.
    row = st.container(horizontal=True, key="compare-counts")
    if row.button("Set up counts", type="tertiary"):
        st.dialog("Wikipedia article counts")(offer_sources)()
    if row.button("Try the formula", type="tertiary"):
        st.dialog("Normalised Wikipedia distance")(calculator)()


def build_status() -> None:
    """A build's progress, or why it failed. It belongs on the page, since a build outlasts its dialog."""
    jobs = workspace().jobs
    job = jobs.get(_BUILD)
    if job is None or not visitor().is_owner:
        return
    if job.state == "running":
        background(_BUILD, lambda _: None, cancellable=True)
    elif job.state == "failed":
        row = st.container(horizontal=True, vertical_alignment="center")
        row.warning(literal(f"The Wikipedia index was not built. {job.error}"), icon=":material/warning:")
        row.button("Dismiss", on_click=jobs.forget, args=(_BUILD,))


def offer_sources() -> None:
    if not visitor().is_owner:
        st.caption("An owner can choose the source of article counts here.")
        return
    if not workspace().settings.wiki_counts:
        st.caption("Names are matched by spelling alone, because `PARAPHRASE_WIKI_COUNTS` is off.")
        return
    setup = wikipedia.setup(workspace())
    if setup.names_alone:
        st.caption("Names are matched by spelling alone.")
        _action("Count articles again", partial(workspace().wikipedia.save_names_alone, False))
        return
    st.caption("Counts from the Simple English Wikipedia of 2021 are built in. Either of these takes their place.")
    _offer_index(setup)
    _offer_live(setup)
    st.markdown("**Count nothing**")
    st.caption("Related names, such as two cities of one country, then score 0.")
    _action("Match by name alone", partial(workspace().wikipedia.save_names_alone, True))


def _action(label: str, act: Callable[[], object]) -> None:
    """A button that closes the dialog, so that the page shows its effect."""
    if st.button(label):
        with errors_shown():
            act()
            st.rerun()


def _offer_live(setup: wikipedia.CountSetup) -> None:
    st.markdown("**Ask Wikipedia**")
    if setup.has_index:
        st.caption("Not used while there is a local index.")
    elif workspace().settings.wiki_contact:
        st.caption("On, because `PARAPHRASE_WIKI_CONTACT` is set. Only names are sent, never sentences.")
    elif setup.is_live:
        st.caption("On. Only names are sent, never sentences.")
        _action("Turn off", partial(workspace().wikipedia.save_contact, None))
    else:
        st.caption("Only names are sent, never sentences. Wikimedia asks for a contact with each request.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            contact = st.text_input("Your e-mail address or URL", placeholder="you@example.org")
            _action("Turn on", partial(workspace().wikipedia.save_contact, contact))


def _offer_index(setup: wikipedia.CountSetup) -> None:
    st.markdown("**Count on this machine**")
    job = workspace().jobs.get(_BUILD)
    if job and job.state == "running":
        st.caption("An index is being built. Its progress is at the top of the page.")
    elif setup.has_index:
        st.caption("A local index is in use.")
        _action("Remove the index", wikipedia.wiki_remove)
    else:
        _action("Build the index", partial(_start, _chosen_build()))


def _chosen_build() -> Callable[[Progress], BuiltIndex] | None:
    dump = st.radio("Which Wikipedia", list(DUMPS), format_func=DUMPS.__getitem__, label_visibility="collapsed")
    if dump != "own":
        return lambda progress: wikipedia.wiki_index(dump, progress=progress)
    upload = st.file_uploader("MediaWiki XML (plain, .bz2 or .gz), or Parquet with a text column")
    path = st.text_input("Or, for a large one, its path on the machine that runs this app", disabled=bool(upload))
    if upload:
        return partial(wikipedia.index_upload, upload.name, upload)
    if not path.strip():
        return None
    return lambda progress: wikipedia.wiki_index(Path(path.strip()).expanduser(), progress=progress)


def _start(build: Callable[[Progress], BuiltIndex] | None) -> None:
    if build is None:
        raise InputError("There is no dump to index yet. Choose a file, or give its path.")
    workspace().jobs.start(_BUILD, build, again=True)


def calculator() -> None:
    """Equations 2 and 3 on typed counts, starting from the paper's example."""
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
