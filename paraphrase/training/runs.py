"""The one training run of a home folder, as files that any process can watch.

The process that trains holds a lock. An unfinished status with nobody holding the lock is a crash.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from paraphrase.core.jobs import Cancelled
from paraphrase.core.messages import explain
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError, UnavailableError
from paraphrase.training.plan import Plan

State = Literal["starting", "running", "done", "failed", "cancelled", "interrupted"]

START_SECONDS = 60
WRITE_EVERY_SECONDS = 0.5
BUSY = "A model is already being trained. Wait for it, or cancel it on the Train page."


@dataclass(frozen=True)
class Status:
    state: State
    title: str
    note: str = "Starting"
    fraction: float | None = None
    seconds_left: float | None = None  # of the present stage
    losses: list[float] = field(default_factory=list)
    model: str | None = None
    error: str = ""
    written: float = 0.0

    @property
    def is_live(self) -> bool:
        return self.state in ("starting", "running")

    @property
    def is_about_to_start(self) -> bool:
        return self.state == "starting" and time.time() - self.written < START_SECONDS


class Runs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cancel = folder / "cancel"

    def status(self) -> Status | None:
        busy = self._is_busy()  # asked first: a run that ends between the two looks has written its last status
        status = self._last()
        crashed = status and status.is_live and not (busy or status.is_about_to_start)
        return replace(status, state="interrupted") if status and crashed else status

    def unfinished(self) -> Plan:
        try:
            return Plan.from_text((self.folder / "plan.json").read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            raise InputError("There is no training run to resume. Start one with --project or --recipe.") from None

    def launch(self, plan: Plan) -> None:
        """Train in a process of its own, which outlives the page and the app."""
        with self._lock():
            if (status := self._last()) and status.is_about_to_start:
                raise UnavailableError(BUSY)
            self._cancel.unlink(missing_ok=True)
            self._begin(plan, "starting")
        with (self.folder / "log.txt").open("w") as log:
            subprocess.Popen(
                [sys.executable, "-m", "paraphrase", "train", "--resume"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                env={"OMP_WAIT_POLICY": "PASSIVE"} | dict(os.environ),  # spinning threads would starve the app
            )

    def cancel(self) -> None:
        self._cancel.touch()

    def dismiss(self) -> None:
        """Forget a run that has ended, with its checkpoints."""
        with self._lock():
            for path in self.folder.iterdir():
                if path.is_dir():
                    shutil.rmtree(path)
                elif path.name != "lock":
                    path.unlink()

    @contextmanager
    def running(self, plan: Plan, progress: Progress) -> Iterator["Reporter"]:
        """Hold the lock while the body trains, and record how it ended."""
        with self._lock():
            if not (last := self._last()) or last.state != "starting":
                self._cancel.unlink(missing_ok=True)
            reporter = Reporter(self, self._begin(plan, "running"), progress)
            try:
                yield reporter
            except Cancelled:
                reporter.update(state="cancelled")
                raise UnavailableError("Training was cancelled. `paraphrase train --resume` takes it up.") from None
            except Exception as error:
                with suppress(OSError):  # on a full disk the run shows as interrupted instead
                    reporter.update(state="failed", error=explain(error))
                raise
            (self.folder / "plan.json").unlink()
            reporter.update(state="done")

    def write(self, status: Status) -> None:
        self._replace("status.json", json.dumps(asdict(status) | {"written": time.time()}))

    def is_cancelled(self) -> bool:
        return self._cancel.exists()

    def _begin(self, plan: Plan, state: State) -> Status:
        last = self._last()
        resumed = last and (self.folder / "plan.json").exists() and self.unfinished() == plan
        self._replace("plan.json", plan.to_text())
        self.write(status := Status(state, plan.title, losses=last.losses if last and resumed else []))
        return status

    def _last(self) -> Status | None:
        try:
            return Status(**json.loads((self.folder / "status.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def _replace(self, name: str, text: str) -> None:
        draft = self.folder / f"{name}.partial"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / name)

    @contextmanager
    def _lock(self, seconds: float = 2) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "lock").acquire(timeout=seconds)
        except Timeout:
            raise UnavailableError(BUSY) from None
        with held:
            yield

    def _is_busy(self) -> bool:
        try:
            with self._lock(0):
                return False
        except UnavailableError:
            return True


class Reporter:
    """A `Progress` that also keeps the status file up to date and obeys a cancel."""

    def __init__(self, runs: Runs, status: Status, progress: Progress) -> None:
        self.folder = runs.folder
        self._runs = runs
        self._status = status
        self._progress = progress
        self._written = 0.0
        self._stage_began = time.monotonic(), 0.0

    def __call__(self, note: str, done: float = 0, total: float | None = None) -> None:
        if self._runs.is_cancelled():
            raise Cancelled
        self._progress(note, done, total)
        now = time.monotonic()
        if note != self._status.note:
            self._stage_began = now, done
        elif now - self._written < WRITE_EVERY_SECONDS:
            return
        began, first = self._stage_began
        left = (now - began) * (total - done) / (done - first) if total and done > first else None
        self.update(note=note, fraction=done / total if total else None, seconds_left=left)

    def loss(self, step: int, loss: float) -> None:
        self._status.losses[step:] = [round(loss, 4)]

    def update(self, **changes: Any) -> None:
        self._status = replace(self._status, **changes)
        self._runs.write(self._status)
        self._written = time.monotonic()
