"""The view of two documents: the answer, their sentences side by side, and the evidence for the chosen row."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.api import compare, diff
from paraphrase.comparison import Comparison, wording
from paraphrase.core.pair import Pair
from paraphrase.documents.report import Diff, Piece
from paraphrase.errors import ParaphraseError
from paraphrase.ui import highlight
from paraphrase.ui.compare import aligned, conversions, inputs, loading, matrix, names, verdict
from paraphrase.ui.compare.markup import element, heading, note, panel, side
from paraphrase.ui.jobs import background
from paraphrase.ui.session import show_error, workspace


def show(texts: Pair, scorer: str, status: DeltaGenerator) -> None:
    with status:
        result = _diff_of(texts, scorer)
    with st.container(key="panel-verdict"):
        _answer(result, scorer)
    _rows(result, scorer)


def _diff_of(texts: Pair, scorer: str) -> Diff:
    """The page ends here, with the reason, until there is one."""
    try:
        diff.checked(*texts)
        key = "diff", texts, compare.standing(workspace(), scorer)
    except ParaphraseError as error:
        show_error(error)
        st.stop()
    loading.await_models()
    job = background(key, lambda progress: diff.diff(*texts, scorer, progress=progress), cancellable=True)
    return job.result or st.stop()


def _answer(result: Diff, scorer: str) -> None:
    found = result.differences
    headline = verdict.headline(side(result.same), "Same facts" if result.same else "Not the same facts", found)
    basis = *verdict.by(scorer, result.model), f", sentence by sentence: {result.summary}."
    st.html(panel(headline, *verdict.notes((), found)))
    with st.container(horizontal=True, vertical_alignment="center", key="compare-legend"):
        st.html(panel(element("p", *basis, css="basis")))
        if found:
            st.html(highlight.legend(found), width="content")
        inputs.other_view()


@st.fragment
def _rows(result: Diff, scorer: str) -> None:
    left, right = st.columns([60, 40], gap="xsmall")
    with left, st.container(key="panel-aligned"):
        piece = aligned.chosen_piece(result)
    with right, st.container(key="panel-row"):
        comparison = _row(piece, scorer)
    if comparison is None:
        return
    with right, st.container(key="panel-matrix"):
        matrix.word_matrix(comparison.matrices)
    entities, nouns = left.columns(2, gap="xsmall")
    with entities, st.container(key="panel-entities"):
        names.picture(comparison)
    with nouns, st.container(key="panel-conversions"):
        conversions.nouns(comparison)
    loading.await_counts(comparison)


def _row(piece: Piece, scorer: str) -> Comparison | None:
    title = panel(heading("The chosen row", "Its sentences alone, without the rest of the documents."))
    top = st.container(horizontal=True, vertical_alignment="center", key="compare-row")
    top.html(title)
    if piece.pair is None:
        elsewhere = " The other says the same in another row." if piece.same else ""
        st.html(note(f"Only {'A' if piece.a else 'B'} has this sentence, so there are no words to match.{elsewhere}"))
        return None
    try:
        comparison = workspace().comparer.compare(piece.pair.checked(), scorer, wait=False)
    except ParaphraseError as error:
        show_error(error)
        return None
    top.page_link("pages/compare.py", label="Open as a pair", query_params=piece.pair._asdict() | {"view": "pair"})
    verdict.questions(comparison)
    notes = list(comparison.notes)
    if comparison.has_verdict and comparison.verdict.paraphrase != piece.same:
        notes.insert(0, f"Read alone: {wording.answer(comparison).lower()}. In its documents it is {piece.status}.")
    if notes:
        st.html(panel(*verdict.notes(notes)))
    loading.failures(comparison)
    return comparison
