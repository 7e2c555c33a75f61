"""The answer in words, the two texts with their differences marked, and the three questions."""

from collections.abc import Iterable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison, Verdict
from paraphrase.core.decision import MULTILINGUAL, QUESTION_TITLES
from paraphrase.core.pair import LABEL_NAMES, Pair
from paraphrase.text.differences import Difference
from paraphrase.ui import highlight
from paraphrase.ui.compare import inputs, removal
from paraphrase.ui.compare.markup import Html, element, meter, note, panel, side

QUESTIONS = {
    "neural": "A reader would take them as reporting the same thing",
    "strict": "Each follows from the other, with nothing added, dropped or changed",
    "intent": "One answer or action would serve both",
}
SIGNS = {"same": "=", "mixed": "≈", "unsure-facts": "≈", "different": "≠", "unsure": "?", "unknown": "?"}

_ANSWERED = "compare answered"


def early(slot: DeltaGenerator, pair: Pair, scorer: str, found: Verdict) -> None:
    """The verdict on a new pair, ahead of the rest, in words that the other questions cannot make untrue."""
    if st.session_state.get(_ANSWERED) == (pair, scorer):
        return
    words = QUESTION_TITLES["point"] if scorer == "neural" and found.paraphrase else LABEL_NAMES[found.paraphrase]
    tone, words = (side(found.paraphrase), words) if found.sure else ("unsure", wording.UNSURE)
    waiting = element("p", *by(scorer, found.model), ". Gathering the evidence…", css="basis early")
    slot.html(panel(headline(tone, words), waiting, _texts(pair)))


def answer(slot: DeltaGenerator, comparison: Comparison) -> None:
    st.session_state[_ANSWERED] = comparison.pair, comparison.scorer
    found = comparison.differences
    if comparison.has_verdict:
        tone = _tone(comparison)
        named = () if tone == "unsure-facts" else found  # the marks below are only guesses then
        lead = [headline(tone, wording.answer(comparison), named), _basis(comparison)]
        if not comparison.verdict.sure or comparison.scorer == MULTILINGUAL:  # otherwise the headline has said why
            said = " ".join(comparison.notes)
            lead += notes([" ".join(each for each in comparison.verdict.reasons if each.rstrip(".") not in said)])
    else:
        lead = [headline("unknown", "No verdict"), note(f"The model of {comparison.scorer} could not be loaded.")]
    slot.html(panel(*lead, *notes(comparison.notes, found), _texts(comparison.pair, found)))
    with st.container(horizontal=True, vertical_alignment="center", key="compare-legend"):
        st.html(highlight.legend(found) if found else note("No words that change the meaning were found."))
        inputs.other_view()
        if comparison.has_verdict:
            removal.on_request(comparison)


def headline(tone: str, words: str, found: Sequence[Difference] = ()) -> Html:
    change = element("span", f": {wording.changes(found)}" if found else "", css="change")
    sign = element("span", SIGNS[tone], css="sign", **{"aria-hidden": "true"})
    return element("h2", sign, element("span", words, change, css="words"), css=f"answer {tone}")


def by(scorer: str, model: str) -> tuple[str, ...]:
    return "Verdict by ", element("b", scorer), "" if model == scorer else f" (model {model})"


def notes(cautions: Iterable[str], found: Iterable[Difference] = ()) -> list[Html]:
    sentences = dict.fromkeys([*cautions, *(difference.note for difference in found)])
    return [element("p", sentence, css="notice", role="note") for sentence in sentences if sentence]


def questions(comparison: Comparison) -> None:
    cards = (_question(comparison, *each) for each in wording.questions(comparison).items())
    st.html(panel(element("div", *cards, css="questions")))


def _tone(comparison: Comparison) -> str:
    verdict = comparison.verdict
    if not verdict.sure:
        return "unsure"
    if not verdict.paraphrase:
        return "different"
    if "strict" in comparison.unsure and comparison.scorer != MULTILINGUAL:
        return "unsure-facts"
    return "mixed" if comparison.differences else "same"


def _basis(comparison: Comparison) -> Html:
    found, (number, meaning) = comparison.verdict, wording.chance(comparison)
    remarks = wording.threshold_note(comparison), wording.RELATIONS[found.relation] if found.relation else ""
    chance = element("b", number, css="chance"), f" {meaning}. {' '.join(filter(None, remarks))}"
    return element("p", *by(comparison.scorer, found.model), ": ", *chance, css="basis")


def _texts(pair: Pair, found: Sequence[Difference] = ()) -> Html:
    rows = (
        element("p", element("span", letter, css="letter"), Html(highlight.marked(text, marks)), css="sentence")
        for letter, text, marks in zip("AB", pair, highlight.marks(found), strict=True)
    )
    return element("div", *rows, css="texts scrolls", tabindex="0")


def _question(comparison: Comparison, scorer: str, title: str) -> Html:
    outcome, score = wording.outcome(comparison, scorer), comparison.scores[scorer]
    return element(
        "div",
        element("span", f"{title}?", css="question"),
        element("p", element("b", wording.REPLIES[outcome]), element("span", wording.percent(score), css="muted")),
        meter(score, comparison.thresholds[scorer]),
        element("small", scorer),
        css=outcome,
        title=" ".join([f"{QUESTIONS[scorer]}.", *comparison.unsure.get(scorer, ())]),
    )
