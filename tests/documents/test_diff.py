"""The use case and its faces, on an untrained model: at a threshold of 1 it passes only identical sentences."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

import paraphrase
from paraphrase.api import diff as api
from paraphrase.errors import InputError
from paraphrase.text.embeddings import Embedder
from tests.access.api import serving_api
from tests.documents.fakes import BagOfWords, SameWords
from tests.documents.samples import deleted, inserted, paragraph, word_file

ROOT = Path(__file__).parents[2]
DRAFT = "The café opens at nine.\nThe fee is 80.\nDogs are welcome.\n"
REWRITE = "Dogs are welcome. The café opens at nine.\n\nThe fee is 180."
STEPS, SWAPPED = "1. Back up.\n2. Migrate.\n", "1. Migrate.\n2. Back up.\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(Embedder, "sentences", BagOfWords())
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.txt": DRAFT, "b.txt": REWRITE, "steps.md": STEPS, "swapped.md": SWAPPED}.items():
        (tmp_path / name).write_bytes(text.encode())


def test_the_command_prints_the_changed_then_the_unsure_then_the_passed(cli, monkeypatch):
    monkeypatch.setattr("paraphrase.scorers.pipeline.NeuralScorer.judge", SameWords().judge)
    Path("a.md").write_text(f"Dogs are welcome.\n\n{STEPS}\nRun `ls -l` first.")
    Path("b.md").write_text(f"The dogs are welcome.\n\n{SWAPPED}\nRun `ls -a` first.")
    result = cli("diff", "a.md", "b.md")
    assert (result.code, result.out.splitlines()) == (
        1,
        [
            "Changed at a.md:6 and b.md:6",
            "  - Run ls -[-l-] first.",
            "  + Run ls -{+a+} first.",
            "  ! `ls -l` became `ls -a`.",
            "",
            "Moved at a.md:3 and b.md:4",
            "  - Back up.",
            "  + Back up.",
            "  ! Step 1 became step 2.",
            "",
            "Reworded at a.md:1 and b.md:1",
            "  - [-Dogs-] are welcome.",
            "  + {+The dogs+} are welcome.",
            "",
            "Not the same facts: 1 changed, 1 moved, 1 reworded, 1 identical.",
        ],
    )


@pytest.mark.parametrize(
    ("arguments", "code", "conclusion"),
    [
        (["steps.md", "steps.md"], 0, "Same facts: 2 identical."),
        (["steps.md", "swapped.md"], 1, "Unsure: 1 moved, 1 identical."),
        (["steps.md", "swapped.md", "--allow-unsure"], 0, "Unsure: 1 moved, 1 identical."),
        (["a.txt", "b.txt", "--allow-unsure"], 1, "Not the same facts: 1 changed, 2 identical."),
    ],
)
def test_only_a_sure_same_exits_0_unless_doubt_is_allowed(tiny_model, cli, arguments, code, conclusion):
    result = cli("diff", *arguments, "--quiet")
    assert (result.code, result.out, result.err) == (code, f"{conclusion}\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_another_way_is_the_same_and_needs_no_model(cli, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DRAFT.replace("\n", "\r\n").encode(encoding))))
    result = cli("diff", "a.txt", "-")
    assert (result.code, result.out) == (0, "Same facts: 3 identical.\n")


def test_a_change_in_a_word_file_is_placed_by_its_heading(tiny_model, cli):
    heading = paragraph("Fees", style="Heading1")
    Path("a.docx").write_bytes(word_file(heading, paragraph("The fee is £80.")))
    Path("b.docx").write_bytes(word_file(heading, paragraph("The fee is ", deleted("£80"), inserted("£90"), ".")))
    lines = cli("diff", "a.docx", "b.docx").out.splitlines()
    assert lines[:3] == ["Changed under “Fees”", "  - The fee is £[-80-].", "  + The fee is £{+90+}."]
    assert paraphrase.diff(Path("a.docx"), "<html><h1>Fees</h1><p>The fee is <b>£80</b>.").same


def test_a_document_that_is_all_struck_through_has_dropped_its_words():
    assert [piece.status for piece in paraphrase.diff("It is free.", "~~It is free.~~").pieces] == ["dropped"]


def test_the_command_python_and_http_give_one_result(tiny_model, workspace, cli):
    expected = paraphrase.diff(DRAFT, REWRITE, threshold=1.0).to_json()
    assert [(each["a"], each["b"], each["b_span"]) for each in expected["differences"]] == [("80", "180", [54, 57])]
    assert (expected["outcome"], expected["same"]) == ("different", False)
    assert json.loads(cli("diff", "a.txt", "b.txt", "--threshold", 1, "--json").out) == expected
    with serving_api(workspace) as url:
        assert requests.post(f"{url}/diff", json={"a": DRAFT, "b": REWRITE, "threshold": 1}).json() == expected
        assert requests.post(f"{url}/diff", json={"a": DRAFT, "b": " "}).status_code == 422


def test_a_label_binds_its_project_until_it_is_withdrawn_or_disputed(workspace, cli):
    def outcome():
        return json.loads(cli("diff", "steps.md", "swapped.md", "--project", "rewrites", "--json").out)["outcome"]

    (piece,) = paraphrase.diff(STEPS, SWAPPED).worst_first
    project = api.settle(piece, 1, "ada", None, "strict")
    assert (project.question, outcome(), paraphrase.diff(STEPS, SWAPPED).outcome) == ("facts", "same", "unsure")
    assert [(row.pair, row.label) for row in workspace.store.labels.trainable("rewrites")] == [
        (("Step 1. Back up.", "Step 2. Back up."), 1)
    ]
    api.settle(piece, 0, "eve", project, "strict")
    assert outcome() == "unsure"
    api.settle(piece, None, "ada", project, "strict")
    assert outcome() == "different"


def test_labels_on_another_question_settle_nothing(workspace):
    workspace.store.projects.create("news")
    with pytest.raises(InputError, match="asks “Same point”"):
        paraphrase.diff(STEPS, SWAPPED, project="news")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "second document is empty"),
        (b"\n---\n", "second document is empty"),
        (b"%PDF-1.7", "bad.txt: it is a damaged PDF"),
        (b"- x\n" * 25_001, "25,001 sentences or lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_exits_2_with_its_cause(cli, tmp_path, data, cause):
    (tmp_path / "bad.txt").write_bytes(data)
    result = cli("diff", "a.txt", "bad.txt", "--json")
    assert (result.code, result.out) == (2, "") and cause in result.err


def test_a_few_words_that_look_foreign_do_not_change_the_scorer(tiny_model):
    result = paraphrase.diff(f"{DRAFT}- a passport; and", f"{DRAFT}- a passport; or")
    assert result.remarks == ()


def test_a_sentence_that_no_model_can_read_is_unsure():
    assert paraphrase.diff("\ufdfa" * 900, "\ufdfa" * 901, "strict").outcome == "unsure"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.txt", "missing.txt"], "missing.txt: it cannot be opened"),
        (["-", "-"], "only one of the documents"),
        (["a.txt", "b.txt", "--scorer", "tfidf"], "--scorer strict"),
        (["a.txt", "b.txt", "--scorer", "neural"], "--scorer strict"),
        (["a.txt", "b.txt", "--threshold", "2"], "between 0 and 1"),
        (["a.txt", "b.txt", "--project", "nothing"], "nothing"),
    ],
)
def test_a_bad_argument_exits_2_with_its_cause(cli, arguments, cause):
    result = cli("diff", *arguments)
    assert result.code == 2 and cause in result.err


def test_a_crash_exits_2(cli, monkeypatch):
    monkeypatch.setattr(api, "compare_documents", None)
    assert cli("diff", "a.txt", "b.txt").code == 2


def test_progress_is_reported_and_can_cancel(tiny_model):
    def cancel(note, done=0, total=None):
        raise InterruptedError(note, total)

    with pytest.raises(InterruptedError, match="Comparing sentences"):
        paraphrase.diff(DRAFT, REWRITE, progress=cancel)


@pytest.mark.slow
def test_the_documented_git_commands_show_a_change_and_fail_a_job(tmp_path):
    program = tmp_path / "bin/paraphrase"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m paraphrase "$@"\n')
    program.chmod(0o755)
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}

    def shell(command):
        return subprocess.run(command, shell=True, env=environment, capture_output=True, text=True, check=False)

    manual = (ROOT / "docs/diff.md").read_text(encoding="utf-8")
    configure, show, job = re.findall(r"^(?:\$| +- run:) (git (?:config|difftool) .*)", manual, re.MULTILINE)
    Path("terms.md").write_text(STEPS)
    shell("git init && git add terms.md && git -c user.name=a -c user.email=a@example.com commit -m first")
    shell(f"git update-ref refs/remotes/origin/main HEAD && {configure}")
    Path("terms.md").write_text(STEPS.replace("Migrate", "**Migrate**"))
    assert shell(job).returncode == 0
    Path("terms.md").write_text(SWAPPED)
    assert "Step 1 became step 2." in shell(show).stdout
    assert shell(job).returncode != 0
