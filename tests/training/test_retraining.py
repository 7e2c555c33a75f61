import json
import os
import resource
import signal
import subprocess
import time
from dataclasses import replace

import pytest
from scipy.special import expit

from paraphrase.api import train
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.progress import silent
from paraphrase.errors import UnavailableError
from paraphrase.scorers.models import ADAPTER_FILE, Model
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.training import adapter
from paraphrase.training.calibration import calibrated
from paraphrase.training.holdout import sentences
from paraphrase.training.loop import Example, Schedule
from recipes.models import RECIPES, Recipe
from tests.support import ROOT, command, run_process
from tests.training.cards import assert_card_reproduces
from tests.training.tickets import label_all, tickets

pytestmark = pytest.mark.slow


@pytest.fixture
def project(workspace, tiny_model, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: 0)
    label_all(workspace.store, "tickets", tickets(100))
    return "tickets"


def plan(workspace, **options):
    return train.plan(workspace, "tickets", **options)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_train_promote_export_and_roll_back(workspace, project, cli, tmp_path):
    report = json.loads(cli("train", "--project", project, "--json").out)
    before, after = report["before"], report["after"]
    assert report["model"] == "tickets-2" and before["scorer"] == "tiny-1"
    assert after["accuracy"] > before["accuracy"]
    assert report["fixed"] - report["broken"] == round((after["accuracy"] - before["accuracy"]) * after["pairs"])
    assert [corpus["corpus"] for corpus in report["general"]] == ["Sample"]
    assert any("MSRPC is not downloaded" in note for note in report["notes"])

    model = workspace.models.get("tickets-2")
    assert (model.record.parent, len(model.labels())) == ("tiny-1", 100)
    assert workspace.scorers.get("neural").name == "tiny-1"
    assert cli("models", "promote", "tickets-2").code == 0
    assert workspace.scorers.get("neural").signature == after["signature"]

    assert cli("models", "export", "tickets-2", tmp_path / "exported").code == 0
    assert_card_reproduces(tmp_path / "exported", model)

    assert json.loads(cli("models", "rollback", "--json").out)["active"] == "tiny-1"
    assert [row["name"] for row in json.loads(cli("models", "list", "--json").out) if row["active"]] == ["tiny-1"]

    # A second run from the same parent has the same labels to calibrate on, and so has one from the new model.
    assert len(plan(workspace).part("calibrate")) == report["labels"]["calibrate"] > 0
    assert plan(workspace, base="tickets-2").part("calibrate") == plan(workspace).part("calibrate")

    # New pairs now join every sentence into one group. What was held out stays so, and what was learnt never is.
    old = {
        part: {text for row in plan(workspace).part(part) for text in sentences(row.pair)}
        for part in ("holdout", "train")
    }
    label_all(workspace.store, project, [(Pair(pair.a, "the hub"), 0) for pair, _ in tickets(100)])
    held = {text for row in plan(workspace).part("holdout") for text in sentences(row.pair)}
    assert old["holdout"] <= held and not old["train"] & held


def test_the_bare_base_model_learns_from_no_corpus(mirror, workspace, project, cli):
    report = json.loads(cli("train", "--project", project, "--from-base", "--json").out)
    record = workspace.models.get(report["model"]).record
    assert (record.parent, record.non_commercial) == (None, False)
    assert "no corpus was used" in report["notes"][0]
    assert len(report["general"]) == 4
    assert not list(workspace.models.get(report["model"]).folder.glob("*TERMS*"))


def test_being_taught_its_own_answers_leaves_a_model_with_an_offset_as_it_was(workspace, project, tiny_model, tmp_path):
    parent = replace(tiny_model, record=replace(tiny_model.record, offset=-2.0))
    pairs = [pair for pair, _ in tickets(60)]
    before = NeuralScorer(parent, "fp32").score(pairs)
    with workspace.runs.running(plan(workspace), silent) as reporter:
        examples = list(map(Example, pairs, before.tolist()))
        adapter.retrain(parent.record, parent.adapter, examples, tmp_path, tmp_path / "checkpoint", reporter)
    parent.record.write(tmp_path)
    assert NeuralScorer(Model.read(tmp_path), "fp32").score(pairs).mean() == pytest.approx(before.mean(), abs=0.02)


