"""The rule of docs/code.md that import-linter cannot see."""

import ast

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
