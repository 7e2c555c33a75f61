"""The whole loop: label, train, read the report, promote, roll back."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.store.imports import NewPair
from tests.browser.test_labelling import Annotator
from tests.training.tickets import label_all, tickets

pytestmark = pytest.mark.slow


def contrast(element):
    """WCAG's ratio between an element's text and its own background."""

    def luminance(colour):
        channels = np.array(re.findall(r"[\d.]+", colour)[:3], float) / 255
        linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    colours = element.evaluate("node => [getComputedStyle(node).color, getComputedStyle(node).backgroundColor]")
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_labels_retrain_the_model_and_promotion_changes_the_verdict(workspace, tiny_model, serve, new_page):
    truth = dict(tickets(100))
    scores = workspace.scorers.get("neural").score(list(truth))
    wrong = [pair for pair, score in zip(truth, scores, strict=True) if (score >= 0.5) != truth[pair]][:12]
    workspace.store.imports.add("tickets", [NewPair(pair) for pair in truth], source="tickets.csv", annotator="ann")
    server, page = serve(), new_page()
    page.goto(f"{server.url}/train?project=tickets")
    expect(page.get_by_text("Label 20 more")).to_be_visible()

    label_all(workspace.store, "tickets", [(pair, label) for pair, label in truth.items() if pair not in wrong])
    page.get_by_role("link", name="Label pairs").click()
    annotator = Annotator(page)
    for _ in wrong:
        annotator.press("s" if truth[annotator.shown()] else "d")
    annotator.saved()

    page.get_by_role("link", name="Train").first.click()
    expect(page.get_by_text("100 final labels")).to_be_visible()
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.close()  # training outlives the tab

    page = new_page()
    page.goto(f"{server.url}/train?project=tickets")
    expect(page.get_by_role("button", name="Promote")).to_be_visible()
    report = workspace.models.get("tickets-2").report()
    assert report["fixed"] > report["broken"]
    expect(page.get_by_role("tab", name=f"Broken ({report['broken']})")).to_be_visible()
    fixed = report["fixed_pairs"][0]
    expect(page.get_by_role("tabpanel", name=f"Fixed ({report['fixed']})")).to_contain_text(fixed["b"])

    compare = new_page()

    def verdict_is(score, model, address):
        compare.goto(f"{server.url}/{address}")
        assert float(compare.locator(".basis .chance").inner_text().strip("<>%")) == pytest.approx(100 * score, abs=3)
        expect(compare.get_by_text(model).first).to_be_visible()

    pair = f"?{urlencode(Pair(fixed['a'], fixed['b'])._asdict())}"
    verdict_is(fixed["before"], "tiny-1", pair)
    verdict_is(fixed["after"], "tickets-2", page.locator("table.of-pairs a").first.get_attribute("href"))

    stale = new_page(color_scheme="dark")
    stale.set_viewport_size({"width": 390, "height": 800})
    stale.goto(f"{server.url}/train?project=tickets")
    assert stale.locator("table.of-pairs td").first.bounding_box()["width"] > 280
    assert contrast(stale.get_by_role("button", name="Train")) >= 4.5

    page.get_by_role("button", name="Promote").press("Enter")
    expect(page.locator("#train-notice")).to_contain_text("from 0.5, its own threshold")
    expect(page.locator("#train-notice")).to_be_focused()
    verdict_is(fixed["after"], "tickets-2", pair)

    stale.get_by_role("button", name="Roll back to general").click()
    expect(stale.locator("#train-notice")).to_contain_text("tickets-2 is active. Nothing was rolled back.")
    page.get_by_role("button", name="Roll back to tiny").click()
    expect(page.get_by_role("button", name="Promote")).to_be_visible()
    page.get_by_role("button", name="Roll back to general").dispatch_event("click", {"detail": 2})  # a slow second half
    verdict_is(fixed["before"], "tiny-1", pair)

    page.get_by_role("button", name="Roll back to general").click()
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("general is active now")
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_hidden()
