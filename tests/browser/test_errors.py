"""The Errors and Benchmarks pages. Verdicts come from committed predictions, or from `tfidf`, which needs no model."""

import csv
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.store.imports import NewPair

pytestmark = pytest.mark.slow


def open_errors(page, server, **choices):
    page.goto(f"{server.url}/errors?{urlencode({'scorer': 'tfidf'} | choices)}")


def rows(page):
    return page.locator('[class*="st-key-pair-row-"]')


def pair_in(row):
    return Pair(*row.locator(".listed-pair p").all_text_contents())


def press(place, name):
    place.locator("button").get_by_text(name, exact=True).filter(visible=True).first.click()


def settle(page):
    expect(page.locator("table.slices").first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def lower_the_threshold(page):
    page.get_by_role("slider").press("Home")
    expect(page.locator(".count.same b")).to_have_text("0")
    settle(page)


def test_errors_in_msrpc_and_pit_are_found_opened_in_compare_and_corrected(mirror, tiny_model, workspace, serve, page):
    server, corrected = serve(), {}
    for corpus, outcome, label, mine in (
        ("msrpc", "False positive", 0, "Same"),
        ("pit", "False negative", 1, "Different"),
    ):
        items = CORPORA[corpus].read(workspace.resources, "dev")
        scores = workspace.predictions.known(workspace.scorers.get("tfidf"), [item.pair for item in items])
        errors = {i.pair: x for i, x in zip(items, scores, strict=True) if i.label == label and (x >= 0.7) != label}
        open_errors(page, server, corpus=CORPORA[corpus].title)
        press(page, f"{outcome}s")
        expect(page.locator(".outcome")).to_have_text([outcome] * 10)
        settle(page)
        assert errors[pair_in(rows(page).first)] == (min if label else max)(errors.values())

        most_confident = rows(page).first.inner_text()
        pick(page, "Order", "Least confident first")
        expect(rows(page).first).not_to_have_text(most_confident, use_inner_text=True)
        settle(page)
        row = rows(page).nth(2)
        pair = pair_in(row)
        assert errors[pair] == sorted(errors.values(), reverse=bool(label))[2]
        press(row, f"{mine} meaning")
        expect(page.get_by_text(f"Saved: {mine} meaning.")).to_be_visible()
        corrected[pair] = 1 - label
    assert {item.pair: item.label for item in workspace.store.labels.trainable("corrections")} == corrected

    # Compare and Back keep the corpus, the slice and the page, and so does the way through the navigation.
    pick(page, "Slice", "Low overlap")
    expect(page).to_have_url(re.compile("slice=Low"))
    settle(page)
    first = pair_in(rows(page).first)
    page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    expect(rows(page).first.locator(".listed-pair p")).not_to_have_text(list(first))
    settle(page)
    expect(rows(page).first).to_be_in_viewport(ratio=1)
    rows(page).last.get_by_role("link", name="Compare").click()
    expect(page.locator("textarea").first).to_be_visible()
    page.go_back()
    settle(page)
    expect(rows(page).last).to_be_in_viewport()
    address, pair = page.url, pair_in(rows(page).first)
    for come_back in (page.go_back, page.get_by_role("link", name="Errors").click):
        rows(page).first.get_by_role("link", name="Compare").click()
        expect(page.locator("textarea").first).to_have_value(pair.a)
        expect(page.locator("textarea").nth(1)).to_have_value(pair.b)
        come_back()
        expect(rows(page).first.locator(".listed-pair p")).to_have_text(list(pair))
        expect(page).to_have_url(address)
    page.reload()
    expect(rows(page).first.locator(".listed-pair p")).to_have_text(list(pair))

    # Benchmarks opens the corpus and split that it showed, whatever was viewed last.
    page.get_by_role("link", name="Benchmarks").click()
    page.get_by_role("link", name="Browse the errors").click()
    expect(page.get_by_role("combobox", name="Corpus, project or file")).to_have_value("MSRPC")
    expect(page.get_by_role("radio", name="Test")).to_be_checked()

    # The test split: the paper's own examples, and everything that must not leak from it.
    open_errors(page, server, corpus="MSRPC", view="Paper 2's examples")
    press(page, "Open the test split")
    expect(rows(page)).to_have_count(6)
    expect(page.get_by_text("never trained on").first).to_be_visible()
    settle(page)
    held_out = pair_in(rows(page).first)
    press(rows(page).first, "Same meaning")
    expect(page.get_by_text("Saved: Same meaning.")).to_be_visible()
    lower_the_threshold(page)
    matrix = page.get_by_test_id("stHtml").filter(has=page.locator("table.confusion")).element_handle()
    press(page, "Save")
    expect(page.get_by_text("cannot be saved from here")).to_be_visible()
    settle(page)
    assert matrix.evaluate("panel => panel.isConnected && !!panel.querySelector('table.confusion')"), "it was redrawn"
    workspace.store.projects.create("recheck")
    press(page, "Reset")
    expect(page.locator(".count.same b")).not_to_have_text("0")
    settle(page)
    press(page, "Send to a project")
    page.get_by_role("textbox", name="To project").fill("recheck")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.get_by_text("Added 6")).to_be_visible()

    store = workspace.store
    sent = [NewPair(item.pair, 1) for item in store.labels.final("recheck")]
    store.imports.add("recheck", sent, source="labels", annotator="someone")
    assert [item.label for item in store.labels.final("recheck")] == [1] * 6
    assert store.labels.trainable("recheck") == []
    assert held_out in [item.pair for item in store.labels.final("corrections")]
    assert len(store.labels.trainable("corrections")) == 2
    assert workspace.scorers.get("tfidf").threshold == 0.7


