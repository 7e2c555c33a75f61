"""The manual's examples run, and its links lead somewhere. docs/code.md says how an example is written."""

import argparse
import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from difflib import SequenceMatcher
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import requests
import typer
from markdown_it import MarkdownIt

import paraphrase
from paraphrase.cli import COMMANDS, application
from paraphrase.core.settings import Settings
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers.kinds import KINDS
from paraphrase.scorers.models import ModelRecord
from tests.access.api import serving_api
from tests.documents.samples import paragraph, word_file
from tests.support import ROOT
from tests.tiny import install

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md"), ROOT / "recipes" / "README.md"])
LANGUAGES = {"sh", "console", "python", "text", "json", "yaml", "nginx"}
API = "http://127.0.0.1:8501/api/v1"
TERMS = "# Terms\n\nThe landlord {} repair the boiler.\n\n| Plan | SSO |\n|---|---|\n| Team | {} |\n"


def blocks(page):
    """Each block of code as (language, text). An indented block has no language."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type in ("fence", "code_block")]


def lines(text):
    return [line for line in text.replace("\\\n", "").splitlines() if shlex.split(line, comments=True)]


def pages_with(language, holding=""):
    pages = [page for page in PAGES if any(kind == language and holding in text for kind, text in blocks(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@pytest.fixture
def readers_folder(workspace, tmp_path, monkeypatch):
    """Works in a folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    sample = CORPORA["sample"].read(workspace.resources, "dev")[:30]
    pd.DataFrame([(*row.pair, row.label) for row in sample], columns=["a", "b", "label"]).to_csv(
        "pairs.csv", index=False
    )
    Path("docs").mkdir()
    for copy in ("faq.csv", "docs/faq.csv"):
        shutil.copy(DOCS / "faq.csv", copy)
    pd.read_csv("faq.csv").to_excel("faq.xlsx", index=False)
    Path("tickets.csv").write_text("id,question\n1,I cannot remember my password.\n2,Has my parcel been sent yet?\n")
    Path("draft.md").write_text(TERMS.format("shall", "Yes"))
    Path("rewrite.md").write_text(TERMS.format("must", "No"))
    Path("draft.docx").write_bytes(word_file(paragraph("The deposit is £800.")))
    Path("revision.docx").write_bytes(word_file(paragraph("The deposit is £900.")))


def curl(workspace, arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("url")
    parser.add_argument("-X", dest="method")
    parser.add_argument("--json", type=json.loads)
    call = parser.parse_args(arguments)
    assert call.url.startswith(API)
    with serving_api(workspace) as api:
        answer = requests.request(
            call.method or ("POST" if call.json else "GET"), call.url.replace(API, api), json=call.json
        )
    assert answer.ok, answer.text
    return answer


@pytest.mark.slow
@pages_with("sh")
def test_the_commands_run(page, readers_folder, cli, workspace, request):
    """A `json` block straight after a `curl` is its answer."""
    found = blocks(page)
    if any(kind == "sh" and "train --project" in text for kind, text in found):
        install(workspace, request.getfixturevalue("tiny_base"), "tiny")  # a real model takes minutes
    for (kind, text), (next_kind, shown) in zip(found, [*found[1:], ("", "")], strict=True):
        for line in lines(text) if kind == "sh" else ():
            program, *arguments = shlex.split(line, comments=True)
            assert program in ("paraphrase", "curl"), f"{line} cannot run here, so it belongs in a console block"
            if program == "paraphrase":
                result = cli(*arguments)
                assert result.code == (1 if re.search(r" #.*exits 1", line) else 0), (line, result.err)
            else:
                answer = curl(workspace, arguments)
                assert next_kind != "json" or answer.json() == json.loads(shown)


@pages_with("console")
def test_the_commands_that_cannot_run_here_are_understood(page):
    typed = [line for kind, text in blocks(page) if kind == "console" for line in lines(text)]
    for line in typed:
        assert line.startswith("$ "), line
        words = [word for word in shlex.split(line[2:], comments=True) if not re.fullmatch(r"[A-Z_]+=.*|&", word)]
        match words:
            case ["python3", "run.py"] | ["python3", "run.py", "test", *_]:
                pass  # tests/test_run.py runs these
            case ["paraphrase", *arguments] | ["python3", "run.py", *arguments]:
                command = typer.main.get_command(application(arguments[0]))
                while hasattr(command, "commands"):
                    command = command.commands[arguments.pop(0)]
                command.make_context(line, arguments)  # raises on an unknown option or a missing argument
            case ["python" | "python3", "-m", module, *_]:
                assert find_spec(module), line


@pytest.mark.slow
@pages_with("python", holding=">>>")
def test_the_python_examples_give_what_they_show(page, readers_folder):
    examples = "\n".join(text for kind, text in blocks(page) if kind == "python")
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted and not failed


def test_the_new_kind_in_the_map_of_the_code_scores(workspace, monkeypatch):
    monkeypatch.setitem(KINDS, "overlap", None)
    (example,) = [text for kind, text in blocks(DOCS / "code.md") if kind == "python"]
    exec(
        f"from __future__ import annotations\n{example}", {"KINDS": KINDS, "np": np, "SequenceMatcher": SequenceMatcher}
    )
    (folder := workspace.models.folder / "letters").mkdir(parents=True)
    ModelRecord("overlap", "", 0).write(folder)
    assert paraphrase.score([("abcd", "abcx")], scorer="letters").tolist() == [0.75]


@every_page
def test_no_example_escapes_these_tests(page):
    for kind, text in blocks(page):
        assert kind in LANGUAGES, f"Fence this as sh, console or text: {text}"
        assert kind != "python" or text.startswith(">>>") or page.name == "code.md", text


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_names_every_command_function_and_setting():
    reference = (DOCS / "reference.md").read_text(encoding="utf-8")
    names = [*COMMANDS, *paraphrase.__all__, *(f"PARAPHRASE_{name.upper()}" for name in Settings.model_fields)]
    assert [name for name in names if not re.search(rf"`{name}\b", reference)] == []


def test_the_package_and_its_command_line_import_nothing_slow():
    script = "import sys, paraphrase.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"numpy", "torch", "streamlit", "sqlalchemy", "nltk", "pydantic"} & set(loaded)
