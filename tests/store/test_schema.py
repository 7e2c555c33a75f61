import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from paraphrase.core.settings import Settings, app_root
from paraphrase.errors import InputError, UnavailableError
from paraphrase.store import Store, migration, schema
from paraphrase.store.database import Database
from tests.store import released
from tests.store.projects import answer, fill

OPEN = """
import sys
from paraphrase.api.workspace import Workspace
Workspace().store.preferences.update("starts", lambda starts: (starts or 0) + 1)
print("alembic" in sys.modules)
"""

NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9999", "{}"
def upgrade():
    copying = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table("pairs", recreate="always" if copying else "auto") as pairs:
        pairs.add_column(sa.Column("language", sa.Text))
    {}
"""


def test_the_revisions_make_exactly_the_declared_tables(store):
    assert ScriptDirectory(str(app_root() / "db" / "migrations")).get_current_head() == schema.REVISION
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.slow
def test_processes_may_start_at_once_and_a_later_one_needs_no_alembic(store):
    processes = [subprocess.Popen([sys.executable, "-c", OPEN], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert subprocess.check_output([sys.executable, "-c", OPEN], text=True).strip() == "False"
    assert store.preferences.get("starts") == 4


def test_a_newer_database_is_refused(store):
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match=r"newer version.*Upgrade"):
        Store(Settings()).preferences.set("key", 1)
    assert store.preferences.get("key") is None


def test_a_newer_file_is_left_byte_for_byte(workspace, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "paraphrase.db")) as file:
        file.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')")
    before = (home / "paraphrase.db").read_bytes()
    with pytest.raises(UnavailableError, match="newer"):
        workspace.store.projects.all()
    assert (home / "paraphrase.db").read_bytes() == before


@pytest.mark.parametrize("ending", ["", "op.execute('SELECT nonsense')"])
def test_an_upgrade_backs_up_first_and_keeps_every_label_even_if_it_fails(store, home, tmp_path, monkeypatch, ending):
    fill(store, 2)
    answer(store, 0, "same")
    present = schema.REVISION
    shutil.copytree(app_root() / "db", tmp_path / "db")
    (tmp_path / "db/migrations/versions/next.py").write_text(NEXT_REVISION.format(present, ending))
    monkeypatch.setattr(migration, "app_root", lambda: tmp_path)
    monkeypatch.setattr(schema, "REVISION", "9999")
    if ending:
        with pytest.raises(UnavailableError):
            Store(Settings()).projects.all()
    else:
        Store(Settings()).projects.all()
    assert len(list((home / "backups").glob("*before-upgrade*"))) == 1
    assert [each.label for each in store.labels.final("p")] == [1, None]
    with store.database.read() as connection:
        assert migration.revision(connection) == (present if ending else "9999")
        assert ("language" in connection.exec_driver_sql("SELECT * FROM pairs").mappings().first()) != bool(ending)


@pytest.mark.parametrize("revision", [path.stem for path in released.FOLDER.glob("*.sqlite")])
def test_a_filled_database_of_each_released_schema_opens_whole(workspace, home, revision):
    home.mkdir()
    shutil.copy(released.FOLDER / f"{revision}.sqlite", home / "paraphrase.db")
    released.check(workspace.store)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2", "postgresql+asyncpg"])
def test_any_spelling_of_a_postgresql_url_works(postgresql, scheme):
    url = postgresql.new_database().replace("postgresql", scheme, 1)
    assert Store(Settings(database_url=url)).projects.get("corrections").id == 1


@pytest.mark.parametrize(
    "url", ["labels.db", "mysql://me:secret@localhost/x", "sqlite://", "postgresql://a:secret@b:c/d"]
)
def test_an_unusable_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="Write it as") as refusal:
        Database(Settings(database_url=url))
    assert "secret" not in str(refusal.value)
