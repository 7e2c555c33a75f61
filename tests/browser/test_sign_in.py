import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.store.imports import NewPair

pytestmark = pytest.mark.slow


def test_an_annotator_signs_in_and_out_and_is_removed(workspace, serve, new_page, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))  # Labelling needs no model.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    store = workspace.store
    store.users.add("Ada")
    _, key = store.users.add("Ben")
    store.imports.add("tickets", [NewPair(Pair("It is broken.", "It fails."))], source="a test", annotator="Ada")
    server, page = serve("--host", "0.0.0.0"), new_page()

    def sign_in(tab):
        tab.request.get(f"{server.url}/?key={key}")  # sets this browser's cookie, without loading Compare's models

    page.goto(f"{server.url}/label?project=tickets")
    expect(page.get_by_role("heading")).to_have_text("Open your personal link to sign in")

    sign_in(page)
    with page.expect_response("**/static/media/MaterialSymbols*") as icons:
        page.reload()
    assert icons.value.status == 200
    expect(page.get_by_text("It is broken.").first).to_be_visible()
    expect(page.get_by_role("link", name="Compare")).to_be_visible()
    expect(page.get_by_role("link", name="Train")).to_have_count(0)
    assert key not in page.evaluate("document.cookie")

    page.get_by_role("button", name="Same meaning").click(delay=400)
    expect(page.get_by_text("1 of 1 pair finished")).to_be_visible()
    assert [event.annotator for _, event in store.labels.events("tickets")] == ["Ben"]

    other_tab, other_browser = page.context.new_page(), new_page()
    sign_in(other_browser)
    for tab in other_tab, other_browser:
        tab.goto(f"{server.url}/train")
        expect(tab.get_by_text("This page is for owners.")).to_be_visible()
        expect(tab.get_by_text("Page not found")).to_have_count(0)

    page.get_by_role("button", name="Ben").click()
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_role("heading")).to_have_text("You are signed out")
    page.go_back()
    expect(page.get_by_role("heading")).to_have_text("Open your personal link to sign in")
    expect(other_tab.get_by_role("heading")).to_have_text("Open your personal link to sign in")
    expect(other_browser.get_by_text("This page is for owners.")).to_be_visible()

    page.goto(f"{server.url}/api/v1/docs")
    expect(page.get_by_role("heading")).to_have_text("Open your personal link to sign in")
    sign_in(page)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.reload()
    page.get_by_text("/score", exact=True).click()
    page.locator("textarea").fill('{"pairs": [["It rains.", "It rains."]], "scorer": "tfidf"}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"scorer": "tfidf"')
    assert [url for url in fetched if not url.startswith((server.url, "data:"))] == []

    store.users.remove("Ben")
    expect(other_browser.get_by_role("heading")).to_have_text("Your link no longer works")
