"""The view of two documents: the answer, their sentences side by side, and the evidence for the chosen row."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.api import compare, diff
from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison
from paraphrase.core.decision import MULTILINGUAL
from paraphrase.core.messages import counted, explain
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.documents.report import CONCLUSIONS, Diff, Piece
from paraphrase.errors import ParaphraseError
from paraphrase.store.records import Project
from paraphrase.ui.compare import aligned, conversions, inputs, loading, matrix, names, verdict
from paraphrase.ui.compare.markup import Html, element, heading, note, panel
from paraphrase.ui.jobs import background
from paraphrase.ui.session import for_visitor, show_error, workspace
from paraphrase.ui.visitor import visitor

_PROJECT, _PICKER, _REFUSAL = "documents project", "documents picker", "documents refusal"


def show(texts: Pair, scorer: str, status: DeltaGenerator) -> None:
    with status:
        judged = _diff_of(texts, scorer)
    _settling(judged, MULTILINGUAL if judged.model == MULTILINGUAL else scorer)


def _diff_of(texts: Pair, scorer: str) -> Diff:
    """The page ends here, with the reason, until there is one."""
    try:
        diff.checked(*texts)
        key = "diff", texts, compare.scorer_state(workspace(), scorer)
    except ParaphraseError as error:
        show_error(error)
        st.stop()
    loading.await_models()

    def work(progress: Progress) -> Diff:
        named = None if scorer == "strict" else scorer  # the picker's default, so another language may replace it
        return diff.diff(*texts, named, progress=progress)

    return background(key, work, cancellable=True).result or st.stop()


@st.fragment
def _settling(judged: Diff, scorer: str) -> None:
    """The model's result as people's labels settle it."""
    projects = {project.name: project for project in diff.projects_of_facts()}
    project = projects.get(st.session_state.get(_PROJECT, diff.DEFAULT_PROJECT))
    if project is None and (gone := st.session_state.pop(_PROJECT, None)) not in (None, diff.DEFAULT_PROJECT):
        st.session_state[_REFUSAL] = f"The project {gone!r} is gone, so its labels no longer apply."
        project = projects.get(diff.DEFAULT_PROJECT)
    result = diff.with_labels(judged, project) if project else judged

    def settle(place: int, label: int | None) -> None:
        try:
            diff.settle(judged.pieces[place], label, visitor().name, project, judged.model)
        except ParaphraseError as error:
            st.session_state[_REFUSAL] = f"Nothing was saved. {for_visitor(explain(error))}"

    with st.container(key="panel-verdict"):
        _answer(result, scorer, list(projects), project)
    left, right = st.columns([60, 40], gap="xsmall")
    with left, st.container(key="panel-aligned"):
        key = f"aligned {hash((judged.a, judged.b, judged.signature))}"
        piece = aligned.chosen_piece(result, inputs.file_names(), key, settle)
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


def _answer(result: Diff, scorer: str, projects: list[str], project: Project | None) -> None:
    st.html(panel(_headline(result), *verdict.notes(result.remarks)))
    if refusal := st.session_state.pop(_REFUSAL, None):
        st.html(panel(element("p", refusal, css="caution", role="alert")))
    with st.container(horizontal=True, vertical_alignment="center", key="compare-legend"):
        basis = *verdict.by(scorer, result.model), f", sentence by sentence: {result.summary}."
        st.html(panel(element("p", *basis, css="basis")))
        inputs.other_view()
        _project_picker(projects, project.name if project else diff.DEFAULT_PROJECT)
        titles = inputs.file_names()
        st.download_button(
            "Report",
            lambda: aligned.report(result, titles),
            "report.html",
            "text/html",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def _headline(result: Diff) -> Html:
    """It names the worst piece's first difference, and counts the other pieces like it."""
    words = CONCLUSIONS[result.outcome]
    if result.same:
        return verdict.headline("same", words)
    first, *others = (piece for piece in result.worst_first if piece.outcome == result.outcome)
    more = f", and {counted(len(others), 'more row')}" if others else ""
    return verdict.headline(result.outcome, Html(words + element("span", f": {_change(first)}{more}", css="change")))


def _change(piece: Piece) -> str:
    if piece.reasons and (piece.mismatches or piece.moved or piece.group.cell):
        return piece.reasons[0].removesuffix(".")
    difference = piece.differences[0]
    if difference.conflict or difference.note or not piece.group.has_both:
        return wording.change(difference)
    return piece.edit.removesuffix(".") or "a sentence was rewritten"


def _project_picker(projects: list[str], chosen: str) -> None:
    def pick() -> None:
        st.session_state[_PROJECT] = st.session_state[_PICKER]

    st.session_state[_PICKER] = chosen
    offered = dict.fromkeys([diff.DEFAULT_PROJECT, *(projects if visitor().is_owner else ())])
    st.selectbox(
        "Project for labels",
        offered,
        format_func="Labels in {}".format,
        key=_PICKER,
        on_change=pick,
        label_visibility="collapsed",
        width=200,
    )


def _row(piece: Piece, scorer: str) -> Comparison | None:
    title = panel(heading("The chosen row", "Its sentences alone, without the rest of the documents."))
    top = st.container(horizontal=True, vertical_alignment="center", key="compare-row")
    top.html(title)
    if not piece.group.has_both:
        st.html(
            note(f"Only {inputs.file_names()[0 if piece.a else 1]} has this sentence, so there are no words to match.")
        )
        return None
    if piece.group.cell or any(mismatch.sure for mismatch in piece.mismatches):
        st.html(note("Cells, code, links and checkboxes are compared in their places, so there are no words to match."))
        return None
    try:
        comparison = workspace().comparer.compare(piece.texts.checked(), scorer, wait=False)
    except ParaphraseError as error:
        show_error(error)
        return None
    top.page_link("pages/compare.py", label="Open as a pair", query_params=piece.texts._asdict() | {"view": "pair"})
    verdict.questions(comparison)
    notes = list(comparison.notes)
    if comparison.has_verdict and comparison.verdict.sure and comparison.verdict.paraphrase != piece.same:
        notes.insert(0, f"Read alone: {wording.answer(comparison).lower()}. In its documents it is {piece.status}.")
    if notes:
        st.html(panel(*verdict.notes(notes)))
    loading.failures(comparison)
    return comparison
