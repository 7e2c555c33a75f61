import os
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.support import MIRROR, require

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers share the cores, and torch's threads spin while they wait
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home, and an empty mirror so that no corpus is ever sought on the network."""
    for name in [name for name in os.environ if name.startswith("PARAPHRASE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PARAPHRASE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PARAPHRASE_MIRROR", str(tmp_path / "empty-mirror"))
    return tmp_path / "home"


@pytest.fixture
def mirror(home, monkeypatch):
    """The public data. Name this fixture before `workspace`."""
    monkeypatch.setenv("PARAPHRASE_MIRROR", str(require(MIRROR, "PARAPHRASE_MIRROR")))
    return MIRROR


@pytest.fixture
def workspace(home):
    from paraphrase.api.workspace import current_workspace

    return current_workspace()


@pytest.fixture
def tiny_model(workspace, tiny_base):
    """Makes a two-layer, untrained model the active one in this home, for processes started later too."""
    from tests.tiny import install

    return install(workspace, tiny_base)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    from tests.tiny import build_base

    return build_base(tmp_path_factory.mktemp("tiny-base"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process: `cli("compare", a, b)` has `.code`, `.out` and `.err`."""
    from paraphrase.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["paraphrase", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ending.value.code or 0, out=out, err=err)

    return run