def test_calibration_widens_the_unsure_limits_over_a_mistake_that_was_sure(tiny_model):
    record = replace(tiny_model.record, scale=1e-4, offset=3.0, unsure=(0.2, 0.8))  # every pair scores about 0.95
    rows = [LabelledPair(pair, label) for pair, label in tickets(10)]
    fitted = calibrated(NeuralScorer(replace(tiny_model, record=record), "fp32"), rows, silent)
    assert fitted.unsure == (0.2, pytest.approx(expit(fitted.offset), abs=0.002)) and fitted.unsure[1] > 0.9


def test_a_recipe_goes_on_from_the_one_before_it(workspace, tiny_model, cli, monkeypatch):
    examples = [Example(pair, label) for pair, label in tickets(100)]
    development = [LabelledPair(pair, label) for pair, label in tickets(40)]
    learning = Recipe(tiny_model.record, ("sample",), lambda _: examples, Schedule(6, 2e-3), lambda _: development)
    monkeypatch.setitem(RECIPES, "second", replace(learning, schedule=Schedule(1, 0.0), after=learning, kept=0.5))

    name = json.loads(cli("train", "--recipe", "second", "--json").out)["model"]
    assert workspace.models.get(name).record.recipe == "second"
    pairs, labels = zip(*tickets(100), strict=True)
    log_odds = NeuralScorer(workspace.models.get(name)).log_odds(pairs)
    assert ((log_odds > 0) == labels).mean() > 0.9  # the second stage alone learns nothing


def test_a_killed_run_is_reported_leaves_the_active_model_alone_and_resumes(workspace, project, cli):
    runs = workspace.runs
    process = subprocess.Popen(command("train", "--project", project), cwd=ROOT)
    until(lambda: list(runs.folder.glob("*.checkpoint")))
    process.send_signal(signal.SIGSTOP)
    assert runs.status().state == "running"
    with pytest.raises(UnavailableError, match="already being trained"):
        runs.launch(plan(workspace))
    process.kill()
    process.wait()

    assert runs.status().state == "interrupted"
    assert "tickets-2" not in workspace.models.names() and workspace.models.active().name == "tiny-1"
    assert json.loads(cli("train", "--resume", "--json").out)["model"] == "tickets-2"
    assert runs.status().state == "done" and not list(runs.folder.glob("*.checkpoint"))
    assert "no training run to resume" in cli("train", "--resume").err


def test_a_cancelled_run_adds_no_model(workspace, project):
    def cancel_once_training(note, done=0, total=None):
        if note == "Training":
            workspace.runs.status().cancel()

    made = plan(workspace)
    with (
        pytest.raises(UnavailableError, match="cancelled"),
        workspace.runs.running(made, cancel_once_training) as reporter,
    ):
        workspace.trainer.run(made, reporter)
    assert workspace.runs.status().state == "cancelled"
    assert "tickets-2" not in workspace.models.names()


def test_a_full_disk_during_training_is_one_message(workspace, project):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    result = run_process("train", "--project", project, preexec_fn=small_disk)
    assert result.returncode == 2 and "Traceback" not in result.stderr and "disk" in result.stderr
    assert workspace.runs.status().state == "failed"
    assert workspace.models.active().name == "tiny-1"


def test_killing_a_process_that_promotes_leaves_a_whole_model_active(workspace, tiny_model):
    script = (
        "from paraphrase.api.workspace import Workspace\nmodels = Workspace().models\n"
        "while True: models.rollback(); models.promote('tiny-1'); print(flush=True)"
    )
    for lines in (1, 5, 20):
        workspace.models.promote("tiny-1")
        with subprocess.Popen([command()[0], "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as process:
            assert process.stdout.read(lines) == b"\n" * lines
            process.kill()
        assert workspace.models.promotions() in (["general"], ["general", "tiny-1"])
        assert workspace.models.active().verified()


@pytest.mark.parametrize("file", [ADAPTER_FILE, "model.json"])
def test_a_damaged_model_is_named_and_can_be_rolled_back(workspace, tiny_model, cli, monkeypatch, file):
    monkeypatch.setattr("paraphrase.scorers.transformer.engine._engines", {})  # as in a new process
    path = tiny_model.folder / file
    path.write_bytes(path.read_bytes()[:50])
    for arguments in (("models", "promote", "tiny-1"), ("evaluate", "sample", "--fresh")):
        result = cli(*arguments)
        assert result.code == 2 and "tiny-1 is damaged" in result.err
    assert "damaged" in cli("models", "list").out
    assert cli("models", "rollback").code == 0
    assert cli("models", "rollback").code == 2
