"""Recognise a benchmark's test pair, however it reached the page, so that its correction is never trained on."""

from contextlib import suppress

import streamlit as st

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import UnavailableError
from paraphrase.pair import Pair
from paraphrase.ui.session import workspace


def is_held_out(pair: Pair) -> bool:
    """Only corpora that are at hand are searched: a correction never starts a download."""
    for name, corpus in CORPORA.items():
        with suppress(UnavailableError):
            if corpus.is_at_hand(workspace().resources) and pair.key() in _test_keys(name):
                return True
    return False


@st.cache_resource(show_spinner=False)
def _test_keys(corpus: str) -> frozenset[str]:
    return frozenset(labelled.pair.key() for labelled in CORPORA[corpus].read(workspace().resources, "test"))
