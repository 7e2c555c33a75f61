import sys

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from paraphrase.api.duplicates.review import Review

pytestmark = pytest.mark.slow

WITH_THE_RULER = "from tests.duplicates.fakes import install; install(); from paraphrase.cli import main; main()"
MARKUP = "tea 1 <img src=x> $1 and $2"
TEXTS = ["cat 0", "cat 1", "cat 9", "dog 0", "dog 4", "tea 0", MARKUP]


def press(page, key):
    expect(page.locator(".group-board")).to_have_attribute("data-ready", "true")
    page.keyboard.press(key)
    expect(page.locator(".group-board")).to_have_attribute("data-ready", "true")


def expect_groups(page, *groups):
    expect(page.locator(".group-board .users-text")).to_have_text([text for group in groups for text in group])
    expect(page.locator(".group-board .keeper .users-text")).to_have_text([group[0] for group in groups])


def download(page, name, folder):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


@pytest.fixture
def faq(tmp_path):
    pd.DataFrame({"id": list("abcdefg"), "question": TEXTS}).to_excel(path := tmp_path / "faq.xlsx", index=False)
    return path


@pytest.fixture
def url(serve):
    return f"{serve(program=[sys.executable, '-c', WITH_THE_RULER]).url}/duplicates"


def find_duplicates(page, file):
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("combobox", name="Row to keep").click()
    page.get_by_role("option", name="The first").click()
    page.get_by_role("button", name="Find duplicates").click()


def test_groups_are_reviewed_by_keyboard_and_the_decisions_are_labels(url, page, faq, workspace):
    page.goto(url)
    find_duplicates(page, faq)
    expect_groups(page, ["cat 0", "cat 9", "cat 1"], ["dog 0", "dog 4"], ["tea 0", MARKUP])

    page.get_by_role("slider").press("End")
    expect(page.get_by_text("No duplicates at this threshold")).to_be_visible()
    page.reload()
    expect_groups(page, ["cat 0", "cat 9", "cat 1"], ["dog 0", "dog 4"], ["tea 0", MARKUP])

    for key in "xa":  # cat 9 out, and the other cats accepted
        press(page, key)
    expect_groups(page, ["dog 0", "dog 4"], ["tea 0", MARKUP])
    for key in ("ArrowRight", "x", "z"):
        press(page, key)
    expect(page.locator(".group-board [aria-current]")).to_contain_text(MARKUP)
    for key in ("ArrowLeft", "k"):
        press(page, key)
    expect(page.get_by_text("1 group to review, 2 settled.")).to_be_visible()
    labels = [(item.pair, item.label) for item in workspace.store.labels.trainable("faq")]
    assert labels == [(("cat 0", "cat 9"), 0), (("cat 0", "cat 1"), 1), (("dog 4", "dog 0"), 1)]


def test_a_new_server_obeys_earlier_decisions_and_gives_tables_back_in_their_format(
    url, page, faq, workspace, tmp_path
):
    review = Review(workspace, "faq")
    review.take_out("Ada", "cat 9", "cat 0", ["cat 1"])
    review.accept("Ada", "cat 0", ["cat 1"])
    review.keep("Ada", "dog 4", ["dog 0"])
    page.goto(f"{url}?run=before-the-restart")
    expect(page.get_by_text("That table is no longer on the server")).to_be_visible()
    find_duplicates(page, faq)
    expect_groups(page, ["tea 0", MARKUP])
    clean = download(page, "Clean table", tmp_path)
    assert clean.name == "faq-clean.xlsx"
    rows = [("id", "question"), ("a", "cat 0"), ("c", "cat 9"), ("e", "dog 4"), ("f", "tea 0")]
    assert list(openpyxl.load_workbook(clean).active.values) == rows

    (tickets := tmp_path / "tickets.txt").write_text("dog 2\ndog 70\n")
    page.get_by_role("button", name="Another table").click()
    page.locator("input[type=file]").first.set_input_files(tickets)
    expect(page.get_by_role("button", name="Find duplicates")).to_be_visible()
    page.locator("input[type=file]").last.set_input_files(faq)
    page.get_by_role("button", name="Find matches").click()
    expect(page.get_by_text("1 of 2 rows has a paraphrase")).to_be_visible()
    assert download(page, "Rows with no match", tmp_path).read_text() == "dog 70\n"
