"""A real server and a real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.server import PATIENCE_SECONDS, Server
from tests.support import require

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture
def serve(tmp_path):
    """`serve()` starts the app with the test's environment."""
    servers = []

    def start(*options, **how):
        servers.append(Server(tmp_path / f"server-{len(servers)}.log", options, **how))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def new_page(browser):
    """`new_page()` is another person's browser: it shares no cookies or storage."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 800}, **options))
        contexts[-1].set_default_timeout(PATIENCE_SECONDS * 1000)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
