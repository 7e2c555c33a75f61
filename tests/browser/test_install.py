"""The product as pip delivers it: outside the checkout, with no mirror and no network."""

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

# Stops each attempt to reach any host before it is made, and notes it.
NO_NETWORK = """
import sys

def refuse(event, arguments):
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1"
    if looks_up or event in ("socket.connect", "socket.sendto"):
        with open("contacts.txt", "a") as log:
            print(event, arguments, file=log)
        raise OSError("There is no network.")

sys.addaudithook(refuse)
"""


def pip(python, *arguments):
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "-q", *map(str, arguments)], check=True)


def test_a_wheel_from_a_git_url_holds_every_file_and_works_offline(mirror, workspace, tmp_path, serve, page):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).split("\n")[:-1]
    venv.create(tmp_path / "venv")
    python, program = (tmp_path / "venv/bin" / name for name in ("python", "paraphrase"))
    # The dependencies are borrowed, to save a download; pip still holds them to the wheel's ranges.
    packages = next(tmp_path.glob("venv/lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    wheel = next(tmp_path.glob("paraphrase_workbench-*.whl"))
    pip(python, "install", "--no-deps", "--ignore-installed", wheel)  # the checkout is among what is borrowed
    pip(python, "install", "--no-index", wheel)

    packed = set(zipfile.ZipFile(wheel).namelist())
    assert {name for name in tracked if name.startswith("paraphrase/")} <= packed
    assert {
        f"paraphrase/_app/{n}" for n in tracked if n.startswith(("app.py", "pages/", "db/", ".streamlit/"))
    } <= packed

    for name in "catvar", "msrpc":  # with the models, these are what the first visit downloads
        workspace.resources.fetch(name)
    (packages / "no_network.py").write_text(NO_NETWORK)
    (packages / "no_network.pth").write_text("import no_network")
    left_behind = ("PYTHONPATH", "PARAPHRASE_MIRROR")
    outside = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name not in left_behind}}
    answer = subprocess.check_output([program, "compare", "Ann sold it.", "It was sold by Ann.", "--json"], **outside)
    assert json.loads(answer)["verdict"]["paraphrase"] is True
    lectures = "Einstein lectured in Zurich.", "Bohr lectured in Copenhagen."
    names = json.loads(subprocess.check_output([program, "compare", *lectures, "--json"], **outside))["entities"]
    assert [pair["basis"] for pair in names["pairs"]] == ["counts"] * 4

    url, requested = serve(program=[program], **outside).url, []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url + "/?a=The+shop+is+open.&b=The+shop+is+not+open.")
    expect(page.locator(".answer.different")).to_be_visible()
    for name, last in (("Errors", "table.slices"), ("Benchmarks", ".js-plotly-plot .point")):
        page.get_by_role("link", name=name).click()
        expect(page.locator(last).first).to_be_visible()
    assert [address for address in requested if not address.startswith((url, "data:", "blob:"))] == []
    contacts = tmp_path / "contacts.txt"
    assert not contacts.exists(), contacts.read_text()

    subprocess.run([python, "-c", "import socket; socket.getaddrinfo('localhost', 1)"], capture_output=True, **outside)
    assert "localhost" in contacts.read_text()  # so an attempt would have been seen
