"""The product as pip delivers it: outside the checkout, with an empty home and no mirror."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import ROOT

pytestmark = pytest.mark.slow


def pip(python, *arguments):
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "-q", *map(str, arguments)], check=True)


def test_a_wheel_from_a_git_url_holds_every_file_and_works(tmp_path, serve, page):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).split("\n")[:-1]
    venv.create(tmp_path / "venv")
    python, program = (tmp_path / "venv/bin" / name for name in ("python", "paraphrase"))
    # The dependencies are borrowed, to save a download; pip still holds them to the wheel's ranges.
    (next(tmp_path.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    wheel = next(tmp_path.glob("paraphrase_workbench-*.whl"))
    pip(python, "install", "--no-index", wheel)

    packed = set(zipfile.ZipFile(wheel).namelist())
    assert {name for name in tracked if name.startswith("paraphrase/")} <= packed
    assert {
        f"paraphrase/_app/{n}" for n in tracked if n.startswith(("app.py", "pages/", "db/", ".streamlit/"))
    } <= packed

    outside = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    outside["env"]["HF_HUB_OFFLINE"] = "1"
    answer = subprocess.check_output([program, "compare", "Ann sold it.", "It was sold by Ann.", "--json"], **outside)
    assert json.loads(answer)["verdict"]["paraphrase"] is True

    page.goto(serve(program=[program], **outside).url + "/?a=The+shop+is+open.&b=The+shop+is+not+open.")
    expect(page.locator(".answer.different")).to_be_visible()
