"""Rules about the whole tree that import-linter cannot see."""

import ast
import tomllib

from packaging.requirements import Requirement

from tests.support import ROOT


def test_one_rule_sets_a_score_against_a_threshold():
    places = [
        path.relative_to(ROOT).as_posix()
        for path in [*(ROOT / "pages").glob("*.py"), *(ROOT / "paraphrase").rglob("*.py")]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.GtE)
        and "threshold" in ast.unparse(node.comparators[0])
    ]
    assert set(places) == {"paraphrase/core/decision.py"}


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ranges = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    assert pins.keys() == ranges.keys()
    assert [name for name, version in pins.items() if version not in ranges[name]] == []
