"""The verdict, the buttons that correct it, and the other scores beside it."""

from typing import Any

import streamlit as st

from paraphrase.core.messages import explain
from paraphrase.core.pair import LABEL_NAMES
from paraphrase.errors import StaleError
from paraphrase.services import corrections
from paraphrase.services.compare import Comparison, wording
from paraphrase.ui.compare import inputs
from paraphrase.ui.compare.markup import Html, element, heading, meter, note, panel, side
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import visitor

QUESTIONS = {
    "neural": "neural: a reader would take them as reporting the same thing",
    "strict": "strict: each follows from the other, with nothing added, dropped or changed",
    "intent": "intent: one answer or action would serve both",
}
SCORERS = {
    "hybrid": "Paper 1's method: catvar and entities, weighted by the number of words and of names",
    "catvar": "WordNet similarity after turning verbs, adjectives and adverbs into nouns",
    "entities": "How closely the names in the two sentences are related",
    "wordnet": "WordNet similarity of nouns with nouns and verbs with verbs",
    "tfidf": "Shared words, with rare ones counting for more",
    "augdeep": "Paper 2's network, with added features of ours that include the cosine of the sentences' embeddings",
}

_REFUSAL = "compare refusal"


def verdict(comparison: Comparison) -> None:
    if not comparison.has_verdict:
        st.html(panel(heading("No verdict", ""), note("Its model could not be loaded.")))
        return
    found, (number, meaning) = comparison.verdict, wording.chance(comparison)
    answer = element("span", "=" if found.paraphrase else "≠", css="sign"), LABEL_NAMES[found.paraphrase]
    remarks = wording.threshold_note(comparison), wording.RELATIONS[found.relation] if found.relation else ""
    st.html(
        panel(
            element("h2", *answer, css=f"answer {side(found.paraphrase)}"),
            element("p", element("b", number), f" {meaning}", css="chance"),
            meter(found.probability, comparison.thresholds[comparison.scorer]),
            *(element("p", remark, css="relation") for remark in remarks if remark),
            element(
                "div",
                *(_question(comparison, *each) for each in wording.questions(comparison).items()),
                css="questions",
            ),
            note(f"{'Neural model' if comparison.scorer == 'neural' else 'Scorer'}: {found.model}"),
        )
    )


def _question(comparison: Comparison, scorer: str, title: str) -> Html:
    is_yes = wording.says_same(comparison, scorer)
    answer = element("b", "Yes" if is_yes else "No"), f" {wording.percent(comparison.scores[scorer])}"
    return element(
        "div", element("small", f"{title}?"), element("p", *answer), css=side(is_yes), title=QUESTIONS[scorer]
    )


@st.fragment
def correction(comparison: Comparison) -> None:
    pair = comparison.pair
    if pair != inputs.shown():  # A refused label has put the typed pair in its place.
        st.rerun()
    saved = corrections.current(workspace(), pair, visitor().name)

    def button(name: str, label: int | None, **look: Any) -> None:
        # The key names the pair, so that a click which arrives late cannot land on the next one.
        st.button(name, key=f"{name} {pair.key()}", on_click=_correct, args=(comparison, label, saved), **look)

    with st.container(horizontal=True, gap="xsmall"):
        for label, name in LABEL_NAMES.items():
            button(name, label, type="primary" if saved == label else "secondary", width="stretch")
    with st.container(horizontal=True, vertical_alignment="center", key="compare-saved"):
        if refusal := st.session_state.pop(_REFUSAL, None):
            st.html(panel(element("p", refusal, css="caution", role="alert")))
        elif saved is None:
            st.html(note("Right or wrong? One click saves your label."))
        else:
            held_out = corrections.is_held_out(workspace(), pair)
            fate = "It is a benchmark's test pair, so it is never trained on." if held_out else ""
            st.html(note(f"Saved in corrections: {LABEL_NAMES[saved].lower()}. {fate}"))
            button("Undo", None, type="tertiary")


def _correct(comparison: Comparison, label: int | None, replacing: int | None) -> None:
    if inputs.typed() != comparison.pair:
        st.session_state[_REFUSAL] = "Nothing was saved: you had typed new sentences. This is their verdict."
        inputs.submit()
        return
    shown = comparison.verdict if comparison.has_verdict else None
    try:
        corrections.save(
            workspace(),
            comparison.pair,
            label,
            visitor().name,
            replacing=replacing,
            model=shown.model if shown else None,
            score=shown.probability if shown else None,
        )
    except StaleError as error:
        st.session_state[_REFUSAL] = explain(error)


def scores(comparison: Comparison) -> None:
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
