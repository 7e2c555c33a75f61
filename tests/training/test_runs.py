"""A training run as a job, without any training. Windows is faked."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from paraphrase.core.progress import silent
from paraphrase.errors import UnavailableError
from paraphrase.training import runs
from paraphrase.training.plan import Plan

PLAN = Plan(recipe="general")


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("win32", {"creationflags": 0x200 | 0x8000000 | 0x4000}), ("linux", {"start_new_session": True})],
)
def test_a_launched_run_is_out_of_reach_of_the_apps_ctrl_c(workspace, monkeypatch, platform, expected):
    flags = {"CREATE_NEW_PROCESS_GROUP": 0x200, "CREATE_NO_WINDOW": 0x8000000, "BELOW_NORMAL_PRIORITY_CLASS": 0x4000}
    given = {}
    fake = SimpleNamespace(**flags, DEVNULL=subprocess.DEVNULL, Popen=lambda _, **options: given.update(options))
    monkeypatch.setattr(runs, "subprocess", fake)
    monkeypatch.setattr(runs, "sys", SimpleNamespace(platform=platform, executable="python"))
    workspace.runs.launch(PLAN)
    assert {key: given[key] for key in given if key in ("creationflags", "start_new_session")} == expected

    assert workspace.runs.status().state == "running"
    with pytest.raises(UnavailableError, match="already being trained"):
        workspace.runs.launch(PLAN)
    workspace.runs.status().cancel()  # before its process has begun
    with pytest.raises(UnavailableError, match="cancelled"), workspace.runs.running(PLAN, silent) as report:
        report("Loading")


def test_a_status_file_that_another_process_has_open_fails_neither_the_run_nor_the_page(workspace, monkeypatch):
    refusals = {"replace": 2, "read_bytes": 0}

    def refusing(name, method):
        def call(path, *arguments):
            if path.stem == "status" and refusals[name]:
                refusals[name] -= 1
                raise PermissionError(13, "Access is denied")
            return method(path, *arguments)

        return call

    for name in refusals:
        monkeypatch.setattr(Path, name, refusing(name, getattr(Path, name)))
    with workspace.runs.running(PLAN, silent) as report:
        refusals["replace"] = 22  # more than one write waits for
        report("Loading")
        report("Training", 1, 4)
        refusals["read_bytes"] = 2
        assert (workspace.runs.status().note, workspace.runs.status().fraction) == ("Training", 0.25)
    assert workspace.runs.status().state == "done" and not any(refusals.values())


def test_a_run_that_the_first_release_left_shows_as_interrupted(workspace):
    workspace.runs.folder.mkdir(parents=True)
    status = {"state": "starting", "title": "tickets", "losses": [0.7], "model": None, "error": "", "written": 1.0}
    (workspace.runs.folder / "status.json").write_text(json.dumps(status))
    run = workspace.runs.status()
    assert (run.state, run.title, run.losses) == ("interrupted", "tickets", [0.7])
