import resource
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from paraphrase.core.settings import Settings
from paraphrase.errors import UnavailableError
from paraphrase.store import Store
from paraphrase.store.records import Event
from tests.store.projects import answer, fill, numbered
from tests.support import command
from tests.training.tickets import label_all, tickets

LABEL_UNTIL_KILLED = """
from paraphrase.api.workspace import Workspace
from tests.store.projects import answer
store = Workspace().store
for n in range(10**6):
    answer(store, n % 10, "same", token=str(n))
    print(n, flush=True)
"""

HALT_BEFORE_COMMITTING_AN_IMPORT = """
import sqlalchemy
from paraphrase.api.workspace import Workspace
from tests.store.projects import numbered
store = Workspace().store
sqlalchemy.event.listen(store.database.engine, "commit", lambda _: input("written\\n"))
store.imports.add("p", numbered(500, label=1), source="file", annotator="file")
"""


@pytest.fixture
def training(store, tiny_model, workspace):
    """A run in a process of its own, which has begun and must end well."""
    label_all(store, "tickets", tickets(100))
    with subprocess.Popen(command("train", "--project", "tickets"), stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(workspace.runs.folder.glob("*.checkpoint")):
            time.sleep(0.05)
        yield
        remarks = process.stderr.read()
    assert process.returncode == 0, remarks


@pytest.mark.slow
def test_twenty_annotators_during_an_import_and_a_training_run_lose_and_double_nothing(store, training):
    fill(store, 60, labels_per_pair=2)
    for number in range(20):
        store.users.add(f"person {number}", "annotator")
    servers = [store, Store(Settings()), Store(Settings())]  # they share nothing but the database

    def annotate(number):
        own, name, given = servers[number % 3], f"person {number}", []
        while hand := own.queue.deal("p", name, 2):
            event = Event(hand[0].key, name, "same", token=f"{number}-{len(given)}")
            own.labels.record("p", [event])
            servers[0].labels.record("p", [event])  # as after a lost acknowledgement
            own.preferences.update("given", lambda count: (count or 0) + 1)
            given.append((event.pair_key, name))
        return given

    with ThreadPoolExecutor(21) as pool:
        work = pool.map(annotate, range(20))
        importing = pool.submit(store.imports.add, "q", numbered(2_000, label=1), source="file", annotator="file")
        given = [entry for entries in work for entry in entries]
    assert importing.result().added == store.projects.totals("q").labels == 2_000
    assert sorted((event.pair_key, event.annotator) for _, event in store.labels.events("p")) == sorted(given)
    assert list(Counter(key for key, _ in given).values()) == [2] * 60
    assert store.preferences.get("given") == 120


@pytest.mark.slow
def test_killing_a_process_loses_no_acknowledged_label_and_leaves_no_half_import(store):
    fill(store, 10)

    def kill_after(script, lines):
        with subprocess.Popen(
            [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process:
            said = [process.stdout.readline() for _ in range(lines)]
            process.kill()
            return "".join([*said, process.stdout.read()]).split()

    acknowledged = kill_after(LABEL_UNTIL_KILLED, 20)
    assert len(acknowledged) >= 20
    assert set(acknowledged) <= {event.token for _, event in store.labels.events("p")}
    assert kill_after(HALT_BEFORE_COMMITTING_AN_IMPORT, 1) == ["written"]
    assert answer(store, 0, "different") == []
    assert store.projects.totals("p").pairs == 10


def test_postgresql_going_away_is_explained_and_coming_back_needs_no_restart(postgresql):
    settings = Settings(database_url=postgresql.new_database().replace("postgres@", "postgres:secret@"))
    running, started_meanwhile = Store(settings), Store(settings)
    fill(running, 2)
    answer(running, 0, "same")
    postgresql.stop()
    try:
        for attempt in (lambda: answer(running, 1, "same"), running.projects.all, started_meanwhile.projects.all):
            with pytest.raises(UnavailableError, match="server is running") as failure:
                attempt()
            assert "secret" not in str(failure.value)
    finally:
        postgresql.start()
    answer(running, 1, "different")
    assert [each.label for each in started_meanwhile.labels.final("p")] == [1, 0]


@pytest.fixture(params=["SQLite reports a full disk", "the system refuses a write"])
def limit_space(request, workspace):
    """`limit_space(True)` leaves the database almost no room, and `limit_space(False)` gives it back."""
    engine, usual = workspace.store.database.engine, resource.getrlimit(resource.RLIMIT_FSIZE)

    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    def limit(on):
        if request.param.startswith("SQLite"):
            (sa.event.listen if on else sa.event.remove)(engine, "checkout", no_more_pages)
        else:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, usual[1]) if on else usual)

    yield limit
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_full_disk_is_explained_and_loses_nothing(workspace, limit_space):
    store = workspace.store
    fill(store, 1)
    answer(store, 0, "same")
    limit_space(True)
    with pytest.raises(UnavailableError, match=r"disk is full|free disk space"):
        fill(store, 4_000)
    limit_space(False)
    assert [each.label for each in store.labels.final("p")] == [1]
    assert fill(store, 4_000).added == 3_999


@pytest.mark.parametrize("limit_space", ["the system refuses a write"], indirect=True)
def test_a_full_disk_is_named_where_sqlite_reports_only_an_io_error(workspace, limit_space, monkeypatch):
    fill(workspace.store, 1)
    limit_space(True)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(UnavailableError, match=r"^The disk is full"):
        fill(workspace.store, 4_000)


@pytest.mark.parametrize("start", [0, 8_192])
def test_a_damaged_file_is_explained_left_alone_and_works_once_put_back(workspace, start):
    store, path = workspace.store, workspace.store.database.path
    fill(store, 3)
    store.database.engine.dispose()
    sound = path.read_bytes()
    damaged = sound[:start].ljust(len(sound), b"?")
    path.write_bytes(damaged)
    for opened in (store, Store(Settings())):
        with pytest.raises(UnavailableError, match="paraphrase restore"):
            answer(opened, 0, "same")
    assert path.read_bytes() == damaged
    path.write_bytes(sound)
    assert store.projects.totals("p").pairs == 3


def test_a_home_that_cannot_be_made_is_explained(workspace, home):
    home.write_text("a file is in the way")
    with pytest.raises(UnavailableError, match="permissions"):
        workspace.store.projects.all()
    home.unlink()
    assert workspace.store.projects.get("corrections")
