"""Two sentences, the verdict, and all the evidence beside it."""

import streamlit as st

from paraphrase.ui.compare import conversions, inputs, loading, matrix, names, sentences, verdict

with st.container(key="compare", gap="xsmall"):
    comparison = loading.comparison_of(*inputs.pair_and_scorer())
    answer, evidence = st.columns([29, 71], gap="xsmall")
    with answer:
        with st.container(key="panel-verdict"):
            verdict.verdict(comparison)
            verdict.correction(comparison)
        with st.container(key="panel-scores"):
            verdict.scores(comparison)
    with evidence:
        with st.container(key="panel-sentences"):
            sentences.differences(comparison)
        words, beside = st.columns([55, 45], gap="xsmall")
        with words, st.container(key="panel-matrix"):
            matrix.word_matrix(comparison)
        with beside:
            with st.container(key="panel-entities"):
                names.picture(comparison)
            with st.container(key="panel-conversions"):
                conversions.nouns(comparison)
    loading.await_counts(comparison)
