import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.store.imports import NewPair

pytestmark = pytest.mark.slow


def test_an_annotator_signs_in_labels_as_themselves_and_is_removed(workspace, serve, page, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))  # Labelling needs no model.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    store = workspace.store
    store.users.add("Ada")
    _, key = store.users.add("Ben")
    store.imports.add("tickets", [NewPair(Pair("It is broken.", "It fails."))], source="a test", annotator="Ada")
    server = serve("--host", "0.0.0.0")

    page.goto(f"{server.url}/label?project=tickets")
    expect(page.get_by_role("heading")).to_have_text("Open your personal link to sign in")

    page.request.get(f"{server.url}/?key={key}")  # sets this browser's cookie, without loading Compare's models
    page.reload()
    expect(page.get_by_text("It is broken.").first).to_be_visible()
    expect(page.get_by_role("link", name="Compare")).to_be_visible()
    expect(page.get_by_role("link", name="Train")).to_have_count(0)
    assert key not in page.evaluate("document.cookie")

    page.get_by_role("button", name="Same meaning").click(delay=400)
    expect(page.get_by_text("1 of 1 pair finished")).to_be_visible()
    assert [event.annotator for _, event in store.labels.events("tickets")] == ["Ben"]

    store.users.remove("Ben")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("Open your personal link to sign in")
