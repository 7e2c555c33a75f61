"""A table that is given back is the user's own: text files, JSON and Parquet."""

import csv
import datetime
import io
import json
import os
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paraphrase.errors import InputError
from paraphrase.files.columns import Choice
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.reader import read_pairs, read_sentences
from paraphrase.files.replacing import replacing
from paraphrase.files.table import Upload
from paraphrase.files.writer import SUFFIXES, format_of
from tests.support import ROOT


def table(content, name="list.csv"):
    data = content.encode() if isinstance(content, str) else content
    return read_sentences(Upload(name, data), Choice(columns=("question",))).table


def without(source, *removed, format=None):
    rows = [OutputRow(line) for line, _, _ in source.rows() if line not in removed]
    return Output(source, rows).to_bytes(SUFFIXES[format or source.format])[0]


def marked(source, format=None):
    rows = [OutputRow(line, [line]) for line, _, _ in source.rows()]
    return Output(source, rows, {"line": int}).to_bytes(SUFFIXES[format or source.format])[0]


def cells(data, delimiter=",", encoding="utf-8-sig"):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=delimiter))


def parquet(frame):
    pq.write_table(frame, sink := io.BytesIO())
    return sink.getvalue()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;|\t")
@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16-be", "\ufeff")]
)
def test_a_filter_copies_every_other_line_byte_for_byte(encoding, mark, delimiter, newline):
    before = ["Questions of March", "", "id~question~price", '"1"~Où est le café?~-12.50', ""]
    removed = ['2~"Two', 'lines"~3']
    after = ['3~ "spaced" ~=1+1', "4~One~too~many", "5~Short"]

    def saved(lines):
        return (mark + newline.join(lines).replace("~", delimiter)).encode(encoding)

    assert without(table(saved(before + removed + after)), 6) == saved(before + after)


def test_a_list_that_loses_its_first_line_keeps_its_byte_order_mark():
    listed = read_sentences(Upload("list.txt", "\ufeffOne, two\r\n\r\n=Three\r\n".encode()))
    assert without(listed.table, 1) == "\ufeff\r\n=Three\r\n".encode()


def test_added_columns_keep_the_separator_and_encoding_and_guard_only_formulas():
    source = table("question;price;note\nOù ça?;-12,50;=1+1\nNon;+3;-x\n".encode("cp1252"))
    assert marked(source) == "question;price;note;line\nOù ça?;-12,50;'=1+1;2\nNon;+3;'-x;3\n".encode("cp1252")


def test_blank_and_repeated_headings_go_back_as_they_were():
    assert marked(table(",question,n,n,line\n0,One?,1,2,3\n")).startswith(b",question,n,n,line (2),line\n")


def test_standard_output_is_utf8_with_commas_unless_it_is_a_filter():
    source = table(data := "question;n\nOù ça?;1\n".encode("cp1252"))
    Output(source, [OutputRow(2, [2])], {"line": int}).write(added := io.BytesIO(), SUFFIXES["csv"])
    Output(source, [OutputRow(2)]).write(filtered := io.BytesIO(), SUFFIXES["csv"])
    assert (added.getvalue(), filtered.getvalue()) == ("question,n,line\r\nOù ça?,1,2\r\n".encode(), data)


def test_letters_that_the_files_encoding_lacks_make_it_utf8():
    source, other = table("question;n\nOù ça?;1\n".encode("cp1252")), table("question,answer\nGdzie?,Łódź\n")
    data, notes = Output(source, [OutputRow(2, (), 2)], other=other).to_bytes(SUFFIXES["csv"])
    assert cells(data, ";")[1] == ["Où ça?", "1", "Gdzie?", "Łódź"] and "UTF-8" in notes[0]


def test_ragged_rows_unclosed_quotes_and_long_cells_are_copied_whole():
    long = "x" * 200_000
    source = table(f'id,question,note\n1,One,two,three\n2,"Not closed,"a, b"\n3,Long,{long}\n4,Short\n')
    assert cells(marked(source)) == [
        ["id", "question", "note", "column 4", "line"],
        ["1", "One", "two", "three", "2"],
        ["2", '"Not closed', "a, b", "", "3"],
        ["3", "Long", long, "", "4"],
        ["4", "Short", "", "", "5"],
    ]
    with pytest.raises(InputError, match="Row 4 does not fit in a workbook"):
        marked(source, "xlsx")


def test_a_row_whose_end_cannot_be_known_is_refused_by_its_line():
    with pytest.raises(InputError, match=r"list.csv: line 3: a quotation mark is not closed"):
        table('id,question,note\n1,One,a\n2,"It begins here\nand goes on,b\n3,Three,c\n')


RECORDS = [
    {"question": "One?", "id": 2**60 + 1, "price": 1.0, "seen": None, "meta": {"from": "a mail", "tags": [1]}},
    {"question": "Two?"},
    {"question": None, "line": "mine"},
]


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_json_keeps_its_types_nulls_and_absent_fields(format):
    def parsed(data):
        return json.loads(data) if format == "json" else list(map(json.loads, data.splitlines()))

    source = table(json.dumps(RECORDS), "list.json")
    assert repr(parsed(without(source, 2, format=format))) == repr([RECORDS[0], RECORDS[2]])
    assert parsed(marked(source, format)) == [
        RECORDS[0] | {"line": 1},
        RECORDS[1] | {"line": 2},
        {"question": None, "line (2)": "mine", "line": 3},
    ]


