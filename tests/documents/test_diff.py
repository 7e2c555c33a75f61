"""The service and its faces, on an untrained model: at a threshold of 1 it passes only identical sentences."""

import io
import json
import sys

import pytest
import requests

import paraphrase
from paraphrase.api import diff as service
from paraphrase.text.embeddings import Embedder
from tests.access.api import serving_api
from tests.documents.fakes import BagOfWords

DRAFT = "The café opens at nine.\nThe fee is 80.\nDogs are welcome.\n"
REWRITE = "Dogs are welcome. The café opens at nine.\n\nThe fee is 180."


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(Embedder, "sentences", BagOfWords())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(DRAFT.encode())
    (tmp_path / "b.txt").write_bytes(REWRITE.encode())


def test_the_command_names_the_lines_and_exits_1(tiny_model, cli):
    result = cli("diff", "a.txt", "b.txt", "--threshold", 1)
    assert (result.code, result.out.splitlines()) == (
        1,
        [
            "Changed at a.txt:2 and b.txt:3",
            "  - The fee is 80.",
            "  + The fee is 180.",
            "  ! 80 became 180.",
            "",
            "Not the same facts: 1 changed, 2 identical.",
        ],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_another_way_is_the_same_and_needs_no_model(cli, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DRAFT.replace("\n", "\r\n").encode(encoding))))
    result = cli("diff", "a.txt", "-")
    assert (result.code, result.out) == (0, "Same facts: 3 identical.\n")


def test_the_command_python_and_http_give_one_result(tiny_model, workspace, cli):
    expected = paraphrase.diff(DRAFT, REWRITE, threshold=1.0).to_json()
    assert [(each["a"], each["b"], each["b_span"]) for each in expected["differences"]] == [("80", "180", [54, 57])]
    assert json.loads(cli("diff", "a.txt", "b.txt", "--threshold", 1, "--json").out) == expected
    with serving_api(workspace) as url:
        assert requests.post(f"{url}/diff", json={"a": DRAFT, "b": REWRITE, "threshold": 1}).json() == expected
        assert requests.post(f"{url}/diff", json={"a": DRAFT, "b": " "}).status_code == 422


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "second document is empty"),
        (b"\n---\n", "second document is empty"),
        (b"%PDF-1.7", "bad.txt: it is a PDF file"),
        (b"PK\x03\x04word/document.xml", "bad.txt: it is an Office file"),
        (b"{\\rtf1 Hello}", "bad.txt: it is an RTF file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not text"),
        (b"x" * 50_001, "50,001 characters and the limit is 50,000"),
        (b"x" * 300_000, "bad.txt: it has more than 50,000 characters"),
        ("\ufdfa".encode() * 900, "mostly symbols"),
        (b"- x\n" * 2_001, "2,001 sentences or lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_exits_2_with_its_cause(cli, tmp_path, data, cause):
    (tmp_path / "bad.txt").write_bytes(data)
    result = cli("diff", "a.txt", "bad.txt", "--json")
    assert (result.code, result.out) == (2, "") and cause in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.txt", "missing.txt"], "missing.txt: it cannot be opened"),
        (["-", "-"], "only one of the documents"),
        (["a.txt", "b.txt", "--scorer", "tfidf"], "--scorer strict"),
        (["a.txt", "b.txt", "--scorer", "neural"], "--scorer strict"),
        (["a.txt", "b.txt", "--threshold", "2"], "between 0 and 1"),
    ],
)
def test_a_bad_argument_exits_2_with_its_cause(cli, arguments, cause):
    result = cli("diff", *arguments)
    assert result.code == 2 and cause in result.err


def test_progress_is_reported_and_can_cancel(tiny_model, workspace):
    def cancel(note, done=0, total=None):
        raise InterruptedError(note, total)

    with pytest.raises(InterruptedError, match="Comparing sentences"):
        service.diff(DRAFT, REWRITE, progress=cancel)
