"""Key to next pair in Chromium, and the commits a second of twenty annotators.

Runs in a temporary home: on SQLite, or in projects of its own in the database that PARAPHRASE_DATABASE_URL names.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.store import Store
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Event
from tests.browser.server import Server

ANNOTATORS = 20

# From the key's own timestamp to the new text, to the end of the frame that paints it, and to "Saved".
TIMER = """() => {
    const part = (name) => document.querySelector(`[data-part=${name}]`);
    const since = (list) => list.push(performance.now() - pressed);
    let pressed;
    window.times = { changed: [], painted: [], saved: [] };
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
        since(times.changed);
        requestAnimationFrame(() => scheduler.postTask(() => since(times.painted), { priority: "user-blocking" }));
    }).observe(part("a"), { childList: true });
    new MutationObserver(() => part("saved").textContent === "Saved" && since(times.saved))
        .observe(part("saved"), { childList: true });
}"""


@contextmanager
def project(store: Store, size: int) -> Iterator[str]:
    name = f"benchmark {uuid.uuid4().hex[:8]}"
    rows = [
        NewPair(Pair(f"Order {n} left the Leeds depot on Monday.", f"On Monday we did not ship order {n + 1}."))
        for n in range(size)
    ]
    began = time.perf_counter()
    store.imports.add(name, rows, source="benchmark", annotator="benchmark")
    print(f"{size:,} pairs stored in {time.perf_counter() - began:.2f} s")
    try:
        yield name
    finally:
        store.projects.delete(name)


def key_to_next_pair(url: str, presses: int) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        name = page.get_by_placeholder("Your name")  # only a home's first browser is not asked
        page.locator("[data-ready=true]").or_(name).first.wait_for()
        if name.is_visible():
            name.fill("timer")
            name.press("Enter")
        page.wait_for_selector("[data-ready=true]")
        page.evaluate(TIMER)
        for letter in islice(cycle("sd"), presses):
            page.keyboard.press(letter)
            page.wait_for_selector("[data-ready=true]")
            page.get_by_text("Saved", exact=True).wait_for()
        for moment, times in page.evaluate("times").items():
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"  key to {moment}: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms")


def commits(store: Store, name: str, each: int) -> None:
    hands = {f"person {n}": store.queue.deal(name, f"person {n}", each) for n in range(ANNOTATORS)}

    def annotate(annotator: str) -> None:
        for dealt in hands[annotator]:
            store.labels.record(name, [Event(dealt.key, annotator, "same", token=uuid.uuid4().hex)])

    began = time.perf_counter()
    with ThreadPoolExecutor(ANNOTATORS) as pool:
        list(pool.map(annotate, hands))
    seconds, given = time.perf_counter() - began, sum(map(len, hands.values()))
    kept = store.projects.totals(name).labels
    print(f"  {ANNOTATORS} annotators: {given / seconds:.0f} commits a second; {kept} of {given} labels kept")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 100_000])
    parser.add_argument("--answers", type=int, default=40, help="from each annotator")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["PARAPHRASE_HOME"] = home
        store = Workspace().store
        print(f"Database: {store.database.engine.name}, with {len(store.projects.all()) - 1} other projects")
        for size in options.sizes:
            with project(store, size) as name:
                commits(store, name, options.answers)
                with Server(Path(home, "server.log")) as server:
                    key_to_next_pair(f"{server.url}/label?project={name}", options.answers)


if __name__ == "__main__":
    main()
