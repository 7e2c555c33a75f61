"""The words that were turned into nouns."""

import streamlit as st

from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison
from paraphrase.core.messages import counted
from paraphrase.ui.compare.markup import element, heading, note, panel, table

_EXPLANATION = "WordNet cannot compare a verb with a noun, so verbs, adjectives and adverbs are turned into nouns."


def nouns(comparison: Comparison) -> None:
    scores, effect = comparison.scores, ""
    if comparison.conversions and "catvar" in scores:
        before, after = (wording.figure(scores[name], comparison.thresholds[name]) for name in ("wordnet", "catvar"))
        effect = f"{counted(len(comparison.conversions), 'word')}: wordnet {before} → catvar {after}"
    rows = [[each.word, each.lemma, element("b", each.noun), each.source] for each in comparison.conversions]
    body = table(["Word", "Lemma", "Noun", "Source"], rows) if rows else note("No word here has a noun to turn into.")
    st.html(panel(heading("Conversions", _EXPLANATION, effect), body))