def test_a_line_that_is_not_json_is_kept():
    source = table(text := '{"question": "Café?", "n": 1.50}\n{"question": "Cut sh\n', "list.jsonl")
    assert without(source) == text.encode()
    assert json.loads(marked(source).splitlines()[1]) == {"question": '{"question": "Cut sh', "line": 2}


TYPED = pa.table(
    {
        "question": pa.array(["One?", "Two?", None], pa.large_string()),
        "other": ["Uno?", "Dos?", None],
        "id": pa.array([2**63 + 1, 2, None], pa.uint64()),
        "price": pa.array([Decimal("-12.50"), None, None], pa.decimal128(6, 2)),
        "at": pa.array([1, 2, None], pa.timestamp("ns", "Europe/Oslo")),
        "kind": pa.array(["a", "b", None]).dictionary_encode(),
        "ratio": pa.array([float("inf"), 0.1, None], pa.float32()),
        "meta": [{"label": 1, "text": "in an object"}, None, None],
    }
)


def test_parquet_keeps_its_types_and_a_row_of_nulls():
    source = table(parquet(TYPED), "list.parquet")
    assert pq.read_table(io.BytesIO(without(source, 2))).equals(TYPED.take([0, 2]))
    assert pq.read_table(io.BytesIO(marked(source))).equals(TYPED.append_column("line", [[1, 2, 3]]))


def test_the_other_tables_columns_keep_their_types():
    source, other = table("question\nEins?\nZwei?\n"), table(parquet(TYPED), "faq.parquet")
    output = Output(source, [OutputRow(2, (), 2), OutputRow(2, (), 1), OutputRow(3)], other=other)
    written = pq.read_table(io.BytesIO(output.to_bytes(SUFFIXES["parquet"])[0]))
    assert written.drop(["question"]).rename_columns(TYPED.column_names).equals(TYPED.take([1, 0, None]))


def test_a_pandas_index_survives_in_parquet():
    frame = pd.DataFrame({"question": ["One?", "Two?"], "n": pd.array([None, 2], "Int64")}, index=["x", "y"])
    written = pd.read_parquet(io.BytesIO(without(table(frame.to_parquet(), "list.parquet"), 1)))
    pd.testing.assert_frame_equal(written, frame.iloc[1:])


def test_scores_layout_puts_the_pair_first_and_keeps_the_other_columns_types():
    file = read_pairs(Upload("pairs.parquet", parquet(TYPED.drop(["meta"]))), Choice("question", "other", "none"))
    rows = [OutputRow(row.line, [0.5]) for row in file]
    output = Output(file.table, rows, {"ratio": float}, lead={"a": file.a, "b": file.b})
    written = pq.read_table(io.BytesIO(output.to_bytes(SUFFIXES["parquet"])[0]))
    assert written.column_names == ["a", "b", "ratio", "id", "price", "at", "kind", "ratio (2)"]
    assert written.drop(["ratio"]).columns == TYPED.drop(["meta"]).columns


def test_values_keep_their_types_from_one_format_to_another():
    day = datetime.datetime(2024, 3, 1)
    frame = pa.table({"question": ["=One?"], "n": [7], "id": [2**60 + 1], "day": [day], "ok": [True], "no": [None]})
    source = table(parquet(frame), "list.parquet")
    _, row = openpyxl.load_workbook(io.BytesIO(without(source, format="xlsx"))).active.iter_rows()
    assert [cell.value for cell in row] == ["=One?", 7, str(2**60 + 1), day, True, None] and row[0].data_type == "s"
    assert json.loads(without(source, format="json")) == [frame.to_pylist()[0] | {"day": "2024-03-01"}]
    assert cells(without(source, format="csv"))[1] == ["'=One?", "7", str(2**60 + 1), "2024-03-01", "true", ""]


def test_a_json_column_of_mixed_types_is_text_in_parquet():
    source = table(json.dumps([{"question": "One?", "id": 1}, {"question": "Two?", "id": "b"}]), "list.json")
    assert pq.read_table(io.BytesIO(without(source, format="parquet")))["id"].to_pylist() == ["1", "b"]


def test_json_goes_only_into_a_file_whose_name_allows_it():
    names = [format_of(Path(name), as_json=True).name for name in ("x.json", "x.jsonl", "x.out")]
    assert names == ["json", "jsonl", "jsonl"]
    with pytest.raises(InputError, match=r"JSON cannot be written to x\.xlsx"):
        format_of(Path("x.xlsx"), as_json=True)


KILLED = """
import os, signal, sys, pathlib
from paraphrase.files.replacing import replacing
with replacing(pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
def test_a_killed_runs_draft_is_removed_and_a_live_one_is_not(tmp_path):
    path = tmp_path / "clean[1].csv"
    assert subprocess.run([sys.executable, "-c", KILLED, path], cwd=ROOT).returncode == -signal.SIGKILL
    [stale] = tmp_path.iterdir()
    (mine := tmp_path / "clean[1].csv.notes.partial").touch()
    with replacing(path) as slow:
        assert not stale.exists()
        with replacing(path) as quick:
            quick.write(b"quick")
        slow.write(b"slow")
    assert path.read_bytes() == b"slow" and set(tmp_path.iterdir()) == {path, mine}
