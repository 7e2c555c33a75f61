"""The one training run of a home folder: a job kept in files, so that any process can watch it.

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
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from paraphrase.core.jobs import Cancelled, Job
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError, Remedy, StaleError, UnavailableError
from paraphrase.training.plan import Plan

START_SECONDS = 60
WRITE_EVERY_SECONDS = 0.5
BUSY = "A model is already being trained. Wait for it, or cancel it on the Train page."

# Windows refuses to replace a file that another process is reading, and to read one that is being replaced.
_retried = retry(
    retry=retry_if_exception_type(PermissionError), stop=stop_after_attempt(20), wait=wait_fixed(0.05), reraise=True
)


@dataclass(eq=False, kw_only=True)
class Run(Job[str]):
    """The run as its status file last showed it. Its result is the new model's name."""

    folder: Path
    title: str
    plan_digest: str = ""
    losses: list[float] = field(default_factory=list)
    launched: float = 0.0  # when, until its process takes the lock

    def cancel(self) -> None:
        (self.folder / "cancel").touch()

    @property
    def is_stopping(self) -> bool:
        return (self.folder / "cancel").exists()

    def wait(self, seconds: float | None = None) -> bool:
        began = time.monotonic()
        while self.state == "running" and (seconds is None or time.monotonic() - began < seconds):
            time.sleep(0.05)
            latest = Runs(self.folder).status()
            vars(self).update(vars(latest) if latest else {"state": "interrupted"})
        return self.state != "running"

    @property
    def is_about_to_start(self) -> bool:
        return time.time() - self.launched < START_SECONDS

    def save(self) -> None:
        status = {key: value for key, value in asdict(self).items() if key != "folder"}
        _write(self.folder / "status.json", json.dumps(status))


class Reporter:
    """The work's `Progress`: it tells the run's watchers, and whoever is waiting for it in this process."""

    def __init__(self, run: Run, progress: Progress) -> None:
        self.run = run
        self._progress = progress
        self._saved = 0.0

    def __call__(self, note: str, done: float = 0, total: float | None = None) -> None:
        is_due = note != self.run.note or time.monotonic() - self._saved > WRITE_EVERY_SECONDS
        self.run.report(note, done, total)
        self._progress(note, done, total)
        if is_due:
            with suppress(PermissionError):  # the next report will do
                self.run.save()
            self._saved = time.monotonic()

    def loss(self, step: int, loss: float) -> None:
        self.run.losses[step:] = [round(loss, 4)]


class Runs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def status(self) -> Run | None:
        busy = self._is_busy()  # asked first: a run that ends between the two looks has written its last status
        run = self._last()
        if run and run.state not in ("done", "failed", "cancelled"):
            run.state = "running" if busy or run.is_about_to_start else "interrupted"
        return run

    def unfinished(self) -> Plan:
        try:
            return Plan.from_text((self.folder / "plan.json").read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            remedies = Remedy("start one", ("project",)), Remedy("repeat a recipe", ("recipe",))
            raise InputError("There is no training run to resume.", *remedies) from None

    def launch(self, plan: Plan) -> None:
        """Train in a process of its own, which outlives the page and the app."""
        with self._lock():
            if (last := self._last()) and last.is_about_to_start:
                raise UnavailableError(BUSY)
            self._begin(plan, launched=time.time())
        with (self.folder / "log.txt").open("w") as log:
            subprocess.Popen(
                [sys.executable, "-m", "paraphrase", "train", "--resume"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={"OMP_WAIT_POLICY": "PASSIVE"} | dict(os.environ),  # spinning threads would starve the app
                **_detached(),
            )

    def discard(self, seen: Run) -> None:
        """Forget a run that has ended, with its checkpoints."""
        with self._lock():
            self.expect(seen)
            for path in self.folder.iterdir():
                if path.is_dir():
                    shutil.rmtree(path)
                elif path.name != "lock":
                    path.unlink()

    def expect(self, seen: Run) -> None:
        last = self._last()
        if not last or last.plan_digest != seen.plan_digest or last.state == "done" or last.is_about_to_start:
            raise StaleError(f"That run on {seen.title} has been resumed, discarded or replaced. Nothing was changed.")

    @contextmanager
    def running(self, plan: Plan, progress: Progress) -> Iterator[Reporter]:
        """Hold the lock while the body trains, and record how it ended."""
        with self._lock():
            run = self._begin(plan)
            try:
                with run.recording():
                    yield Reporter(run, progress)
                    (self.folder / "plan.json").unlink()
            except Cancelled:
                remedy = Remedy("take it up again", command="train --resume")
                raise UnavailableError("Training was cancelled.", remedy) from None
            finally:
                with suppress(OSError):  # on a full disk the run shows as interrupted instead
                    run.save()

    def _begin(self, plan: Plan, launched: float = 0.0) -> Run:
        last = self._last()
        if not (last and last.is_about_to_start):  # a cancel that came while the process started still counts
            (self.folder / "cancel").unlink(missing_ok=True)
        losses = last.losses if last and last.state != "done" and last.plan_digest == plan.digest else []
        _write(self.folder / "plan.json", plan.to_text())
        run = Run(folder=self.folder, title=plan.title, plan_digest=plan.digest, losses=losses, launched=launched)
        run.save()
        return run

    def _last(self) -> Run | None:
        try:
            status = json.loads(_retried((self.folder / "status.json").read_bytes)())
        except (FileNotFoundError, ValueError):
            return None
        return Run(folder=self.folder, **{key.name: status[key.name] for key in fields(Run) if key.name in status})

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
            with self._lock(0.1):  # another watcher holds it for an instant
                return False
        except UnavailableError:
            return True


@_retried
def _write(file: Path, text: str) -> None:
    draft = file.with_suffix(".partial")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)


def _detached() -> dict[str, Any]:
    """Options for a process that Ctrl+C in the app's terminal does not reach."""
    if sys.platform == "win32":
        apart = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": apart | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    return {"start_new_session": True}