def test_both_pages_work_with_no_download(workspace, serve, page):
    server = serve()
    items = CORPORA["sample"].read(workspace.resources, "dev")
    tfidf, hybrid = (
        (workspace.predictions.known(workspace.scorers.get(name), [item.pair for item in items]) >= 0.7)
        == np.array([item.label for item in items])
        for name in ("tfidf", "hybrid")
    )
    open_errors(page, server, against="hybrid", view="Right under another")
    expect(page.get_by_text("This is the built-in sample.")).to_contain_text("could not be fetched")
    settle(page)
    press(page, "Download")
    with page.expect_download() as download:
        press(page, "CSV")
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert {row["id"] for row in csv.DictReader(file)} == {items[n].id for n in np.flatnonzero(~tfidf & hybrid)}
    page.keyboard.press("Escape")

    press(page, "All pairs")
    page.get_by_placeholder("Search").fill("heathrow FOG")
    expect(rows(page)).to_have_count(1)
    lower_the_threshold(page)
    expect(page.locator(".count.different b")).to_have_text(str(sum(item.label == 0 for item in items)))
    assert page.locator(".js-plotly-plot").evaluate("plot => plot.layout.shapes[0].x0") == 0
    press(page, "Save")
    expect(page.get_by_text("In use: 0.00, saved for this scorer")).to_be_visible()
    assert workspace.scorers.get("tfidf").threshold == 0

    pick(page, "Corpus, project or file", "PAWS")
    page.get_by_role("button", name="Fetch").click()
    expect(page.get_by_text("the mirror has no")).to_be_visible()

    page.goto(f"{server.url}/benchmarks")
    expect(page.get_by_text("not strictly comparable")).to_be_visible()
    expect(page.locator(".st-key-scorers")).to_contain_text("hybrid · Hm")
    expect(page.locator(".st-key-scorers")).to_contain_text("0.757")
    expect(page.locator(".st-key-entities")).to_contain_text("TREC-9")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".st-key-scorers")).to_be_hidden()
    expect(page.locator(".numbers-alone").first).to_be_visible()
    expect(page.locator(".numbers-alone").first).to_contain_text("0.757")


def test_a_projects_errors_steer_its_queue_and_any_models_are_ranked_on_a_file(workspace, tiny_base, serve, page):
    error = Pair("The fee is $20 <b>a month</b>, or $200.", "The fee is $30 <b>a month</b>, or $200.")
    near = Pair("The monthly fee is 5 dollars.", "The monthly fee is 6 dollars.")
    far = Pair("Our cat had 3 kittens.", "Our cat had 4 kittens.")
    no_numbers = Pair("What is the fee a month?", "How much is the monthly fee?")
    pairs = [NewPair(far), NewPair(no_numbers), NewPair(near), NewPair(error, 0), NewPair(Pair("Hello.", "Hello!"), 1)]
    workspace.store.imports.add("tickets", pairs, source="tickets.csv", annotator="someone")
    workspace.scorers.save_threshold("tfidf", 0.3)
    open_errors(page, serve(), corpus="Project: tickets", slice="Numbers differ")
    expect(rows(page)).to_have_count(1)
    settle(page)
    assert pair_in(rows(page).first) == error

    press(page, "Label similar first")
    press(page, "Move them to the front")
    expect(page.get_by_text("Moved 2 to the front")).to_be_visible()
    page.keyboard.press("Escape")
    press(rows(page).first, "Same meaning")
    expect(page.get_by_text("No pair fits")).to_be_visible()
    assert {item.pair: item.label for item in workspace.store.labels.final("tickets")}[error] == 1
    assert [dealt.pair for dealt in workspace.store.queue.deal("tickets", "someone", 2)] == [near, far]

    press(page, "A labelled file")
    lines = [
        "a,b,label",
        "The parcel is late.,The parcel is late!,1",
        "Dogs bark.,Cats purr.,0",
        "Ann hit Bo.,Bo hit Ann.,0",
    ]
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": "\n".join([*lines, ",Alone.,1"]).encode()}
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Find the errors")
    expect(rows(page).locator(".listed-pair p")).to_have_text(["Ann hit Bo.", "Bo hit Ann."])
    expect(page.get_by_text("line 5, as the first sentence is empty")).to_be_visible()
    for name in (f"hf:{tiny_base}", f"hf:{tiny_base.parent}"):
        settle(page)
        page.get_by_role("combobox", name="Against").fill(name)
        page.get_by_role("option", name=f"Add: {name}").click()
        page.keyboard.press("Escape")
        expect(page.locator(".st-key-ranking button")).to_have_count(2)
    expect(page.get_by_text("no safetensors weights")).to_be_visible()
    press(page, "Leave it out")
    expect(page.locator(".st-key-ranking")).to_contain_text("0.750")
    page.locator(".st-key-ranking").get_by_role("button", name="hf").click()
    expect(page.get_by_role("combobox", name="Scorer")).to_have_value(f"hf:{tiny_base}")
    expect(page.locator(".signature")).not_to_contain_text("tfidf")
    assert [name for name in workspace.scorers.names() if name.startswith("hf:")] == [f"hf:{tiny_base}"]
