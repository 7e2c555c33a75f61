import csv
import io
import json
import subprocess
import sys
import zipfile
from itertools import count

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from paraphrase.api.exports import project_table
from paraphrase.api.imports import import_file, import_rows
from paraphrase.core.pair import Pair
from paraphrase.files.reader import read_pairs
from paraphrase.files.table import Upload
from paraphrase.files.writer import FORMATS
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Event
from tests.support import CASES, ROOT

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
ANSWERS = {"annotator-is-a-number.csv": ["--same", "Same intent"]}
RECEIPTS = {
    "composed-and-decomposed.csv": {"duplicates": 1},
    "label-with-an-error.csv": {"rejected": [{"line": 4, "cause": "the label '#DIV/0!' is neither yes nor no"}]},
}
AWKWARD = [*"=+-@'\",;\t\r\n |\\\x01\x1f\x85\u2028\ufeff", "_x000D_", "<r>", "</r>", "NA", "1", "a", "label", "é", "🎉"]
TEXTS = (st.text(min_size=1) | st.lists(st.sampled_from(AWKWARD), min_size=1).map("".join)).filter(
    lambda text: Pair(text, text).fault() is None
)
ROWS = st.builds(
    NewPair,
    st.builds(Pair, TEXTS, TEXTS),
    st.sampled_from([0, 1, None]),
    st.dictionaries(st.sampled_from(["id", "score", "is_duplicate", "sentence1", "sentence2", "=x"]), TEXTS),
)
NAMES = map(str, count())

