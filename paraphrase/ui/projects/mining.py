"""Upload a list of sentences, mine it in the background, and queue the pairs."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.mine import Mined, mine_list
from paraphrase.ui import pickers, widgets
from paraphrase.ui.jobs import background
from paraphrase.ui.projects import preview, upload
from paraphrase.ui.session import errors_shown, literal, workspace

BUDGETS = (200, 500, 2_000, 10_000, 50_000)
SHOWN_PAIRS = 200


@dataclass(frozen=True)
class MiningRequest:
    """Kept in the session, so that the result is still here after a visit to another page."""

    key: Hashable
    listing: Listing
    judged: int


def mining_panel() -> None:
    request: MiningRequest | None = st.session_state.get("mining")
    if request is None:
        _choose_list()
        return
    mine = partial(mine_list, request.listing, judge=request.judged)
    job = background(request.key, lambda progress: mine(progress=progress), cancellable=True)
    if job.state == "done" and job.result:
        _show(request, job.result)
    if job.state != "running":
        st.button("Mine another list", type="tertiary", icon=":material/refresh:", on_click=_drop, args=(request,))


def _choose_list() -> None:
    file = st.file_uploader("A text file with one sentence a line, or a table with a column of sentences")
    if file is None:
        st.caption("Finds the sentences that mean the same, and the near misses that are worth labelling.")
    elif listed := preview.sentences(file):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            judged = st.selectbox(
                "Pairs to judge, at most",
                BUDGETS,
                index=1,
                format_func="{:,}".format,
                help="The most similar pairs are judged first. More find more, and take longer.",
            )
            if st.button("Find pairs", type="primary", icon=":material/search:"):
                listing = Listing.of(file.name, listed)
                st.session_state["mining"] = MiningRequest(("mine", file.file_id), listing, judged)
                st.rerun()


def _show(request: MiningRequest, mined: Mined) -> None:
    st.caption(literal(f"{request.listing.name}: {mined.summary()}"))
    if not mined.pairs:
        st.info("No two different sentences in this list are close in meaning.")
    else:
        shown = mined.pairs[:SHOWN_PAIRS]
        rows = [{"First sentence": a, "Second sentence": b, "Score": verdict.score} for (a, b), verdict, _ in shown]
        columns = dict.fromkeys(rows[0], st.column_config.TextColumn(width=240))
        columns["Score"] = st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1, width=110)
        widgets.sentence_grid(rows, columns, in_view=5)
        _offer_queue(request, mined)


def _offer_queue(request: MiningRequest, mined: Mined) -> None:
    most = len(mined.pairs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        project = pickers.destination(pickers.named_after(request.listing.name), key=f"mined into {request.key}")
        help = "Likely paraphrases, alternating with pairs that look alike but are judged different."
        count = st.number_input("Pairs to queue", 1, most, min(most, 500), help=help, width=150)
        pressed = st.button("Queue and label", type="primary", icon=":material/playlist_add:")
    if pressed:
        with errors_shown():
            upload.finish(mined.queue(project, count))


def _drop(request: MiningRequest) -> None:
    workspace().jobs.forget(request.key)
    st.session_state.pop("mining", None)
