"""What was asked for. The server keeps it under an id in the address, so a reload or a second tab finds it again."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Generic
from uuid import uuid4

import streamlit as st

from paraphrase.api.duplicates.dedupe import Deduped, Keep, find_duplicates
from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.match import Matched, find_matches
from paraphrase.api.duplicates.review import Review
from paraphrase.core.jobs import Result
from paraphrase.core.progress import Progress
from paraphrase.ui.jobs import background
from paraphrase.ui.session import literal, workspace

RUNS_KEPT = 8  # each holds a whole table in memory


@dataclass
class TableRun(ABC, Generic[Result]):
    listing: Listing
    id: str = field(default_factory=lambda: uuid4().hex[:12], kw_only=True)

    @property
    def title(self) -> str:
        return self.listing.name

    @abstractmethod
    def work(self, progress: Progress) -> Result: ...


@dataclass
class DedupeRun(TableRun[Deduped]):
    review: Review
    keep: Keep
    keep_highest: str | None
    threshold: float | None = None

    def work(self, progress: Progress) -> Deduped:
        return find_duplicates(
            self.listing,
            threshold=self.threshold,
            keep=self.keep,
            keep_highest=self.keep_highest,
            project=self.review.project,
            progress=progress,
        )


@dataclass
class MatchRun(TableRun[Matched]):
    against: Listing
    top: int

    @property
    def title(self) -> str:
        return f"{self.listing.name} against {self.against.name}"

    def work(self, progress: Progress) -> Matched:
        return find_matches(self.listing, self.against, top=self.top, progress=progress)


@st.cache_resource(show_spinner=False)
def _runs() -> dict[str, DedupeRun | MatchRun]:
    return {}


def begin(run: DedupeRun | MatchRun) -> None:
    runs = _runs()
    runs[run.id] = run
    for old in list(runs)[:-RUNS_KEPT]:
        runs.pop(old, None)
        workspace().jobs.forget(old)
    st.session_state["table run"] = st.query_params["run"] = run.id
    st.rerun()


def current() -> DedupeRun | MatchRun | None:
    """The run in the address or, after a visit to another page, this tab's last."""
    wanted = st.query_params.get("run") or st.session_state.get("table run")
    if not wanted:
        return None
    if (run := _runs().get(wanted)) is None:
        st.info("That table is no longer on the server. Upload it again: its scores and your decisions were kept.")
    elif (st.query_params.get("run"), st.session_state.get("table run")) != (wanted, wanted):
        st.session_state["table run"] = st.query_params["run"] = wanted
    return run


def result(run: TableRun[Result]) -> Result | None:
    """Draw the run's heading, and its progress or failure until there is a result."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(literal(run.title), anchor=False)
        st.button("Another table", type="tertiary", icon=":material/upload:", on_click=_leave, args=(run,))
    return background(run.id, run.work, cancellable=True).result


def judge_again(run: DedupeRun, threshold: float) -> None:
    """Scores are cached, so only the pairs that are new cost any time."""
    run.threshold = threshold
    workspace().jobs.forget(run.id)


def _leave(run: TableRun[Any]) -> None:
    if job := workspace().jobs.get(run.id):
        job.cancel()
    st.session_state.pop("table run", None)
    st.query_params.pop("run", None)
