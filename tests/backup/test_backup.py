import json
import resource
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from unittest import mock

import pytest

import paraphrase
from paraphrase.api import backup
from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.core.settings import Settings, app_root
from paraphrase.errors import InputError, UnavailableError
from paraphrase.store import Store, archive, migration, schema
from paraphrase.store.imports import NewPair
from tests.support import run_process


def fill(store, project="tickets", pairs=3):
    rows = [
        NewPair(Pair(f"Café 😀 {n}\n'{project}'", f"NULL {n}"), n % 2, {"n": n} if n else None) for n in range(pairs)
    ]
    store.imports.add(project, rows, source="tickets.csv", annotator="ada")


def add_model(home, name, weights=b"weights"):
    (home / "models" / name).mkdir(parents=True, exist_ok=True)
    (home / "models" / name / "adapter.safetensors").write_bytes(weights)


def state(store):
    """Every row, and every file of every model."""
    models = store.database.home / "models"
    with store.database.read() as connection:
        rows = {
            table.name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for table in schema.metadata.sorted_tables
        }
    return rows, {str(path.relative_to(models)): path.read_bytes() for path in models.rglob("*") if path.is_file()}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def filled(workspace, home, file):
    """A SQLite store that has moved on since `file` was saved."""
    fill(workspace.store)
    add_model(home, "first")
    backup.backup(file)
    fill(workspace.store, "later")
    add_model(home, "second")
    return workspace.store


def working_in(workspace):
    return mock.patch.object(backup, "current_workspace", lambda: workspace)


def test_restore_returns_to_the_backup_and_can_itself_be_undone(store, home, file, cli):
    fill(store)
    store.preferences.set("threshold", 1.0)
    add_model(home, "first")
    before = state(store)
    assert cli("backup", file).code == 0
    fill(store, "later")
    add_model(home, "first", b"changed")
    add_model(home, "second")
    after = state(store)

    replaced = json.loads(cli("restore", file, "--json").out)["replaced"]
    assert state(store) == before != after
    assert cli("restore", replaced).code == 0
    assert state(store) == after


def test_stored_lists_come_back_and_a_backup_from_before_they_were_saved_takes_none_away(filled, home, file):
    def lists():
        return {path.stem: path.read_bytes() for path in (home / "lists").iterdir()}

    (home / "lists").mkdir()
    (home / "lists" / "faq.npz").write_bytes(b"old")
    replaced = backup.restore(file).replaced
    assert lists() == {}
    (home / "lists" / "faq.npz").write_bytes(b"new")
    backup.restore(replaced)
    assert lists() == {"faq": b"old"}

    with zipfile.ZipFile(file) as new, zipfile.ZipFile(older := file.with_stem("older"), "w") as old:
        for name in archive.MANIFEST, archive.DATABASE:
            old.writestr(name, new.read(name))
    backup.restore(older)
    assert lists() == {"faq": b"old"}


def test_a_backup_moves_from_sqlite_to_postgresql_and_back(workspace, home, tmp_path, file, postgresql):
    fill(workspace.store)
    workspace.store.users.add("ada")
    add_model(home, "first")
    url = postgresql.new_database() + "?options=-c%20timezone%3DAsia/Tokyo"
    shared = Workspace(Settings(home=tmp_path / "shared", database_url=url))
    again = Workspace(Settings(home=tmp_path / "again"))
    for source, target in (workspace, shared), (shared, again):
        with working_in(source):
            backup.backup(file)
        with working_in(target):
            backup.restore(file)
        (rows, models), (old_rows, old_models) = state(target.store), state(workspace.store)
        assert (rows | {"users": None}, models) == (old_rows | {"users": None}, old_models)
        assert target.store.users.active() == [("ada", "owner")]
    fill(shared.store, "ids carry on")
    assert len(shared.store.labels.final("ids carry on")) == 3


def test_a_backup_is_one_moment_and_does_not_hold_up_writers(store, tmp_path, file):
    fill(store)
    before, written = state(store), []

    def write_meanwhile(*_):
        written.append(threading.Thread(target=fill, args=(store, f"meanwhile {len(written)}")))
        written[-1].start()
        written[-1].join()

    backup.backup(file, progress=write_meanwhile)
    other = Workspace(Settings(home=tmp_path / "other", database_url=None))
    with working_in(other):
        backup.restore(file)
    assert len(written) > 3
    assert state(other.store) == before != state(store)


