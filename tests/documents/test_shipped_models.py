"""`diff` with the models that ship."""

import json
import re

import pytest

import paraphrase
from tests.scorers.test_cases import ALLOWED
from tests.support import CASES, ROOT

pytestmark = pytest.mark.slow


def test_every_rewrite_has_its_expected_outcome():
    cases = map(json.loads, (CASES / "rewrites.jsonl").read_text(encoding="utf-8").splitlines())
    outcomes = [(case["name"], paraphrase.diff(case["a"], case["b"]).outcome, case["expect"]) for case in cases]
    assert len(outcomes) == 38 and [each for each in outcomes if each[1] not in ALLOWED[each[2]]] == []


def test_the_manuals_first_example_prints_what_it_shows(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = "# Terms\n\nThe landlord {} repair the boiler.\n\n| Plan | SSO |\n|---|---|\n| Team | {} |\n"
    (tmp_path / "draft.md").write_text(document.format("shall", "Yes"))
    (tmp_path / "rewrite.md").write_text(document.format("must", "No"))
    shown = re.search(r"```text\n(.*?)```", (ROOT / "docs/diff.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert cli("diff", "draft.md", "rewrite.md").out == shown
