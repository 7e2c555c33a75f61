"""A project's labels as the Review page needs them, worked out once for each state of the log."""

from dataclasses import dataclass

import streamlit as st

from paraphrase.core.lazy import once
from paraphrase.core.pair import LabelledPair
from paraphrase.labelling import agreement, audit
from paraphrase.store.records import Item
from paraphrase.ui.session import workspace


@dataclass
class Survey:
    project: str
    items: list[Item]  # those with an answer or a ruling

    @once
    def decided(self) -> list[LabelledPair]:
        return [LabelledPair(item.pair, item.label, item.key) for item in self.items if item.label is not None]

    @once
    def disagreements(self) -> list[Item]:
        """Those left without a label come first."""
        return sorted(filter(agreement.needs_ruling, self.items), key=lambda item: item.label is not None)

    @once
    def ratings(self) -> list[agreement.Ratings]:
        return agreement.ratings(self.items)

    @once
    def alpha(self) -> float | None:
        return agreement.alpha(self.ratings)

    @once
    def contradictions(self) -> list[audit.Contradiction]:
        return audit.contradictions(self.decided)


def survey(project: str) -> Survey:
    return _survey(project, workspace().store.labels.edition(project))


@st.cache_resource(max_entries=2, show_spinner="Reading the labels")
def _survey(project: str, edition: tuple[object, ...]) -> Survey:
    items = workspace().store.labels.items(project, answered=True)
    return Survey(project, [item for item in items if item.votes or item.ruling])