def test_unfinished_training_runs_are_neither_saved_nor_disturbed(filled, home, file):
    add_model(home, ".running")
    backup.backup(file)
    backup.restore(file)
    assert not any(".running" in name for name in zipfile.ZipFile(file).namelist())
    assert (home / "models" / ".running" / "adapter.safetensors").exists()


def test_restore_does_not_let_a_removed_person_back_in_or_shut_a_new_one_out(store, file):
    store.users.add("owner")
    _, removed = store.users.add("ada")
    backup.backup(file)
    store.users.remove("ada")
    newcomer, key = store.users.add("ben")
    assert backup.restore(file).users_from_backup == ()
    assert store.users.with_key(removed) is None
    assert store.users.with_key(key) == newcomer


def test_restoring_into_a_new_home_revives_no_link_and_prints_the_owners(workspace, tmp_path, file, cli, monkeypatch):
    keys = [workspace.store.users.add(name)[1] for name in ("Ada", "Ben", "Cy")]
    workspace.store.users.remove("Cy")
    assert paraphrase.backup(str(file)).users == 2
    workspace.store.users.remove("Ben")
    monkeypatch.setenv("PARAPHRASE_HOME", str(tmp_path / "new"))
    restored, users = cli("restore", file, "--port", 9000), Store(Settings()).users
    assert [users.with_key(key) for key in keys] == [None, None, None]
    _, new_key = restored.out.split(":9000/?key=")
    assert users.with_key(new_key.strip()) == ("Ada", "owner")
    assert "do not work here: Ben." in restored.err
    assert users.active() == [("Ada", "owner"), ("Ben", "annotator")]


def test_stored_lists_count_as_work_to_save_and_not_to_overwrite(workspace, home, file):
    (home / "lists").mkdir(parents=True)
    (home / "lists" / "faq.npz").write_bytes(b"list")
    assert [backup.backup(file).lists for _ in range(2)] == [1, 1]
    (home / "lists" / "faq.npz").unlink()
    fill(workspace.store)
    with pytest.raises(InputError, match="holds stored lists"):
        backup.backup(file)


@pytest.mark.parametrize("moved", ["paraphrase.db", "paraphrase.db*"])
@pytest.mark.parametrize("asked_meanwhile", [False, True])
def test_a_running_app_follows_a_database_that_is_moved_aside_and_restored(filled, home, file, moved, asked_meanwhile):
    for path in list(home.glob(moved)):
        path.rename(home / f"damaged-{path.name}")
    if asked_meanwhile:
        with pytest.raises(UnavailableError, match="was moved or deleted"):
            fill(filled, "meanwhile")
        assert not filled.database.path.exists()
    assert run_process("restore", file).returncode == 0
    fill(filled, "afterwards")
    filled.database.close()
    restarted = Store(Settings())
    assert {project.name for project in restarted.projects.all()} == {"corrections", "tickets", "afterwards"}
    assert len(restarted.labels.final("afterwards")) == 3


def test_a_write_during_which_the_file_is_moved_is_not_reported_as_saved(filled, home, file):
    with pytest.raises(UnavailableError, match="was moved while"):
        filled.preferences.update("key", lambda _: str(filled.database.path.rename(home / "aside.db")))


def test_a_python_session_restores_over_a_database_that_it_had_open(filled, home, file):
    paraphrase.backup(file)
    (home / "paraphrase.db").unlink()
    paraphrase.restore(file)
    assert len(filled.labels.final("later")) == 3


def test_a_mistyped_home_costs_no_backup(filled, tmp_path, file, cli, monkeypatch):
    good, mistyped = file.read_bytes(), tmp_path / "hoem"
    monkeypatch.setenv("PARAPHRASE_HOME", str(mistyped))
    for target in file, tmp_path / "new.zip":
        refused = cli("backup", target)
        assert (refused.code, f"no database at {mistyped}" in refused.err) == (2, True)
    assert not mistyped.exists()
    cli("users", "list")  # makes an empty database there
    assert "holds no pairs or users" in cli("backup", file).err
    monkeypatch.setenv("PARAPHRASE_DATABASE_URL", f"sqlite:///{filled.database.path}")
    assert f"holds trained models and {mistyped} has none" in cli("backup", file).err
    assert file.read_bytes() == good


