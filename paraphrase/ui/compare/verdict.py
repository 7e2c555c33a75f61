"""The verdict, the buttons that correct it, and the other scores beside it."""

import streamlit as st

from paraphrase.comparison import Comparison, wording
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.corpora.benchmarks import is_test_pair
from paraphrase.labelling import corrections
from paraphrase.ui.compare.markup import Html, element, heading, meter, note, panel, side
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import visitor

SCORERS = {
    "hybrid": "Paper 1's method: catvar and entities, weighted by the number of words and of names",
    "catvar": "WordNet similarity after turning verbs, adjectives and adverbs into nouns",
    "entities": "How closely the names in the two sentences are related",
    "wordnet": "WordNet similarity of nouns with nouns and verbs with verbs",
    "tfidf": "Shared words, with rare ones counting for more",
    "augdeep": "Paper 2's network, with added features of ours that include the cosine of the sentences' embeddings",
}


def verdict(comparison: Comparison) -> None:
    if "neural" not in comparison.scores:
        st.html(panel(heading("No verdict", ""), note("The neural model could not be loaded.")))
        return
    found = comparison.verdict
    answer = element("span", "=" if found.paraphrase else "≠", css="sign"), LABEL_NAMES[found.paraphrase]
    st.html(
        panel(
            element("h2", *answer, css=f"answer {side(found.paraphrase)}"),
            element("p", element("b", wording.percent(found.probability)), " likely to mean the same", css="chance"),
            meter(found.probability, comparison.thresholds["neural"]),
            element("p", wording.RELATIONS[found.relation], css="relation") if found.relation else "",
            note(f"Neural model: {found.model}"),
        )
    )


@st.fragment
def correction(comparison: Comparison) -> None:
    store, annotator = workspace().store, visitor().name
    saved = corrections.current(store, comparison.pair, annotator)
    with st.container(horizontal=True, gap="xsmall"):
        for label, name in LABEL_NAMES.items():
            st.button(
                name,
                type="primary" if saved == label else "secondary",
                width="stretch",
                on_click=_correct,
                args=(comparison, label, annotator),
            )
    with st.container(horizontal=True, vertical_alignment="center", key="compare-saved"):
        if saved is None:
            st.html(note("Right or wrong? One click saves your label."))
            return
        held_out = is_test_pair(workspace().resources, comparison.pair)
        fate = "It is a benchmark's test pair, so it is never trained on." if held_out else ""
        st.html(note(f"Saved in corrections: {LABEL_NAMES[saved].lower()}. {fate}"))
        st.button("Undo", type="tertiary", on_click=corrections.undo, args=(store, comparison.pair, annotator))


def _correct(comparison: Comparison, label: int, annotator: str) -> None:
    shown = comparison.verdict if "neural" in comparison.scores else None
    corrections.correct(
        workspace().store,
        comparison.pair,
        label,
        annotator,
        model=shown.model if shown else None,
        probability=shown.probability if shown else None,
        held_out=is_test_pair(workspace().resources, comparison.pair),
    )


def scores(comparison: Comparison) -> None:
    rows = (_score_row(comparison, name) for name in SCORERS if name in comparison.scores)
    parts = [
        heading("Other scores", "A bar that reaches its tick says “same meaning”.", "tick = threshold"),
        element("div", *rows, css="scores"),
    ]
    if comparison.entities.provisional:
        parts.append(note("* By name for now: the Wikipedia counts are not in."))
    if "neural" in comparison.scores:
        parts.append(element("p", wording.agreement(comparison), css="agreement"))
    if "hybrid" in comparison.scores:
        words, names = comparison.weights
        parts.append(note(f"hybrid weighs catvar by {words} words, entities by {names} names:"))
        parts.append(element("p", wording.hybrid_sum(comparison), css="sum"))
    st.html(panel(*parts))


def _score_row(comparison: Comparison, name: str) -> Html:
    score, threshold = comparison.scores[name], comparison.thresholds[name]
    mark = "*" if comparison.entities.provisional and name in ("entities", "hybrid") else ""
    title = element("abbr", name + mark, title=SCORERS[name])
    if wording.is_idle(comparison, name):
        return element("div", title, element("span", "nothing to compare", css="muted idle"))
    says = element("span", side(score >= threshold), css="muted")
    return element("div", title, meter(score, threshold), element("b", wording.figure(score, threshold)), says)
