"""The examples on the pages about the papers and about evaluation."""

import doctest
import re
import shlex
import shutil

import pytest

from tests.support import CASES, ROOT


@pytest.mark.slow
@pytest.mark.parametrize("page", ["paper-1.md", "paper-2.md", "evaluation.md"])
def test_the_commands_run(cli, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "clean.csv", "pairs.csv")
    block = re.search(r"```sh\n(.*?)\n```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]
    for line in block.splitlines():
        result = cli(*shlex.split(line)[1:])
        assert result.code == 0, (line, result.err)


def test_the_python_example_gives_what_it_shows():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "evaluation.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed
