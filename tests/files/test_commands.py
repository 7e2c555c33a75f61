"""The commands give the user's own file back, and ask where they would have to guess."""

import json

import openpyxl
import pytest

import paraphrase
from paraphrase.errors import InputError
from tests.support import CASES

TICKETS = "Nr;Question;Prix\r\n1;Where is my café order?;-12,50\r\n2;Where is my café order?;3\r\n3;=1+1;x;y\r\n"


def described(path):
    rows = openpyxl.load_workbook(path)["Data"].iter_rows()
    return [[(cell.value, cell.data_type, cell.number_format) for cell in row] for row in rows]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tickets.csv").write_bytes(TICKETS.encode("cp1252"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["keep-formula.xlsx", "keep-types.xlsx", "keep-zeros.xlsx"])
def test_dedupe_takes_one_row_from_a_workbook_and_changes_no_cell(name, cli):
    assert cli("dedupe", CASES / name, "--kept-only", "--keep", "first", "--output", "clean.xlsx").code == 0
    before = described(CASES / name)
    assert described("clean.xlsx") == before[:3] + before[4:]


@pytest.mark.slow
def test_dedupe_filters_the_lines_of_a_csv_file(cli, tmp_path):
    assert cli("dedupe", "tickets.csv", "--kept-only", "--keep", "first", "--output", "clean.csv").code == 0
    kept = TICKETS.replace("2;Where is my café order?;3\r\n", "")
    assert (tmp_path / "clean.csv").read_bytes() == kept.encode("cp1252")


@pytest.mark.slow
def test_match_keeps_the_cells_of_both_workbooks(cli):
    mine, theirs = CASES / "keep-types.xlsx", CASES / "keep-zeros.xlsx"
    assert cli("match", mine, "--against", theirs, "--top", "2", "--output", "matches.xlsx").code == 0
    (header, first, *rows), written = described(mine), described("matches.xlsx")
    assert [row[:6] for row in written] == [header, *(row for row in (first, *rows) for _ in range(2))]
    assert (written[0][-1][0], written[1][-1]) == ("match_customer_no", (41, "n", "000000"))


def test_score_keeps_a_workbooks_cells_and_a_csv_files_dialect(cli, tmp_path):
    options = "--scorer", "tfidf", "--a", "1", "--b", "2", "--output"
    assert cli("score", CASES / "keep-types.xlsx", *options, "scores.xlsx").code == 0
    written = described("scores.xlsx")
    assert [row[:6] for row in written] == described(CASES / "keep-types.xlsx") and written[0][6][0] == "score"

    assert cli("score", "tickets.csv", *options, "scores.csv").code == 0
    lines = [line.split(";") for line in (tmp_path / "scores.csv").read_text("cp1252").splitlines()]
    assert [lines[1][1], *lines[1][-2:], lines[3][1], *lines[3][-2:]] == [
        *("Where is my café order?", "-12,50", ""),
        *("'=1+1", "x", "y"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["dedupe", "match --against tickets.csv", "score --scorer tfidf --a 1 --b 2"], ids=lambda line: line[:5]
)
def test_json_is_written_to_a_json_file_and_refused_for_a_workbook(command, cli, tmp_path):
    line = [*command.split(), "tickets.csv", "--json", "--output"]
    assert cli(*line, "x.json").code == 0 and len(json.loads((tmp_path / "x.json").read_text())) == 3
    assert cli(*line, "x.xlsx").code == 2 and not (tmp_path / "x.xlsx").exists()


def test_import_asks_what_two_labels_mean_and_imports_both_answers(cli, tmp_path, workspace):
    (tmp_path / "pairs.csv").write_text("a,b,label\nIt is shut.,It is closed.,Equivalent\nIt rains.,I am.,Distinct\n")
    asked = cli("import", "pairs.csv", "--project", "p")
    assert asked.code == 2 and "'Equivalent', 'Distinct'" in asked.err and "--same" in asked.err
    with pytest.raises(InputError, match=r"'Equivalent', 'Distinct'.*same="):
        paraphrase.import_pairs("pairs.csv", "p")
    assert cli("import", "pairs.csv", "--project", "p", "--same", "Equivalent").code == 0
    assert [item.label for item in workspace.store.labels.final("p")] == [1, 0]
