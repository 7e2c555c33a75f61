"""The papers' scorers, set against their thresholds and against the verdict."""

import streamlit as st

from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison
from paraphrase.ui.compare.markup import Html, element, heading, meter, note, panel, side

SCORERS = {
    "hybrid": "Paper 1's method: catvar and entities, weighted by the number of words and of names",
    "catvar": "WordNet similarity after turning verbs, adjectives and adverbs into nouns",
    "entities": "How closely the names in the two sentences are related",
    "wordnet": "WordNet similarity of nouns with nouns and verbs with verbs",
    "tfidf": "Shared words, with rare ones counting for more",
    "augdeep": "Paper 2's network, with added features of ours that include the cosine of the sentences' embeddings",
}


def others(comparison: Comparison) -> None:
    rows = (_score_row(comparison, name) for name in SCORERS if name in wording.other_scorers(comparison))
    parts = [
        heading("Other scores", "A bar that reaches its tick says “same meaning”.", "tick = threshold"),
        element("div", *rows, css="scores"),
    ]
    if comparison.entities.provisional:
        parts.append(note("* By name for now: the Wikipedia counts are not in."))
    if comparison.has_verdict:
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
    says = element("span", side(wording.says_same(comparison, name)), css="muted")
    return element("div", title, meter(score, threshold), element("b", wording.figure(score, threshold)), says)
