"""The Compare page, with the shipped models."""

import csv
import os
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.store.records import CORRECTIONS
from tests.support import CASES
from tests.wikipedia.test_index import xml

pytestmark = pytest.mark.slow

PANELS = ("verdict", "scores", "matrix", "conversions", "entities")


def panel(page, name):
    return page.locator(f".st-key-panel-{name}")


def button(page, name):
    return page.get_by_role("button", name=name)


def fill(page, a, b):
    page.get_by_label("First sentence").fill(a)
    page.get_by_label("Second sentence").fill(b)


def submit(page, a, b):
    fill(page, a, b)
    page.get_by_role("button", name="Compare", exact=True).click()


def expect_shown(page, a, b):
    shown = panel(page, "verdict").locator(".users-text")
    expect(shown).to_have_text([a, b])
    assert shown.all_text_contents() == [a, b]
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()


def await_models(page):
    expect(panel(page, "matrix")).to_be_visible()
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    expect(page.get_by_text("The models load once")).to_have_count(0)


def working(page):
    return panel(page, "entities").locator(".working:visible")


def ticks(page, axis):
    return panel(page, "matrix").locator(f".{axis}tick text")


def test_a_real_pair_is_compared_and_corrected_and_the_correction_outlives_a_restart(mirror, workspace, serve, page):
    labelled = CORPORA["msrpc"].read(workspace.resources, "test")[0]  # PCCW's officers, a paraphrase
    server = serve()
    page.goto(server.url)
    expect(page.get_by_text("This example's result was stored")).to_be_attached()
    stored = panel(page, "verdict").locator("h2").inner_text()
    expect(working(page)).to_contain_text(re.compile(r"Google.*\d+ articles with both"))
    await_models(page)
    assert "Same meaning" in stored
    assert panel(page, "verdict").locator("h2").inner_text() == stored

    submit(page, *labelled.pair)
    expect_shown(page, *labelled.pair)
    expect(panel(page, "verdict").locator("h2")).to_contain_text(re.compile("Same (meaning|point)"))
    expect(panel(page, "scores").locator("abbr")).to_have_text(
        ["hybrid", "catvar", "entities", "wordnet", "tfidf", "augdeep"]
    )
    expect(panel(page, "scores")).to_contain_text(re.compile(r"\d+/\d+ × [\d.]+ \+ \d+/\d+ × [\d.]+ = [\d.]+"))
    expect(ticks(page, "y").filter(has_text="officer")).to_have_count(2)
    expect(panel(page, "conversions").get_by_role("row", name="operating operate operation CatVar")).to_be_visible()
    expect(page.get_by_role("radio", name="Alex Arena and Alex Arena: 1.00")).to_be_attached()
    expect(panel(page, "verdict").locator(".question")).to_have_text(["Same point?", "Same facts?", "Same request?"])
    for name in PANELS:
        expect(panel(page, name)).to_be_in_viewport(ratio=0.95)
    percent = panel(page, "verdict").locator(".chance").inner_text()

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
    assert vote.model == workspace.scorers.get("neural").name
    assert 100 * vote.probability == pytest.approx(float(percent.strip(">%")), abs=0.5)

    button(page, "Undo").click()
    expect(page.get_by_text("One click saves your label")).to_be_visible()
    assert not [found for found in workspace.store.labels.final(CORRECTIONS) if found.label is not None]


def test_with_no_downloads_it_names_its_fallbacks_and_keeps_text_as_text(serve, page):
    server = serve()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    await_models(page)
    expect(panel(page, "verdict")).to_contain_text("likely to mean the same")
    expect(panel(page, "conversions")).to_contain_text("WordNet derivations")
    expect(panel(page, "entities")).to_contain_text("Built-in counts")
    expect(page.get_by_text("paraphrase data fetch catvar")).to_be_visible()
    button(page, "Try the formula").click()
    expect(page.locator(".katex-html").last).to_contain_text("0.287")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()

    page.get_by_text("Negated", exact=True).click()
    expect(panel(page, "verdict").locator(".sentence mark.negation").last).to_contain_text("not")
    expect(panel(page, "verdict").locator("h2")).to_contain_text("Different meaning")
    expect(panel(page, "scores")).to_contain_text("disagree with the verdict")

    submit(page, "It is ready.", "It is not ready.")
    expect_shown(page, "It is ready.", "It is not ready.")
    button(page, "Which words move the verdict?").click()
    expect(page.get_by_test_id("stPopoverBody").locator("tbody td").first).to_have_text("not")
    page.keyboard.press("Escape")

    submit(page, "x" * 500_001, "kept")
    expect(page.get_by_text("the limit is 500,000")).to_be_visible()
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


