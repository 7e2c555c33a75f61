"""Choose the pairs to browse: a split of a corpus or of a project, or a labelled file."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.api import evaluate, projects
from paraphrase.api.error_analysis import sources
from paraphrase.core.decision import QUESTION_TITLES
from paraphrase.core.messages import counted
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.store.records import Project
from paraphrase.ui import widgets
from paraphrase.ui.error_analysis import LINK
from paraphrase.ui.jobs import background
from paraphrase.ui.projects import preview
from paraphrase.ui.session import errors_shown, literal, workspace

FILE, PROJECT = "file", "Project: "
FIRST, SECOND, FALLBACK = "msrpc", "pit", "sample"  # the papers' two corpora are small, and are fetched unasked
SPLITS = {"dev": "Development", "test": "Test", "train": "Training", "holdout": "Holdout", "all": "All"}
BELONG_TO_SOURCE = ("split", "view", "slice", "search", "page")
NAMED_REJECTIONS = 3


def choose(row: DeltaGenerator) -> PairSet:
    """Draws its controls in `row`. Stops the page, saying what to do, while there are no labelled pairs."""
    named = {PROJECT + project.name: project for project in projects.listed(workspace())}
    titles = {name: _title(name) for name in CORPORA} | {FILE: "A labelled file"} | {name: name for name in named}
    failure = _failure(FIRST)
    name = LINK.one("corpus", titles) or (FALLBACK if failure else FIRST)
    LINK.assume("corpus", name)
    how = LINK.control("corpus", name, resets=BELONG_TO_SOURCE)
    row.selectbox("Corpus, project or file", titles, list(titles).index(name), titles.__getitem__, width=210, **how)
    with row.container(width="content", gap=None, key="shortcuts"):
        for other in [other for other in (SECOND if name == FIRST else FIRST, FILE) if other != name]:
            opening = dict.fromkeys(BELONG_TO_SOURCE) | {"corpus": other}
            st.button(titles[other], type="tertiary", on_click=partial(LINK.set, **opening))
    if name == FILE:
        return _file(row)
    if name in named:
        return _project(named[name], _split(row, sources.PROJECT_SPLITS, "dev"))
    if name == FALLBACK and failure:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"This is the built-in sample. {literal(failure)}", icon=":material/cloud_off:")
            st.button("Try again", on_click=_try_first_again)
    split = _split(row, CORPORA[name].splits, sources.first_split(name))
    _require(name)
    return evaluate.of_corpus(workspace(), name, split)


def provenance(verdicts: Verdicts) -> None:
    pairs = verdicts.pairs
    kind = "model-labelled pair" if pairs.corpus and pairs.corpus.built_in else "labelled pair"
    facts = [f"{counted(len(pairs.items), kind)}, {pairs.labels.mean():.0%} with the same meaning."]
    if pairs.unlabelled:
        facts.append(f"Left out, with no agreed label: {len(pairs.unlabelled):,}.")
    if pairs.rejected:
        causes = "; ".join(f"line {line}, as {cause}" for line, cause in pairs.rejected[:NAMED_REJECTIONS])
        facts.append(f"{counted(len(pairs.rejected), 'row')} could not be used ({causes}).")
    if pairs.corpus and (origin := sources.origin(pairs.corpus.name)):
        facts.append(f"By {origin.credit}. {origin.licence}.")
    text = escape(" ".join([*facts, *pairs.notes]))
    st.html(f'<div class="muted">{text}<br><span class="signature">{escape(verdicts.signature)}</span></div>')


def _title(name: str) -> str:
    corpus = CORPORA[name]
    return corpus.title if corpus.question == "point" else f"{corpus.title} · {QUESTION_TITLES[corpus.question]}"


def _split(row: DeltaGenerator, splits: Sequence[str], first: str) -> str:
    split = LINK.one("split", {split: SPLITS[split] for split in splits}) or first
    row.segmented_control(
        "Split",
        splits,
        default=split,
        required=True,
        format_func=SPLITS.__getitem__,
        help="Tune and correct on the development split, so that the test split or holdout stays a fair measure.",
        **LINK.control("split", split, resets=("slice", "page")),
    )
    return split


def _project(project: Project, split: str) -> PairSet:
    pairs = sources.of_project(workspace(), project, split)
    if not pairs.items:
        place = "project" if split == "all" else "split of the project"
        st.info(f"This {place} has no labels yet, so there is nothing to be wrong about. Label some pairs first.")
        widgets.link_to_label(project.name, "Label")
        st.stop()
    return pairs


def _file(row: DeltaGenerator) -> PairSet:
    """The pairs stay with the session, since an uploader forgets its file on a visit to another page."""
    slot = LINK.key("pairs of the file")
    if slot not in st.session_state:
        _upload(slot)
        st.stop()
    pairs: PairSet = st.session_state[slot]
    name, why = literal(pairs.title[-40:]), "Close this file and choose another"
    row.button(name, icon=":material/close:", help=why, on_click=st.session_state.pop, args=(slot, None))
    return pairs


def _upload(slot: str) -> None:
    upload = st.file_uploader("A file with two sentences and a label in each row. It is not added to any project.")
    if upload and (file := preview.pairs(upload)) and st.button("Find the errors", type="primary"):
        with errors_shown():
            st.session_state[slot] = evaluate.of_file(file)
            preview.forget()
            st.rerun()


def _failure(name: str) -> str | None:
    job = workspace().jobs.get(("fetch", name))
    return job.error if job and not CORPORA[name].is_at_hand(workspace().resources) else None


def _try_first_again() -> None:
    workspace().jobs.forget(("fetch", FIRST))
    LINK.set(corpus=None, **dict.fromkeys(BELONG_TO_SOURCE))


def _require(name: str) -> None:
    origin, key = sources.origin(name), ("fetch", name)
    if origin is None or CORPORA[name].is_at_hand(workspace().resources):
        return
    job = workspace().jobs.get(key)
    if job and job.state == "done":  # its files have been deleted since
        workspace().jobs.forget(key)
    with st.container(border=True, width=620):
        st.subheader(origin.title, anchor=False)
        st.markdown(f"By {origin.credit}. It is not on this machine yet.")
        st.markdown(f"**Licence:** {origin.licence}.")
        label, place = f"Fetch ({max(origin.size / 1e6, 0.1):.1f} MB)", st.empty()
        if job or name in (FIRST, SECOND) or place.button(label, type="primary", icon=":material/download:"):
            place.empty()
            job = background(key, partial(workspace().resources.fetch, name, retry=True))
            if job.state == "done" or (job.state == "failed" and "corpus" not in st.query_params):
                st.rerun()
    st.stop()
