"""The one way to run long work behind a page: progress, cancel, failure."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from paraphrase.core.messages import explain
from paraphrase.core.progress import Progress

Result = TypeVar("Result")
State = Literal["running", "done", "failed", "cancelled", "interrupted"]  # only a process can be interrupted

KEPT_ENDED = 200


class Cancelled(BaseException):
    """Unwinds cancelled work from inside its progress callback, past any `except Exception`."""


@dataclass(eq=False, kw_only=True)
class Job(ABC, Generic[Result]):
    """Work on a thread or in another process, which any number of pages may watch."""

    state: State = "running"
    note: str = "Starting"
    fraction: float | None = None
    seconds_left: float | None = None  # of the stage that `note` names
    result: Result | None = None
    error: str = ""

    def __post_init__(self) -> None:
        self._stage_began = time.monotonic(), 0.0

    @abstractmethod
    def cancel(self) -> None:
        """Stop the work when it next reports progress."""

    @property
    @abstractmethod
    def is_stopping(self) -> bool: ...

    @abstractmethod
    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job ended within `seconds`."""

    def report(self, note: str, done: float = 0, total: float | None = None) -> None:
        """The work's `Progress`."""
        if self.is_stopping:
            raise Cancelled
        now = time.monotonic()
        if note != self.note:
            self._stage_began = now, done
        began, first = self._stage_began
        self.note, self.fraction = note, min(done / total, 1.0) if total else None
        self.seconds_left = (now - began) * (total - done) / (done - first) if total and done > first else None

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Note how the work in the body ends."""
        try:
            yield
        except Cancelled:
            self.state = "cancelled"
            raise
        except Exception as error:
            self.error, self.state = explain(error), "failed"
            raise
        self.state = "done"


class ThreadJob(Job[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        super().__init__()
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def is_stopping(self) -> bool:
        return self._cancelled

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return self.state != "running"

    def _run(self, work: Callable[[Progress], Result]) -> None:
        with suppress(Cancelled, Exception), self.recording():
            self.result = work(self.report)


class Jobs:
    """Jobs by key, so that reruns and other visitors join the same work and a failure is not retried unasked."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Job[Any] | None:
        return self._jobs.get(key)

    def start(self, key: Hashable, work: Callable[[Progress], Result], *, again: bool = False) -> Job[Result]:
        """The job with this key, started if there is none. With `again`, one that has ended is replaced."""
        with self._lock:
            job = self._jobs.pop(key, None)
            if job is None or (again and job.state != "running"):
                job = ThreadJob(work)
            ended = [old for old, other in self._jobs.items() if other.state != "running"]
            for old in ended[:-KEPT_ENDED]:
                del self._jobs[old]
            self._jobs[key] = job
            return job

    def forget(self, key: Hashable) -> None:
        """Let an ended job be started afresh."""
        with self._lock:
            if key in self._jobs and self._jobs[key].state != "running":
                del self._jobs[key]
