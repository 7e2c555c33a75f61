"""The labelled pairs that the page browses: a split of a corpus, or a project."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from paraphrase.catalogue import RESOURCES
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import CORPORA, Corpus
from paraphrase.evaluation.slices import Slices, by_topic
from paraphrase.ui.jobs import background
from paraphrase.ui.session import workspace


@dataclass(frozen=True)
class Source:
    """A corpus with its split, or a project, which has none."""

    name: str
    split: str | None = None

    @property
    def is_project(self) -> bool:
        return self.split is None

    @property
    def title(self) -> str:
        return self.name if self.is_project else f"{CORPORA[self.name].title} {self.split}"


class Pairs:
    """The pairs of a source that have a label, with what every panel needs of them."""

    def __init__(self, source: Source, items: Sequence[LabelledPair], total: int) -> None:
        self.source = source
        self.items = [item for item in items if item.label is not None]
        self.unlabelled = total - len(self.items)
        self.texts = [item.pair for item in self.items]
        self.keys = [pair.key() for pair in self.texts]
        self.labels: NDArray[np.bool_] = np.array([item.label for item in self.items], dtype=bool)
        self.topics: Slices = by_topic(self.items)
        self.digest = hashlib.blake2b("".join(self.keys).encode(), digest_size=8).hexdigest()


def load(source: Source) -> Pairs:
    """Stops the page, saying what to do, if the corpus has yet to be fetched or the project has no labels."""
    if not source.is_project:
        _require(CORPORA[source.name])
        return _read_corpus(source)
    store = workspace().store
    answered = store.labels.items(source.name, answered=True)
    items = [LabelledPair(item.pair, item.label, topic=str(item.extra.get("topic", ""))) for item in answered]
    pairs = Pairs(source, items, store.projects.totals(source.name).pairs)
    if not pairs.items:
        st.info("This project has no labels yet, so there is nothing to be wrong about. Label some pairs first.")
        st.page_link("pages/label.py", label="Label", icon=":material/keyboard:", query_params={"project": source.name})
        st.stop()
    return pairs


@st.cache_resource(show_spinner=False)
def _read_corpus(source: Source) -> Pairs:
    items = CORPORA[source.name].read(workspace().resources, str(source.split))
    return Pairs(source, items, len(items))


def _require(corpus: Corpus) -> None:
    resources, jobs, key = workspace().resources, workspace().jobs, ("fetch", corpus.name)
    if corpus.is_at_hand(resources):
        return
    resource, job = RESOURCES[corpus.name], jobs.get(key)
    with st.container(border=True, width=620):
        st.subheader(resource.title, anchor=False)
        st.markdown(f"By {resource.credit}. It is not on this machine yet.")
        st.markdown(f"**Licence:** {resource.licence}.")
        label, place = f"Fetch ({max(resource.size / 1e6, 0.1):.1f} MB)", st.empty()
        if (job and job.state != "done") or place.button(label, type="primary", icon=":material/download:"):
            place.empty()
            if job and job.state == "done":  # its files have been deleted since
                jobs.forget(key)
            if background(key, lambda progress: resources.fetch(corpus.name, progress, retry=True)).state == "done":
                st.rerun()
    st.stop()