KILLED_BEFORE_COMMIT = """
import os, signal, sqlalchemy as sa
from paraphrase.cli import main

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("INSERT INTO events"):
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


def exported(cli, *options):
    return [
        json.loads(line) for line in cli("export", "--project", "p", "--format", "jsonl", *options).out.splitlines()
    ]


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "pairs" in case])
def test_each_case_imports_as_expected_and_only_once(name, cli):
    case = EXPECTED[name]
    line = ["import", CASES / name, "--project", "p", "--json", *ANSWERS.get(name, ())]
    result = cli(*line)
    receipt = json.loads(result.out)
    assert (result.code, receipt["added"]) == (0, len(case["pairs"]))
    case = case | RECEIPTS.get(name, {})
    assert (receipt["duplicates"], receipt["rejected"]) == (case.get("duplicates", 0), case.get("rejected", []))
    again = json.loads(cli(*line).out)
    assert (again["added"], again["labels"]) == (0, 0)
    assert [{key: row[key] for key in ("a", "b", "label")} for row in exported(cli)] == case["pairs"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unclear-columns.csv", ["source, draft, final", "--a and --b"]),
        ("graded-labels.csv", ['"label"', "--positive-from", "--label none"]),
        ("annotator-is-a-number.csv", ['"choice"', "'Same intent', 'Other intent'", "--same"]),
        ("entailment-as-numbers.csv", ["0 is entailment", "backwards", "--same"]),
        ("missing.csv", ["cannot be opened"]),
    ],
)
def test_a_refused_file_makes_no_project(name, words, cli, workspace):
    result = cli("import", CASES / name, "--project", "p")
    assert (result.code, result.out) == (2, "")
    assert all(word in result.err for word in words)
    assert [project.name for project in workspace.store.projects.all()] == ["corrections"]


def test_the_receipt_names_a_conflict_and_the_first_label_stands(cli, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("id,a,b,label\n007,One thing,Another,1\n008,Another,One thing,0\n")
    assert cli("import", path, "--project", "p").out.splitlines() == [
        "p: 1 pair added, 1 label imported, 1 duplicate skipped, 1 conflicting label.",
        'Line 3: the label is "different" but the pair is already labelled "same".',
    ]
    assert exported(cli) == [{"a": "One thing", "b": "Another", "label": 1, "id": "007"}]


def test_a_tie_has_no_final_label_but_every_event_is_exported(cli, workspace):
    cli("import", CASES / "clean.csv", "--project", "p", "--annotator", "first")
    key = workspace.store.labels.final("p")[0].id
    workspace.store.labels.record("p", [Event(key, "second", "different", note="=why")])
    assert [row["label"] for row in exported(cli)] == [None, 0, 1]
    *imported, last = exported(cli, "--events")
    assert [event["annotator"] for event in imported] == ["first"] * 3
    assert (last["annotator"], last["answer"], last["note"]) == ("second", "different", "=why")
    assert last["created_at"].endswith("+00:00")


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(ROWS, min_size=1, max_size=6, unique_by=lambda row: row.pair.key()))
@example(rows=[NewPair(Pair("a", "b")), NewPair(Pair("<r>x</r>", " '=_x0041_\r\n"), 1, {"id": "-1"})])
def test_export_then_import_gives_back_the_same_project(format, rows, workspace):
    store, first, second = workspace.store, next(NAMES), next(NAMES)
    import_rows(workspace, first, rows, "generated")
    data = FORMATS[format].to_bytes(*project_table(workspace, first))
    import_file(workspace, second, read_pairs(Upload(f"export.{format}", data)))
    assert [(item.pair, item.label, item.extra) for item in store.labels.items(second)] == [
        (row.pair, row.label, row.extra or {}) for row in rows
    ]


def test_a_spreadsheet_finds_no_formula_in_an_export():
    table = {"=name": str, "b": str}, [["=1+1", "@home"], ["+1+A1", " -1"], ["{=A1}", "it's fine"]]
    cells = list(csv.reader(io.StringIO(FORMATS["csv"].to_bytes(*table).decode("utf-8-sig"))))
    assert cells == [["'=name", "b"], ["'=1+1", "'@home"], ["'+1+A1", "' -1"], ["{=A1}", "it's fine"]]
    sheet = zipfile.ZipFile(io.BytesIO(FORMATS["xlsx"].to_bytes(*table))).read("xl/worksheets/sheet1.xml")
    assert sheet.count(b't="inlineStr"') == 8 and b"<f" not in sheet


@pytest.mark.parametrize("text", ["a;=1+1;b", 'a; "@x', "a\n=1+1", "a;'=1"])
def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula_either(text):
    data = FORMATS["csv"].to_bytes({"a": str, "b": str}, [[text, text]])
    cells = [cell for line in data.decode().splitlines() for cell in line.split(";")]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(("=", "@"))]
    assert [row.pair for row in read_pairs(Upload("export.csv", data))] == [(text, text)]


def test_a_json_export_is_one_document_and_a_private_file_stays_private(cli, tmp_path):
    cli("import", CASES / "clean.csv", "--project", "p")
    (path := tmp_path / "p.json").touch(0o600)
    cli("export", "--project", "p", "--output", path)
    assert json.loads(path.read_text()) == EXPECTED["clean.csv"]["pairs"]
    assert path.stat().st_mode & 0o777 == 0o600
    cli("export", "--project", "p", "--json", "--output", path)
    assert json.loads(path.read_text()) == EXPECTED["clean.csv"]["pairs"]


def test_no_output_lands_on_the_database_or_the_models(cli, workspace, home, tmp_path):
    cli("import", CASES / "clean.csv", "--project", "p")
    database = workspace.store.database.path
    (link := tmp_path / "link.csv").symlink_to(database)
    (home / "models" / "mine").mkdir(parents=True)
    for target in (database, f"{database}-wal", link, home / "models" / "mine" / "model.json"):
        for line in (["export", "--project", "p"], ["score", CASES / "clean.csv", "--scorer", "tfidf"]):
            result = cli(*line, "--output", target)
            assert result.code == 2 and "the workbench's" in result.err
    assert exported(cli) == EXPECTED["clean.csv"]["pairs"]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def rows():
        yield ["x"]
        raise OSError("No space left on device")

    (path := tmp_path / "pairs.csv").write_text("old")
    with pytest.raises(OSError, match="No space"):
        FORMATS["csv"].to_file(path, {"a": str}, rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def exports(cli, tmp_path):
    cli("import", CASES / "clean.csv", "--project", "p")
    cli("import", CASES / "stray-quotes.tsv", "--project", "p", "--label", "none")
    for format in FORMATS:
        assert cli("export", "--project", "p", "--output", tmp_path / f"p.{format}").code == 0
    pairs = EXPECTED["clean.csv"]["pairs"] + EXPECTED["stray-quotes.tsv"]["pairs"]
    return tmp_path, [pair["a"] for pair in pairs], [1, 0, 1, None, None, None]


def test_exports_load_in_pandas(exports):
    folder, texts, labels = exports
    for frame in (
        pd.read_csv(folder / "p.csv"),
        pd.read_json(folder / "p.jsonl", lines=True),
        pd.read_excel(folder / "p.xlsx"),
        pd.read_parquet(folder / "p.parquet"),
    ):
        assert (list(frame["a"]), [None if pd.isna(label) else label for label in frame["label"]]) == (texts, labels)


@pytest.mark.slow
def test_exports_load_in_hugging_face_datasets(exports, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    folder, texts, labels = exports
    for builder, name in (("csv", "p.csv"), ("json", "p.jsonl"), ("parquet", "p.parquet")):
        table = datasets.load_dataset(builder, data_files=str(folder / name), cache_dir=str(folder / "cache"))["train"]
        assert (list(table["a"]), list(table["label"])) == (texts, labels)


@pytest.mark.slow
def test_an_import_killed_midway_leaves_nothing_and_can_be_repeated(cli, tmp_path):
    cli("import", CASES / "clean.csv", "--project", "p")
    (path := tmp_path / "many.csv").write_text("a,b,label\n" + "".join(f"Row {n},Line {n},1\n" for n in range(12_000)))
    arguments = ["import", path, "--project", "p", "--json"]
    assert subprocess.run([sys.executable, "-c", KILLED_BEFORE_COMMIT, *arguments], cwd=ROOT).returncode == -9
    assert exported(cli) == EXPECTED["clean.csv"]["pairs"]
    assert json.loads(cli(*arguments).out)["added"] == 12_000
