import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.files.reader import read_pairs, read_sentences
from paraphrase.files.table import MAX_BYTES, MAX_ROWS, Upload
from paraphrase.files.writer import FORMATS
from tests.support import ROOT

TABLE = {"a": str, "b": str, "label": int}, [["One sentence.", "Another one.", 1], ["A third.", "A fourth.", 0]]
FILES = [format.to_bytes(*TABLE) for format in FORMATS.values()]
PIECES = [
    *',;\t|"\n\r []{}:\0\ufeff',
    "a",
    "b",
    "label",
    "1",
    "0",
    "-1",
    "2.5",
    "(1, 4)",
    "two words",
    "sep=",
    "é",
    "²",
]
JSON_VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(PIECES),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*PIECES, "columns", "data"]), inner),
    max_leaves=12,
)

UNDER_A_CAP = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from paraphrase.files.reader import read_pairs
from paraphrase.errors import InputError
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        print(f"{path.name}:", {row.cause for row in read_pairs(path)})
    except InputError as error:
        print(error)
"""


def read_or_refuse(data, name="file.csv"):
    with suppress(InputError):
        file = read_pairs(Upload(name, data))
        rows = list(file)
        assert len(rows) == len(file)
        assert all(row.cause or row.pair.fault() is None for row in rows)
    with suppress(InputError):
        assert all(text.strip() for text in read_sentences(Upload(name, data)).sentences.values())


@settings(max_examples=300)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode()),
    st.sampled_from(["file.csv", "file.txt", "file.jsonl"]),
)
def test_any_bytes_are_read_or_refused(data, name):
    read_or_refuse(data, name)


@settings(max_examples=100)
@given(JSON_VALUES)
def test_any_json_is_read_or_refused(value):
    read_or_refuse(json.dumps(value).encode(), "file.json")


@settings(max_examples=200)
@given(st.sampled_from(FILES), st.floats(0, 1), st.binary(max_size=4), st.integers(0, 4))
def test_a_damaged_file_is_read_or_refused(data, where, patch, cut):
    start = int(where * len(data))
    read_or_refuse(data[:start] + patch + data[start + cut :])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufdfa", "spells out to 36,000 characters"),
        ("㌖", "spells out"),
        (".,;!", "900 punctuation"),
        ("a!", "900 punc"),
    ],
)
def test_a_text_of_too_many_tokens_costs_only_its_row(text, cause):
    heavy, good = read_pairs([((text * 2_000)[:2_000], "Short."), ("One.", "Two.")])
    assert cause in heavy.cause and good.cause is None


@pytest.mark.parametrize(
    "sentence",
    [
        "“No,” he said (twice). ",
        "今天下雨，商店关门了。",
        "ﾃﾞｰﾀﾍﾞｰｽは、今日も動きません…",
        "དེ་རིང་ཆར་པ་བབས་སོང་།",
        "วันนี้ฝนตกทำให้ร้านปิด ",
        "आज बारिश के कारण दुकान बंद है। ",
        "قال رسول الله ﷺ إنما الأعمال بالنيات وإنما لكل امرئ ما نوى. ",
    ],
)
def test_ordinary_text_of_full_length_is_within_every_limit(sentence):
    assert Pair((sentence * 2_000)[:2_000], "x").fault() is None


def write_workbook(path, rows, shared=""):
    """A small workbook, with other XML for its rows and shared strings."""
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    parts = {
        "xl/worksheets/sheet1.xml": [f"<worksheet {space}><sheetData>".encode(), *rows, b"</sheetData></worksheet>"],
        "xl/sharedStrings.xml": [f"<sst {space}><si><t>{shared}</t></si></sst>".encode()],
    }
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        book.add_worksheet().write("A1", "a shared string")
    original = zipfile.ZipFile(saved)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in original.namelist():
            with archive.open(name, "w") as part:
                part.writelines(parts.get(name) or [original.read(name)])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_input_past_each_limit_is_refused_within_a_gigabyte(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    with (folder / "large.csv").open("wb") as file:
        file.truncate(50 * MAX_BYTES)
    (folder / "rows.csv").write_text("a,b\n" + "x,y\n" * (MAX_ROWS + 1))
    (folder / "columns.csv").write_text("x," * 501)
    (folder / "line.csv").write_text("a,b\nx,y\n" + "," * 10_000_001)
    (folder / "text.csv").write_text("a,b\n" + "x" * 2001 + ",y\n")
    (folder / "nested.json").write_text("[" * 1_000_000)
    write_workbook(folder / "inflates.xlsx", [b" " * 2**20] * 401)
    write_workbook(folder / "corner.xlsx", [b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'])
    write_workbook(
        folder / "grid.xlsx", [b'<row><c r="SF1"><v>1</v></c></row>', b"<row><c><v>1</v></c></row>" * 20_000]
    )
    write_workbook(folder / "repeats.xlsx", [b'<row><c t="s"><v>0</v></c></row>' * 100_000], "x" * 100_000)
    repeated = pa.DictionaryArray.from_arrays(np.zeros(100_000, dtype=np.int32), ["x" * 500_000])
    pq.write_table(pa.table({"a": repeated}), folder / "repeats.parquet", store_schema=False, compression="zstd")
    pq.write_table(pa.table({"a": repeated, "b": repeated}), folder / "category.parquet", compression="zstd")
    pq.write_table(pa.table({"a": pa.nulls(MAX_ROWS + 1)}), folder / "rows.parquet")

    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP, folder], capture_output=True, text=True, cwd=ROOT)

    assert run.returncode == 0, run.stderr
    said = dict(line.split(": ", 1) for line in run.stdout.splitlines())
    for name, cause in {
        "large.csv": "larger than 200 MB",
        "rows.csv": "more than 1,000,000 rows",
        "columns.csv": "more than 500 columns",
        "line.csv": "line 3 has more than 10,000,000 characters",
        "text.csv": "the limit is 2,000",
        "nested.json": "nested too deeply",
        "inflates.xlsx": "more than 400 MB unpacked",
        "corner.xlsx": "more than 500 columns",
        "grid.xlsx": "more than 10,000,000 cells",
        "repeats.xlsx": "more than 400 MB unpacked",
        "repeats.parquet": "more than 400 MB unpacked",
        "category.parquet": "more than 400 MB unpacked",
        "rows.parquet": "more than 1,000,000 rows",
    }.items():
        assert cause in said[name], name
