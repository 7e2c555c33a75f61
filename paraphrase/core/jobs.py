"""The one way to run long work behind a page: progress, cancel, failure."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, Literal, TypeVar

from paraphrase.core.messages import explain
from paraphrase.core.progress import Progress

Result = TypeVar("Result")
State = Literal["running", "done", "failed", "cancelled"]

KEPT_ENDED = 200


class Cancelled(BaseException):
    """Unwinds cancelled work from inside its progress callback, past any `except Exception`."""


class Job(Generic[Result]):
    """Work on a thread of its own, which any number of pages may watch."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.state: State = "running"
        self.note = "Starting"
        self.fraction: float | None = None
        self.result: Result | None = None
        self.error = ""
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Stop the work when it next reports progress."""
        self._cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job ended within `seconds`."""
        self._thread.join(seconds)
        return self.state != "running"

    def _report(self, note: str, done: float = 0, total: float | None = None) -> None:
        if self._cancelled:
            raise Cancelled
        self.note, self.fraction = note, min(done / total, 1.0) if total else None

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self._report)
            self.state = "done"
        except Cancelled:
            self.state = "cancelled"
        except Exception as error:
            self.error = explain(error)
            self.state = "failed"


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
                job = Job(work)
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
