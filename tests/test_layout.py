"""The rules of docs/code.md that import-linter cannot see."""

import ast
import re
from collections import Counter

from tests.support import ROOT

PACKAGE = ROOT / "paraphrase"
SCRIPTS = [ROOT / "app.py", *(ROOT / "pages").glob("*.py")]
FACES = [*SCRIPTS, *(path for face in ("cli", "ui", "http", "library") for path in (PACKAGE / face).rglob("*.py"))]
SOURCE = [*SCRIPTS, *PACKAGE.rglob("*.py")]


def nodes(paths, kind):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, kind):
                yield f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", node


def test_the_pages_import_only_faces_services_and_core():
    imported = {node.module.split(".")[1] for _, node in nodes(SCRIPTS, ast.ImportFrom) if "paraphrase." in node.module}
    assert imported <= {"ui", "http", "services", "core", "errors"}


def test_a_face_passes_the_workspace_on_and_reaches_for_none_of_its_parts():
    uses = [
        (place, node.attr)
        for place, node in nodes(FACES, ast.Attribute)
        if re.fullmatch(r"(self\._?)?(work)?space(\(\))?", ast.unparse(node.value))
    ]
    assert uses
    assert [(place, part) for place, part in uses if part not in ("settings", "jobs")] == []


def test_one_rule_sets_a_score_against_a_threshold():
    places = [
        place.split(":")[0]
        for place, node in nodes(SOURCE, ast.Compare)
        if isinstance(node.ops[0], ast.GtE) and "threshold" in ast.unparse(node.comparators[0])
    ]
    assert places == ["paraphrase/core/decision.py"]


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes(SOURCE, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
