"""The pictures in docs/images, from the real app and models in an empty home.

python -m benchmarks.screenshots [FOLDER] [--dark]
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from paraphrase.core.settings import app_root
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.services.workspace import Workspace
from paraphrase.store.imports import NewPair
from paraphrase.training.recipes import development_pairs
from tests.browser.server import Server
from tests.support import command

# Each page's address, and something that it draws last.
PAGES = {
    "compare": ("", ".st-key-panel-matrix .hm"),
    "errors": ("errors?corpus=Sample&scorer=hybrid", "table.slices"),
    "benchmarks": ("benchmarks", ".js-plotly-plot .point"),
    "label": ("label?project=sample", "[data-part=card][data-ready=true]"),
    "train": ("train?project=tweets", "table.report"),
}
TWEETS = 300


def furnish(workspace: Workspace) -> None:
    """A project to label, and a model trained on another."""
    sample = [NewPair(row.pair) for row in CORPORA["sample"].read(workspace.resources, "dev")]
    tweets = [NewPair(row.pair, row.label) for row in development_pairs(workspace.resources, "pit")[-TWEETS:]]
    for project, pairs in (("sample", sample), ("tweets", tweets)):
        workspace.store.imports.add(project, pairs, source=f"{project}.csv", annotator="imported")
    subprocess.run(command("train", "--project", "tweets"), check=True)


def photograph(folder: Path, log: Path, scheme: str) -> None:
    folder.mkdir(exist_ok=True)
    with Server(log) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800}, color_scheme=scheme)
        for name, (address, last) in PAGES.items():
            page.goto(f"{server.url}/{address}")
            page.locator(last).first.wait_for(timeout=300_000)
            page.wait_for_timeout(2_500)
            if name == "train":  # the first tab quotes the corpus, whose text is not ours to publish
                page.get_by_role("tab", name="General benchmarks").click()
                page.wait_for_timeout(1_500)
            page.screenshot(path=folder / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=app_root() / "docs" / "images")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["PARAPHRASE_HOME"] = home
        furnish(Workspace())
        photograph(options.folder, Path(home, "server.log"), "dark" if options.dark else "light")


if __name__ == "__main__":
    main()
