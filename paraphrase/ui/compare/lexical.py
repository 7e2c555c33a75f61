"""The conversions and the entities."""

import streamlit as st

from paraphrase.comparison import Comparison, wording
from paraphrase.ui import wikipedia
from paraphrase.ui.compare.markup import element, heading, note, panel, table
from paraphrase.wikipedia import BY_NAME, Relatedness

_CONVERSIONS = "WordNet cannot compare a verb with a noun, so verbs, adjectives and adverbs are turned into nouns."
_ENTITIES = (
    "Each name with its closest in the other sentence. NWD, the normalised Wikipedia distance, is small when two "
    "names appear in the same articles. N is the number of articles."
)


def conversions(comparison: Comparison) -> None:
    scores, effect = comparison.scores, ""
    if comparison.conversions and "catvar" in scores:
        before, after = (wording.figure(scores[name], comparison.thresholds[name]) for name in ("wordnet", "catvar"))
        effect = f"wordnet {before} → catvar {after}"
    rows = [[each.word, each.lemma, element("b", each.noun), each.source] for each in comparison.conversions]
    body = table(["Word", "Lemma", "Noun", "Source"], rows) if rows else note("No word here has a noun to turn into.")
    st.html(panel(heading("Conversions", _CONVERSIONS, effect), body))


def entities(comparison: Comparison) -> None:
    found = comparison.entities
    matches = wording.best_matches(found)
    articles = next((f"N = {match.counts.articles:,}" for match in matches if match.counts), "")
    if "entities" in comparison.unavailable:
        body = note("The names could not be compared. The warning above says why.")
    elif matches:
        body = table(["In A", "In B", "Similarity"], map(_row, matches))
    elif names := found.a or found.b:
        body = note(f"Only {'A' if found.a else 'B'} has names ({', '.join(names)}), so they carry no weight.")
    else:
        body = note("Neither sentence has a name.")
    st.html(panel(heading("Entities", _ENTITIES, articles), body, note(f"{wording.count_source(found.source)}.")))
    _count_tools(found.source)


@st.fragment
def _count_tools(source: str) -> None:
    # Dialogs, because this low on the screen a popover has no room.
    row = st.container(horizontal=True, key="compare-counts")
    if row.button("Set up counts" if source == BY_NAME else "Count source", type="tertiary"):
        _sources()
    if row.button("Try the formula", type="tertiary"):
        _formula()


@st.dialog("Wikipedia article counts")
def _sources() -> None:
    wikipedia.offer_sources()


@st.dialog("Normalised Wikipedia distance")
def _formula() -> None:
    wikipedia.calculator()


def _row(match: Relatedness) -> list[str]:
    a, b, basis = match.a, match.b, wording.BASES[match.basis]
    if counts := match.counts:
        a, b = _above(a, f"{counts.a:,} articles"), _above(b, f"{counts.b:,} articles")
        if match.basis == "counts":
            basis = f"{counts.both:,} with both, NWD {'∞' if match.distance is None else f'{match.distance:.3f}'}"
    similarity = element("b", f"{match.similarity:.2f}")
    if counts or match.provisional:
        return [a, b, _above(similarity, basis)]
    return [a, b, element("span", similarity, " ", element("small", basis))]


def _above(text: str, detail: str) -> str:
    return element("span", text, element("small", detail, css="below"))
