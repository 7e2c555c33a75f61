"""Two people sign in, label, disagree and are ruled on: on SQLite behind a TLS proxy, and on PostgreSQL."""

import json
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.browser.proxy import tls_proxy
from tests.browser.server import Server
from tests.browser.test_labelling import Annotator, with_verdicts
from tests.databases import database_url, postgresql  # noqa: F401
from tests.store.projects import answer, fill, pair

pytestmark = pytest.mark.slow


@pytest.fixture
def address(database_url, tmp_path, monkeypatch):  # noqa: F811
    """A server that has yet to start, and the address at which people will reach it."""
    server = Server(tmp_path / "server.log")
    entrance = tls_proxy(server.port, tmp_path) if database_url.startswith("sqlite") else nullcontext(server.url)
    with entrance as url:
        monkeypatch.setenv("PARAPHRASE_PUBLIC_URL", url)
        yield server, url


def test_two_people_disagree_and_the_owners_ruling_stands(address, workspace, new_page, cli):
    (server, url), store = address, workspace.store
    fill(store, 3, queue_order="file", labels_per_pair=2)
    with_verdicts(workspace, map(pair, range(3)))
    links = [json.loads(cli("users", "add", name, "--json").out)["link"] for name in ("Ada", "Ben")]
    ada, ben = (Annotator(new_page(ignore_https_errors=True)) for _ in links)

    def figure(name):
        return ada.page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")

    with server:
        for person, link in zip((ada, ben), links, strict=True):
            assert link.startswith(url)
            person.page.request.get(link)  # sets this browser's cookie, without loading Compare's models
            person.page.goto(f"{url}/label")
        for person, letters in ((ada, "sss"), (ben, "sdd")):
            assert [person.press(letter) for letter in letters] == [pair(0), pair(1), pair(2)]
            person.saved()
        expect(ben.page.get_by_role("link", name="Review")).to_have_count(0)

        ada.page.get_by_role("link", name="Review").click()
        expect(figure("To adjudicate")).to_have_text("2")
        expect(ada.page.locator(".reviewed").first.locator(".vote")).to_have_text(["Ada: same", "Ben: different"])
        ada.page.get_by_role("button", name="Same meaning").first.click()
        expect(ada.page.get_by_text("Adjudicated by Ada")).to_be_visible()
        expect(figure("To adjudicate")).to_have_text("1")
        expect(figure("Final labels")).to_have_text("2")

        # Ben changes his answer on the ruled pair, and is told that the ruling stands.
        ben.page.locator(".entry").filter(has_text=pair(1).a).click()
        ben.press("u")
        expect(ben.page.locator("[data-part=notice]")).to_contain_text("The ruling of Ada stands: same meaning")

        # A ruling on answers that have changed since the page was drawn is refused.
        answer(store, 2, "unsure", "Ben")
        ada.page.get_by_role("button", name="Different meaning").last.click()
        expect(ada.page.get_by_text("your ruling was not saved")).to_be_visible()

    assert [each.label for each in store.labels.final("p")] == [1, 1, None]
    assert [event.annotator for _, event in store.labels.events("p")] == [
        *["Ada"] * 3,
        *["Ben"] * 3,
        "Ada",
        "Ben",
        "Ben",
    ]
