import csv
import sys
from datetime import datetime

import openpyxl
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

WITH_THE_RULER = "from tests.duplicates.fakes import install; install(); from paraphrase.cli import main; main()"
MARKUP = "tea 1 <img src=x> $1 and $2"
TEXTS = ["cat 0", "cat 1", "cat 9", "dog 0", "dog 15", "tea 0", MARKUP, "tea 100", "tea 100"]
ROWS = list(enumerate(TEXTS, 41))


def workbook(path, rows):
    """Under a title, each row has a number with leading zeros, a date, a link and a formula."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Questions"
    sheet.append(["Our questions"])
    sheet.append(["id", "question", "asked", "page", "double"])
    for line, (number, text) in enumerate(rows, 3):
        sheet.append([number, text, datetime(2026, 3, number % 28 + 1), f"page {number}", f"=A{line}*2"])
        sheet.cell(line, 1).number_format, sheet.cell(line, 3).number_format = "000000", "dd/mm/yyyy"
        sheet.cell(line, 4).hyperlink = f"https://example.org/{number}"
    book.create_sheet("Notes").append(["Left alone"])
    book.save(path)
    return path


def cells(path):
    return [
        (sheet.title, cell.coordinate, cell.value, cell.data_type, cell.number_format, link and link.target)
        for sheet in openpyxl.load_workbook(path)
        for row in sheet
        for cell in row
        for link in [cell.hyperlink]
    ]


def press(page, *keys):
    for key in keys:
        expect(page.locator(".card-board")).to_have_attribute("data-ready", "true")
        page.keyboard.press(key)
    expect(page.locator(".card-board")).to_have_attribute("data-ready", "true")


def expect_rows(page, *texts):
    expect(page.locator(".card-board .users-text")).to_have_text(list(texts))


def view(page, name, *texts):
    page.get_by_role("radio", name=name, exact=True).click()
    expect_rows(page, *texts)


def find(page, words, *texts):
    page.get_by_placeholder("Find by text or line").fill(words)
    page.keyboard.press("Enter")
    expect_rows(page, *texts)
    page.locator(".card-board .row").first.click()


def download(page, name, folder):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def start(page, file):
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("combobox", name="Row to keep").click()
    page.get_by_role("option", name="The first").click()
    page.get_by_role("button", name="Find duplicates").click()
    expect_rows(page, "dog 0", "dog 15")


@pytest.fixture
def server(serve):
    return serve(program=[sys.executable, "-c", WITH_THE_RULER])


@pytest.fixture
def faq(tmp_path):
    return workbook(tmp_path / "faq.xlsx", ROWS)


def test_a_workbook_is_cleaned_reviewed_and_cleaned_again_with_new_rows(server, page, faq, workspace, tmp_path):
    page.goto(f"{server.url}/duplicates")
    start(page, faq)
    expect(page.locator(".card-board .cells").first).to_contain_text("page 44")
    press(page, "a")
    view(page, "Removed", "cat 0", "cat 9", "cat 1", "tea 0", MARKUP, "tea 100", "tea 100")
    press(page, "x", "k")  # cat 9 out, and cat 1 the keeper of what is left
    expect_rows(page, "tea 0", MARKUP, "tea 100", "tea 100")
    press(page, "x", "z")
    expect(page.locator(".card-board [aria-current]")).to_contain_text(MARKUP)
    press(page, "ArrowRight")
    page.keyboard.press("x")  # the exact repeat stays, and the download that follows at once must know it
    clean = download(page, "Clean table", tmp_path)
    kept = [row for row in ROWS if row[0] in (42, 43, 44, 46, 48, 49)]
    assert (clean.name, cells(clean)) == ("faq-clean.xlsx", cells(workbook(tmp_path / "expected.xlsx", kept)))

    workspace.store.projects.rename("faq", "answers")
    page.reload()
    view(page, "Kept apart", "cat 1", "cat 0", "cat 9", "tea 100", "tea 100")
    labels = {(*item.pair, item.label) for item in workspace.store.labels.trainable("answers")}
    assert labels == {("dog 0", "dog 15", 1), ("cat 0", "cat 9", 0), ("cat 1", "cat 0", 1)}
    for _ in range(5):
        before = page.get_by_role("slider").get_attribute("aria-valuetext")
        page.get_by_role("slider").press("ArrowRight")
        expect(page.get_by_role("slider")).not_to_have_attribute("aria-valuetext", before)
    page.wait_for_timeout(1_000)
    raised = page.get_by_role("slider").get_attribute("aria-valuetext")
    view(page, "Accepted", "cat 1", "cat 0", "dog 0", "dog 15")
    page.reload()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", raised)

    added = [(60, "dog 1"), (61, "dog 200")]
    page.get_by_role("button", name="Another table").click()
    page.locator("input[type=file]").first.set_input_files(workbook(tmp_path / "next week.xlsx", added + ROWS))
    expect(page.get_by_text("already holds 3 decisions on these rows")).to_contain_text("answers")
    expect(page.get_by_text("Its threshold was raised to 0.9")).to_be_visible()
    page.get_by_role("button", name="Find duplicates").click()
    view(page, "Removed", "dog 0", "dog 1", "dog 15", "tea 0", MARKUP)
    expect(page.locator(".card-board .row", has=page.locator(".new"))).to_contain_text(["dog 1"])
    clean = download(page, "Clean table", tmp_path)
    assert cells(clean) == cells(workbook(tmp_path / "expected.xlsx", [added[1], *kept]))


def test_rows_are_joined_by_hand_and_no_key_is_taken_for_saved_that_was_not(server, page, faq):
    page.goto(f"{server.url}/duplicates")
    start(page, faq)
    page.go_back()
    expect(page.locator("input[type=file]")).to_have_count(2)
    page.go_forward()
    expect_rows(page, "dog 0", "dog 15")
    page.get_by_role("link", name="Projects").click()
    expect(page.locator(".card-board")).to_have_count(0)
    page.wait_for_timeout(2_000)
    page.get_by_role("link", name="Duplicates").click()
    expect_rows(page, "dog 0", "dog 15")
    (stale := page.context.new_page()).goto(page.url)
    expect_rows(stale, "dog 0", "dog 15")
    press(page, "x")
    press(stale, "a")
    expect(stale.locator(".card-board .trouble")).to_contain_text("decided on elsewhere")
    view(stale, "Kept apart", "dog 0", "dog 15")

    find(page, "dog 15", "dog 15")
    press(page, "j")
    find(page, "page 46", "tea 0", MARKUP)
    press(page, "j")
    expect_rows(page, "dog 15", "tea 0", MARKUP)

    server.kill()
    page.keyboard.press("x")
    expect(page.get_by_text("1 decision is not saved")).to_be_visible()
    server.start()
    expect(page.get_by_text("That table is no longer on the server")).to_be_visible()
    expect(page.get_by_text("1 decision is not saved")).to_be_visible()


def test_a_match_is_changed_or_rejected_and_a_row_with_none_carries_no_answer(server, page, tmp_path):
    (tickets := tmp_path / "tickets.txt").write_text("cat 15\ndog 15\ntea 70\n")
    (answers := tmp_path / "answers.csv").write_text("question,answer\ncat 0,Purr\ncat 40,Miaow\ndog 0,Woof\n")
    page.goto(f"{server.url}/duplicates")
    page.locator("input[type=file]").first.set_input_files(tickets)
    expect(page.get_by_role("button", name="Find duplicates")).to_be_visible()
    page.locator("input[type=file]").last.set_input_files(answers)
    page.get_by_role("button", name="Find matches").click()
    expect(page.locator(".card-board .subject")).to_contain_text(["cat 15", "dog 15"])
    press(page, "ArrowDown", "a", "x")
    expect(page.get_by_text("1 of 3 rows has a paraphrase")).to_be_visible()
    with download(page, "Matches", tmp_path).open(encoding="utf-8-sig") as file:
        rows = [(row["verdict"], row["match_answer"]) for row in csv.DictReader(file)]
    assert rows == [("paraphrase", "Miaow"), ("no match", ""), ("no match", "")]
    assert download(page, "Rows with no sure match", tmp_path).read_text() == "dog 15\ntea 70\n"
