"""The view of one pair: the answer above, and the papers' evidence below it."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from paraphrase.comparison.result import WordMatrix
from paraphrase.core.pair import Pair
from paraphrase.ui.compare import conversions, correction, loading, matrix, names, scores, verdict


def show(pair: Pair, scorer: str, status: DeltaGenerator) -> None:
    words, beside = st.container(key="panel-verdict").columns([67, 33], gap="medium")
    slot = words.empty()
    left, middle, right = st.columns([27, 41, 32], gap="xsmall")

    def draw_matrix(matrices: Mapping[str, WordMatrix]) -> None:
        with middle, st.container(key="panel-matrix"):
            matrix.word_matrix(matrices)

    with status:
        stored = loading.stored_example(pair, scorer)
        comparison = stored or loading.comparison_of(pair, scorer, partial(verdict.early, slot, pair), draw_matrix)
        loading.failures(comparison)
    if stored:
        draw_matrix(stored.matrices)
    with words:
        verdict.answer(slot, comparison)
    with beside:
        verdict.questions(comparison)
        correction.buttons(comparison)
    with left, st.container(key="panel-scores"):
        scores.others(comparison)
    with right, st.container(key="panel-entities"):
        names.picture(comparison)
    with right, st.container(key="panel-conversions"):
        conversions.nouns(comparison)
    loading.await_counts(comparison)
    if stored:
        loading.await_models("This example's result was stored, and the live one will replace it.")
