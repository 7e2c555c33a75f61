"""The pictures in docs/images, from the real app and models in a home of their own.

python -m benchmarks.screenshots [PICTURE ...] [--folder FOLDER] [--home FOLDER] [--dark]

`train` retrains a model, which takes minutes, unless the home is one that has it from an earlier run.
"""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.core.settings import app_root
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.store.imports import NewPair
from paraphrase.ui.compare.examples import EXAMPLES
from recipes.corpora import clinc_intents
from tests.browser.server import Server
from tests.support import command

# Each picture's address, and something that it draws last.
PICTURES = {
    "compare": (f"?{urlencode(EXAMPLES['Another figure']._asdict())}", ".st-key-panel-matrix .hm"),
    "rewrite": (f"?{urlencode(EXAMPLES['Documents']._asdict())}", ".st-key-panel-matrix .hm"),
    "duplicates": ("duplicates", ".card-board .row"),
    "errors": ("errors?corpus=everyday", "table.slices"),
    "benchmarks": ("benchmarks", ".js-plotly-plot .point"),
    "label": ("label?project=sample", "[data-part=card][data-ready=true]"),
    "train": ("train?project=helpdesk", "table.of-pairs"),
}
HELP_DESK = """account_blocked card_declined damaged_card new_card pin_change routing order_checks report_fraud
credit_score improve_credit_score credit_limit credit_limit_change redeem_rewards rewards_balance payday
direct_deposit"""
LABELS = 320


def help_desk_pairs(workspace: Workspace) -> list[NewPair]:
    """CLINC150's banking requests, each used once. Two are the same if they have one intent."""
    chance, intents = random.Random(0), clinc_intents(workspace.resources.fetch("clinc150"))
    unused = [chance.sample(intents[name], len(intents[name])) for name in HELP_DESK.split()]
    pairs = []
    for n in range(LABELS):
        own, other = chance.sample(unused, 2)
        pairs.append(NewPair(Pair(own.pop(), (own if n % 2 else other).pop()), n % 2))
    return pairs


def furnish(workspace: Workspace, pictures: list[str]) -> None:
    """A project to label, and a model trained on another."""
    sample = [NewPair(row.pair) for row in CORPORA["sample"].read(workspace.resources, "dev")]
    workspace.store.imports.add("sample", sample, source="sample.csv", annotator="imported")
    if "train" in pictures and not workspace.models.trained():
        workspace.store.imports.add("helpdesk", help_desk_pairs(workspace), source="helpdesk.csv", annotator="imported")
        subprocess.run(command("train", "--project", "helpdesk"), check=True)


def photograph(pictures: list[str], folder: Path, log: Path, scheme: str) -> None:
    folder.mkdir(exist_ok=True)
    with Server(log) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800}, color_scheme=scheme)
        page.set_default_timeout(300_000)
        for name in pictures:
            address, last = PICTURES[name]
            page.goto(f"{server.url}/{address}")
            if name == "duplicates":
                page.locator("input[type=file]").first.set_input_files(app_root() / "docs" / "faq.csv")
                page.get_by_role("button", name="Find duplicates").click()
            page.locator(last).first.wait_for()
            page.wait_for_timeout(2_500)
            page.screenshot(path=folder / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", help=f"of {', '.join(PICTURES)}; all by default")
    parser.add_argument("--folder", type=Path, default=app_root() / "docs" / "images")
    parser.add_argument("--home", type=Path)
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    pictures = options.pictures or list(PICTURES)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PARAPHRASE_HOME"] = str(options.home or scratch)
        furnish(Workspace(), pictures)
        photograph(pictures, options.folder, Path(scratch, "server.log"), "dark" if options.dark else "light")


if __name__ == "__main__":
    main()
