"""Two sentences or two documents: the answer in words, and all the evidence beside it."""

import streamlit as st

from paraphrase.ui.compare import documents, inputs, pair
from paraphrase.ui.wikipedia import build_status

with st.container(key="compare", gap="xsmall"):
    asked = inputs.controls()
    status = st.container(key="compare-status")
    with status:
        build_status()
    if asked.by_sentence:
        documents.show(asked.pair, asked.fact_scorer, status)
    else:
        pair.show(asked.pair, asked.scorer, status)
