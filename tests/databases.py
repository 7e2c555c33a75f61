"""Both databases for tests. Import the fixtures into a conftest.py; a test that names `store` runs on each.

`python -m tests.databases COMMAND...` runs a command, such as a benchmark, against a temporary PostgreSQL.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from paraphrase.core.settings import Settings
from paraphrase.store import Store
from tests.support import free_port, require


class PostgreSQL:
    """Debian's server, on a free loopback port, in a temporary folder. Only a benchmark needs it to `sync`."""

    def __init__(self, programs, *, sync=False):
        self.programs, self.sync = programs, sync
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="paraphrase-postgresql-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync={self.sync}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", options)

    def stop(self):
        """Without warning or checkpoint, as in a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate", "-w")

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres", name)
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self.programs / program, *arguments],
            cwd=self.folder,
            user=self.user,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


def postgresql_programs():
    return max((path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL(require(postgresql_programs(), "Debian's postgresql package")) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, home, monkeypatch):
    """An empty database of each kind in turn, set as PARAPHRASE_DATABASE_URL. Name it before `workspace`."""
    if request.param == "sqlite":
        url = f"sqlite:///{home / 'paraphrase.db'}"
    else:
        url = request.getfixturevalue("postgresql").new_database()
    monkeypatch.setenv("PARAPHRASE_DATABASE_URL", url)
    return url


@pytest.fixture
def store(database_url):
    store = Store(Settings())
    yield store
    store.database.engine.dispose()


if __name__ == "__main__":
    with PostgreSQL(postgresql_programs(), sync=True) as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"PARAPHRASE_DATABASE_URL": server.new_database()}))
