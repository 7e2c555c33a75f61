"""Two sentences, the verdict, and all the evidence beside it."""

import streamlit as st

from paraphrase.ui.compare import inputs, lexical, loading, matrix, sentences, verdict

with st.container(key="compare", gap="xsmall"):
    comparison = loading.comparison_of(inputs.sentence_pair())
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
        words, tables = st.columns([57, 43], gap="xsmall")
        with words, st.container(key="panel-matrix"):
            matrix.word_matrix(comparison)
        with tables:
            with st.container(key="panel-conversions"):
                lexical.conversions(comparison)
            with st.container(key="panel-entities"):
                lexical.entities(comparison)
    loading.await_counts(comparison)
