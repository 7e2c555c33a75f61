"""Work on a thread and a training run are watched and stopped in the same way."""

import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest

from paraphrase.core import jobs
from paraphrase.errors import InputError, ParaphraseError
from paraphrase.training.plan import Plan


@pytest.fixture(params=["thread", "run"])
def paused(request, workspace):
    """`paused(then)` gives a job a quarter done, and an event that lets it go on to `then(progress)`."""
    reached, go_on = threading.Event(), threading.Event()

    def start(then):
        def work(progress):
            progress("Reading", 1, 4)
            reached.set()
            go_on.wait(60)
            return then(progress)

        def run():
            with suppress(ParaphraseError), workspace.runs.running(Plan(recipe="x"), lambda *_: None) as reporter:
                reporter.run.result = work(reporter)

        if request.param == "thread":
            workspace.jobs.start("key", work)
        else:
            threading.Thread(target=run).start()
        assert reached.wait(60)
        return workspace.jobs.get("key") or workspace.runs.status(), go_on

    yield start
    go_on.set()


def test_a_job_shows_its_progress_and_then_its_result(paused):
    job, go_on = paused(lambda _: "answer")
    assert (job.wait(0), job.state, job.note, job.fraction) == (False, "running", "Reading", 0.25)
    go_on.set()
    assert job.wait(60) and (job.state, job.result) == ("done", "answer")


def test_a_failure_is_a_message_and_no_result(paused):
    def fail(_):
        raise InputError("Row 3 is empty.")

    job, go_on = paused(fail)
    go_on.set()
    assert job.wait(60) and (job.state, job.error, job.result) == ("failed", "Row 3 is empty.", None)


def test_a_cancel_stops_the_work_at_its_next_report_even_if_it_catches_errors(paused):
    def stubborn(progress):
        with suppress(Exception):
            progress("Reading", 2, 4)
        return "went on"

    job, go_on = paused(stubborn)
    job.cancel()
    assert job.is_stopping
    go_on.set()
    assert job.wait(60) and (job.state, job.result) == ("cancelled", None)


def test_the_time_left_is_that_of_the_present_stage(monkeypatch):
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=iter([0, 1, 100, 120]).__next__))

    def work(progress):
        for step in (("Loading",), ("Scoring", 10, 100), ("Scoring", 40, 100)):
            progress(*step)

    job = jobs.ThreadJob(work)
    assert job.wait(60) and job.seconds_left == 40  # 30 took 20 s, and 60 are left


def test_visitors_join_one_job_and_an_ended_one_is_repeated_only_on_request():
    all_jobs, go_on, calls = jobs.Jobs(), threading.Event(), []

    def work(_):
        calls.append(go_on.wait(60))

    first = all_jobs.start("key", work)
    all_jobs.forget("key")
    assert all_jobs.start("key", work, again=True) is first
    go_on.set()
    assert first.wait(60) and all_jobs.start("key", work) is first
    assert all_jobs.start("key", work, again=True).wait(60) and len(calls) == 2
    all_jobs.forget("key")
    assert all_jobs.get("key") is None
