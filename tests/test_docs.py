"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from difflib import SequenceMatcher

import numpy as np
import pytest

import paraphrase
from paraphrase.scorers.kinds import KINDS
from paraphrase.scorers.models import ModelRecord
from tests.support import CASES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs" / "reference.md"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [ROOT / "README.md", REFERENCE, ROOT / "docs" / "verdicts.md"], ids=lambda page: page.name
)
def test_the_python_examples_give_what_they_show(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.slow
def test_the_commands_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "clean.csv", "pairs.csv")
    lines = re.search(r"```sh\n(.*?)\n```", REFERENCE.read_text(encoding="utf-8"), re.DOTALL)[1].splitlines()
    for line in lines:
        result = cli(*shlex.split(line)[1:])
        assert result.code == 0, (line, result.err)
    assert all((tmp_path / name).stat().st_size for name in ("scores.csv", "tickets.parquet", "today.zip"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_package_and_its_command_line_import_nothing_slow():
    script = "import sys, paraphrase.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"numpy", "torch", "streamlit", "sqlalchemy", "nltk", "pydantic"} & set(loaded)


def test_the_new_kind_in_the_map_of_the_code_scores(workspace, monkeypatch):
    monkeypatch.setitem(KINDS, "overlap", None)
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "code.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    exec(
        f"from __future__ import annotations\n{example}", {"KINDS": KINDS, "np": np, "SequenceMatcher": SequenceMatcher}
    )
    (folder := workspace.models.folder / "letters").mkdir(parents=True)
    ModelRecord("overlap", "", 0).write(folder)
    assert paraphrase.score([("abcd", "abcx")], scorer="letters").tolist() == [0.75]
