"""How quick the app feels, and what it holds: `python -m benchmarks.app_speed [PAIRS] [VISITORS]`.

Needs Linux, Chromium, the test dependencies and models that are already downloaded. It runs in an empty home.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from playwright.sync_api import sync_playwright

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from tests.browser.server import Server
from tests.support import command

HELP_RUNS = 5
PATIENCE_MS = 600_000
TIME_SUBMIT = (Path(__file__).parent / "time_submit.js").read_text(encoding="utf-8")


def help_seconds() -> float:
    began = perf_counter()
    subprocess.run(command("--help"), check=True, capture_output=True)
    return perf_counter() - began


def visit(browser: Any, url: str) -> tuple[Any, float, float]:
    """A new visitor's page, and the seconds until it had its inputs and until it had its matrix."""
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    began = perf_counter()
    page.goto(url, wait_until="commit")
    page.get_by_label("First sentence").wait_for()
    painted = perf_counter() - began
    page.locator(".st-key-panel-matrix .hm").wait_for()
    return page, painted, perf_counter() - began


def submit_ms(page: Any, pair: Pair) -> list[float]:
    """To the verdict, and to the whole page."""
    for label, text in zip(("First sentence", "Second sentence"), pair, strict=True):
        page.get_by_label(label).fill(text)
        page.get_by_label(label).blur()
    return list(page.evaluate(TIME_SUBMIT, pair.a))


def megabytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def main(count: int = 20, visitors: int = 3) -> None:
    print(f"paraphrase --help: {median(help_seconds() for _ in range(HELP_RUNS)):.2f} s")
    pairs = (labelled.pair for labelled in CORPORA["msrpc"].read(Workspace().resources, "dev"))
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["PARAPHRASE_HOME"] = home
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        with Server(Path(home) / "server.log") as server:
            began = perf_counter()
            page, painted, drawn = visit(browser, server.url)
            is_stored = page.get_by_text("This example's result was stored").count()
            page.get_by_text("The models load once").wait_for(state="detached")
            print(
                f"First visit: painted in {painted:.1f} s, {'stored' if is_stored else 'live'} example drawn in "
                f"{drawn:.1f} s, models loaded in {perf_counter() - began:.1f} s"
            )
            times = zip(*(submit_ms(page, next(pairs)) for _ in range(count)), strict=True)
            for what, each in zip(("verdict", "whole page"), times, strict=True):
                print(f"Submit to the {what}, {count} MSRPC pairs: median {median(each):.0f}, worst {max(each):.0f} ms")
            print(f"Memory with one visitor: {megabytes(server.process.pid, 'VmRSS'):.0f} MB")
            paints = []
            for _ in range(visitors):
                page, _, drawn = visit(browser, server.url)
                paints.append(drawn)
                submit_ms(page, next(pairs))
            print(f"Later visitors, with an empty browser cache: example drawn in {median(paints):.1f} s")
            now, peak = (megabytes(server.process.pid, field) for field in ("VmRSS", "VmHWM"))
            print(f"Memory with {visitors} more: {now:.0f} MB; at its peak, {peak:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