def test_names_labels_and_an_index_built_from_the_page(tiny_model, workspace, serve, page, tmp_path):
    page.goto(serve().url)
    expect(working(page)).to_contain_text(re.compile(r"Google.*\d+ articles with both.*log 197,146"))
    page.get_by_text("Other names", exact=True).click()
    page.get_by_role("radio", name="U.S. and United States: 1.00").check()
    expect(working(page)).to_contain_text("U.S. and United States: initials")
    for cell in panel(page, "entities").locator(".names label").all():
        expect(cell).to_be_in_viewport(ratio=1)
    submit(page, "Einstein, Curie and Planck saw Paris and Zurich.", "Bohr, Fermi and Dirac saw Rome and Copenhagen.")
    page.get_by_role("radio", name="Einstein and Fermi").check()
    expect(working(page)).to_be_in_viewport(ratio=0.9)

    labelled, typed = Pair("It rains.", "Rain is falling."), Pair("A polite waiter.", "A politician.")
    submit(page, *labelled)
    expect_shown(page, *labelled)
    button(page, "Different meaning").click()
    expect(page.get_by_text("Saved in corrections: different meaning")).to_be_visible()
    fill(page, *typed)
    button(page, "Same meaning").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect_shown(page, *typed)
    assert [(found.pair, found.label) for found in workspace.store.labels.final(CORRECTIONS)] == [(labelled, 0)]

    page.get_by_role("link", name="Projects").click()
    expect(panel(page, "verdict")).to_have_count(0)
    page.get_by_role("link", name="Compare").click()
    expect_shown(page, *typed)
    expect(page.get_by_label("First sentence")).to_have_value(typed.a)

    fill(page, "Joseph Chamberlain spoke.", "He spoke in Birmingham.")
    page.keyboard.press("Control+Enter")
    expect_shown(page, "Joseph Chamberlain spoke.", "He spoke in Birmingham.")
    page.get_by_role("combobox", name="Verdict by").click()
    page.get_by_role("option", name="hybrid").click()
    expect(panel(page, "verdict")).to_contain_text("Verdict by hybrid")
    build_an_index_that_fails_and_one_that_works(page, tmp_path)


def choose_own_dump(page):
    button(page, "Set up counts").click()
    page.get_by_text("A dump of your own").click()


def build_an_index_that_fails_and_one_that_works(page, folder):
    os.mkfifo(pipe := folder / "slow.xml")  # The build waits for this test to write to it.
    choose_own_dump(page)
    page.get_by_label("its path on the machine").fill(str(pipe))
    button(page, "Build the index").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("progressbar")).to_be_visible()
    with pipe.open("wb") as stream:
        (folder / "cut.xml").write_bytes(xml()[:-100])
        (folder / "cut.xml").replace(pipe)
        stream.write(b"<med")
    expect(page.get_by_text("index was not built")).to_contain_text("cannot be read as a Wikipedia dump")
    expect(panel(page, "entities")).to_contain_text("Built-in counts")

    choose_own_dump(page)
    page.locator("input[type=file]").set_input_files({"name": "mine.xml", "mimeType": "text/xml", "buffer": xml()})
    expect(page.get_by_label("its path on the machine")).to_be_disabled()
    button(page, "Build the index").click()
    expect(panel(page, "entities")).to_contain_text("Counts from the local index of mine.xml")
    expect(working(page)).to_contain_text(re.compile("2 articles with both.*log 4 − log 2.*0.49.*handful"))
    expect(page.get_by_text("index was not built")).to_have_count(0)
