"""The Compare page, with the shipped models."""

import csv
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.store.records import CORRECTIONS
from tests.support import CASES

pytestmark = pytest.mark.slow

PANELS = ("verdict", "scores", "matrix", "conversions", "entities")


def panel(page, name):
    return page.locator(f".st-key-panel-{name}")


def button(page, name):
    return page.get_by_role("button", name=name)


def submit(page, a, b):
    page.get_by_label("First sentence").fill(a)
    page.get_by_label("Second sentence").fill(b)
    page.get_by_role("button", name="Compare", exact=True).click()


def expect_shown(page, a, b):
    shown = panel(page, "sentences").locator(".users-text")
    expect(shown).to_have_text([a, b])
    assert shown.all_text_contents() == [a, b]


def ticks(page, axis):
    return panel(page, "matrix").locator(f".{axis}tick text")


def test_a_real_pair_is_compared_and_corrected_and_the_correction_outlives_a_restart(mirror, workspace, serve, page):
    labelled = CORPORA["msrpc"].read(workspace.resources, "test")[0]  # PCCW's officers, a paraphrase
    server = serve()
    page.goto(server.url)
    expect(panel(page, "verdict").locator("h2")).to_contain_text("Same meaning")  # the worked example

    submit(page, *labelled.pair)
    expect_shown(page, *labelled.pair)
    expect(panel(page, "verdict").locator("h2")).to_contain_text("Same meaning")
    expect(panel(page, "scores").locator("abbr")).to_have_text(
        ["hybrid", "catvar", "entities", "wordnet", "tfidf", "augdeep"]
    )
    expect(panel(page, "scores")).to_contain_text(re.compile(r"\d+/\d+ × [\d.]+ \+ \d+/\d+ × [\d.]+ = [\d.]+"))
    expect(ticks(page, "y").filter(has_text="officer")).to_have_count(2)
    expect(panel(page, "conversions").get_by_role("row", name="operating operate operation CatVar")).to_be_visible()
    expect(panel(page, "entities").get_by_role("row", name="Alex Arena Alex Arena 1.00")).to_be_visible()
    for name in PANELS:
        expect(panel(page, name)).to_be_in_viewport(ratio=0.95)
    percent = panel(page, "verdict").locator(".chance b").inner_text()

    panel(page, "matrix").locator(".nsewdrag").hover(position={"x": 8, "y": 24}, force=True)
    expect(page.locator(".hovertext")).to_contain_text("Common ancestor")
    panel(page, "matrix").get_by_text("augdeep", exact=True).click()
    expect(ticks(page, "y").filter(has_text="Butcher")).to_have_count(1)

    button(page, "Different meaning").click()
    expect(page.get_by_text("Saved in corrections: different meaning")).to_contain_text("never trained on")
    link = page.url
    assert parse_qs(urlsplit(link).query) == {"a": [labelled.pair.a], "b": [labelled.pair.b]}

    page.goto("about:blank")
    server.kill()
    server.start()
    page.goto(link)
    expect(page.get_by_text("Saved in corrections: different meaning")).to_be_visible()
    assert [(found.pair, found.label) for found in workspace.store.labels.final(CORRECTIONS)] == [(labelled.pair, 0)]
    assert workspace.store.labels.trainable(CORRECTIONS) == []
    (item,) = workspace.store.labels.items(CORRECTIONS, [labelled.pair.key()])
    (vote,) = item.votes
    assert vote.model == workspace.scorers.neural().name
    assert 100 * vote.probability == pytest.approx(float(percent.strip(">%")), abs=0.5)

    button(page, "Undo").click()
    expect(page.get_by_text("One click saves your label")).to_be_visible()
    assert not [found for found in workspace.store.labels.final(CORRECTIONS) if found.label is not None]


def test_with_no_downloads_it_names_its_fallbacks_and_keeps_text_as_text(serve, page):
    server = serve()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    expect(panel(page, "verdict")).to_contain_text("likely to mean the same")
    expect(panel(page, "conversions")).to_contain_text("WordNet derivations")
    expect(panel(page, "entities")).to_contain_text("Matched by name")
    expect(page.get_by_text("paraphrase data fetch catvar")).to_be_visible()
    button(page, "Try the formula").click()
    expect(page.locator(".katex-html").last).to_contain_text("0.287")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()

    page.get_by_text("Negated", exact=True).click()
    expect(panel(page, "sentences").locator(".sentence mark.negation")).to_have_text("not")
    expect(panel(page, "verdict").locator("h2")).to_contain_text("Different meaning")
    expect(panel(page, "scores")).to_contain_text("disagree with the verdict")

    submit(page, "It is ready.", "It is not ready.")
    expect_shown(page, "It is ready.", "It is not ready.")
    button(page, "Which words move the verdict?").click()
    expect(page.get_by_test_id("stPopoverBody").locator("tbody td").first).to_have_text("not")
    page.keyboard.press("Escape")

    submit(page, "x" * 2001, "kept")
    expect(page.get_by_text("the limit is 2,000")).to_be_visible()
    expect(page.get_by_label("Second sentence")).to_have_value("kept")

    with (CASES / "text-stays-text.csv").open(encoding="utf-8", newline="") as file:
        pairs = [Pair(a, b) for a, b, _ in list(csv.reader(file))[1:]]
    for pair in pairs:
        submit(page, *pair)
        expect_shown(page, *pair)
        expect(page.locator(".st-key-compare :is(a[href], img, .katex)")).to_have_count(0)

    # A link is one token, so only this can put markup and entities whole into a plot.
    pair = Pair("see www.x.io/&lt;b $1 $2", "<b>see</b> 😀 it")
    page.goto(f"{server.url}/?{urlencode(pair._asdict())}")
    expect_shown(page, *pair)
    expect(ticks(page, "y")).to_have_text(["see", "www.x.io/&lt;b", "1", "2"])
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []
