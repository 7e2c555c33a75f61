"""What was asked for. The server keeps it under an id in the address, so a reload or a second tab finds it again."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from uuid import uuid4

import streamlit as st

from paraphrase.api.duplicates.dedupe import Deduped, find_duplicates
from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.match import Matched, find_matches
from paraphrase.api.duplicates.project import Settings, TableProject
from paraphrase.core.progress import Progress
from paraphrase.ui.jobs import background
from paraphrase.ui.session import literal, workspace

Result = TypeVar("Result", Deduped, Matched)

LEAVE = "Another table"
RUNS_KEPT = 8  # each holds a whole table in memory
QUICK_SECONDS = 2  # a run that takes less, as at a new threshold, shows no progress


@dataclass
class TableRun(ABC, Generic[Result]):
    listing: Listing
    project: TableProject
    id: str = field(default_factory=lambda: uuid4().hex[:12], init=False)
    threshold: float | None = field(default=None, init=False)
    latest: Result | None = field(default=None, init=False)

    @property
    def title(self) -> str:
        return self.listing.name

    @abstractmethod
    def work(self, progress: Progress) -> Result: ...

    def current(self, first: Result) -> Result:
        """The `first` result of its work, under the decisions that stand now."""
        latest = self.latest if self.latest and self.latest.models is first.models else first
        self.latest = latest = latest.with_decisions(self.project.decisions())
        return latest

    def set_threshold(self, threshold: float | None, usual: float = 1) -> None:
        """Scores are cached, so only the pairs that are new cost any time."""
        self.threshold = threshold
        workspace().jobs.forget(self.id)

    def remember(self) -> None:
        """Called with each decision."""

    def _project_name(self) -> str | None:
        return self.project.name if self.project.found else None


@dataclass
class DedupeRun(TableRun[Deduped]):
    settings: Settings
    new_lines: set[int]
    is_remembered: bool = False

    def work(self, progress: Progress) -> Deduped:
        keep, keep_highest, _ = self.settings
        return find_duplicates(
            self.listing,
            threshold=self.threshold,
            keep=keep,
            keep_highest=keep_highest,
            project=self._project_name(),
            progress=progress,
        )

    def set_threshold(self, threshold: float | None, usual: float = 1) -> None:
        raised = threshold if threshold is not None and threshold > usual else None
        if raised != self.settings.threshold:
            self.settings = self.settings._replace(threshold=raised)
            self.project.remember(self.listing, self.settings)
        super().set_threshold(threshold)

    def remember(self) -> None:
        if not self.is_remembered:
            self.project.remember(self.listing, self.settings)
            self.is_remembered = True


@dataclass
class MatchRun(TableRun[Matched]):
    against: Listing
    top: int

    @property
    def title(self) -> str:
        return f"{self.listing.name} against {self.against.name}"

    def work(self, progress: Progress) -> Matched:
        project = self._project_name()
        return find_matches(
            self.listing, self.against, top=self.top, threshold=self.threshold, project=project, progress=progress
        )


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
    if "run" not in st.query_params and LEAVE in st.session_state:  # the button was just here, so this is Back
        st.session_state.pop("table run", None)
    wanted = st.query_params.get("run") or st.session_state.get("table run")
    if not wanted:
        return None
    if (run := _runs().get(wanted)) is None:
        st.info("That table is no longer on the server. Upload it again, and the decisions that were saved will apply.")
    elif (st.query_params.get("run"), st.session_state.get("table run")) != (wanted, wanted):
        st.session_state["table run"] = st.query_params["run"] = wanted
    return run


def result(run: TableRun[Result]) -> Result | None:
    """Draw the run's heading, and its progress or failure until there is a result."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(literal(run.title), anchor=False)
        st.button(LEAVE, key=LEAVE, type="tertiary", icon=":material/upload:", on_click=_leave, args=(run,))
    if workspace().jobs.get(run.id) is None:
        workspace().jobs.start(run.id, run.work).wait(QUICK_SECONDS)
    job = background(run.id, run.work, cancellable=True)
    if job.state not in ("running", "done") and run.threshold is not None:
        st.button("Go back to the usual threshold", on_click=run.set_threshold, args=(None,))
    return job.result


def _leave(run: TableRun[Any]) -> None:
    if job := workspace().jobs.get(run.id):
        job.cancel()
    st.session_state.pop("table run", None)
    st.query_params.pop("run", None)