def rewrite(file, changes, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()} | changes
    with zipfile.ZipFile(file, "w", method, compresslevel=9) as new:
        for name, content in members.items():
            new.writestr(name, content)


def edit_database(file, statement):
    database = zipfile.ZipFile(file).extract(archive.DATABASE, file.parent / "edited")
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute(statement)
    rewrite(file, {archive.DATABASE: (file.parent / "edited" / archive.DATABASE).read_bytes()})


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 0xFF
    file.write_bytes(content)


SPOILED = {
    "missing": (lambda file: file.unlink(), "no file"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:-200]), "damaged"),
    "one byte changed": (flip_a_byte, "damaged"),
    "not a database": (lambda file: rewrite(file, {archive.DATABASE: b"text" * 500}), "damaged"),
    "broken links": (lambda file: edit_database(file, "DELETE FROM pairs"), "damaged"),
    "path outside": (lambda file: rewrite(file, {"models/../../escaped": b""}), "damaged"),
    "other compression": (lambda file: rewrite(file, {}, zipfile.ZIP_BZIP2), "damaged"),
    "newer format": (lambda file: rewrite(file, {archive.MANIFEST: '{"format": 2}'}), "newer version"),
    "newer schema": (lambda file: edit_database(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    "unpacks hugely": (lambda file: rewrite(file, {"models/x/zeros": bytes(70 * 2**20)}), "would unpack"),
}


@pytest.mark.parametrize(("spoil", "cause"), SPOILED.values(), ids=SPOILED)
def test_a_bad_archive_is_refused_and_changes_nothing(filled, home, file, cli, spoil, cause):
    before = state(filled), set(home.iterdir())
    spoil(file)
    result = cli("restore", file)
    assert result.code == 2
    assert cause in result.err
    assert (state(filled), set(home.iterdir())) == before


def test_a_failure_while_the_models_are_swapped_undoes_everything(store, home, file, cli, monkeypatch):
    add_model(home, "first")
    assert cli("backup", file).code == 0
    fill(store)
    add_model(home, "second")
    before, move, moves = state(store), shutil.move, []

    def third_move_fails(source, target):
        moves.append(source)
        if len(moves) == 3:
            raise OSError(28, "No space left on device")
        return move(source, target)

    monkeypatch.setattr(shutil, "move", third_move_fails)
    result = cli("restore", file)
    assert (result.code, "disk is full" in result.err) == (2, True)
    assert state(store) == before


@pytest.mark.parametrize("action", ["backup", "restore"])
def test_a_full_disk_gives_a_message_and_loses_nothing(filled, file, action):
    fill(filled, "large", pairs=3_000)
    before = state(filled), file.read_bytes(), set(file.parent.iterdir())
    result = run_process(action, file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)))
    assert result.returncode == 2
    assert "free space" in result.stderr
    assert "Traceback" not in result.stderr
    assert (state(filled), file.read_bytes(), set(file.parent.iterdir())) == before


def test_backup_never_overwrites_another_kind_of_file(filled, home, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    causes = {tmp_path / "notes.txt": "not a backup", filled.database.path: "database", home / "models/a.zip": "models"}
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            backup.backup(path)
    assert len(filled.labels.final("later")) == 3


def test_a_backup_restores_in_a_release_with_a_later_schema(store, tmp_path, file, monkeypatch):
    fill(store)
    backup.backup(file)
    release = tmp_path / "next release"
    shutil.copytree(app_root() / "db", release / "db")
    (release / "db" / "migrations" / "versions" / "9000_next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{schema.REVISION}'\n"
        "def upgrade():\n    op.execute(\"UPDATE projects SET guideline = 'migrated'\")\n"
    )
    monkeypatch.setattr(schema, "REVISION", "9000")
    monkeypatch.setattr(migration, "app_root", lambda: release)

    upgraded = Store(Settings())
    fill(upgraded, "later")
    backup.restore(file)
    projects = state(upgraded)[0]["projects"]
    assert [(row.name, row.guideline) for row in projects] == [("corrections", "migrated"), ("tickets", "migrated")]
    assert len(upgraded.labels.final("tickets")) == 3
