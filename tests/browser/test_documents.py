"""Two documents on the Compare page, with the shipped models."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_compare import button, expect_shown, fill, panel, submit, ticks, working
from tests.documents.samples import deleted, inserted, paragraph, pdf_file, table, word_file

pytestmark = pytest.mark.slow

ROOMS = " ".join(f"Room {number} is on the map." for number in range(100, 200))  # past a pair's limit


def contract(*, revised):
    steps = ["Back up the data.", "Run the migration."]
    fee = (deleted("£80"), inserted("£180")) if revised else ("£80",)
    return word_file(
        paragraph("Permits", style="Heading1"),
        paragraph(ROOMS),
        paragraph("😀 The &lt;img src=x&gt; permit costs ", *fee, "."),
        paragraph("The form was signed by Marie Curie." if revised else "Marie Curie signed the form."),
        table(["Plan", "SSO"], ["Team", "No" if revised else "Yes"]),
        *(paragraph(f"{number}. {step}") for number, step in enumerate(reversed(steps) if revised else steps, 1)),
    )


def upload(page, which, name, data):
    field = page.get_by_test_id("stFileUploader").filter(has_text=f"{which} document").locator("input")
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def upload_both(page):
    button(page, "Upload").click()
    upload(page, "First", "draft.docx", contract(revised=False))
    expect(page.get_by_label("First sentence")).to_contain_text("Permits")
    upload(page, "Second", "revision.docx", contract(revised=True))
    expect(rows(page).first).to_contain_text("Permits")
    page.keyboard.press("Escape")


def rows(page):
    return panel(page, "aligned").locator(".row")


def headline(page):
    return panel(page, "verdict").locator("h2")


def chosen(page):
    return rows(page).filter(has=page.locator(":checked"))


def test_a_word_file_and_its_revision_are_checked_and_settled(workspace, serve, page, new_page, cli, tmp_path):
    server, requests = serve(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    a_refused_file_keeps_its_error(page)

    upload_both(page)
    expect(headline(page)).to_contain_text("Not the same facts: £80 became £180, and 1 more row")
    expect(chosen(page).locator("mark")).to_have_text(["£80", "£180"])
    expect(chosen(page)).to_be_in_viewport()
    expect(panel(page, "aligned").locator("header b")).to_have_text(["draft.docx", "revision.docx"])
    expect(ticks(page, "y").filter(has_text="permit")).to_have_count(1)
    expect(page.locator(".st-key-compare img")).to_have_count(0)
    page.get_by_label("Only differences").check()
    expect(rows(page).filter(visible=True).locator(".status")).to_have_text(["changed", "changed", "moved"])

    for key, conclusion in [("s", "Team, SSO: Yes became No"), ("s", "Unsure: Step"), ("d", "Not the same facts")]:
        page.keyboard.press(key)
        expect(headline(page)).to_contain_text(conclusion)
        page.wait_for_timeout(400)  # a sooner key is taken for a slip
    page.keyboard.press("u")
    expect(headline(page)).to_contain_text("Unsure")
    page.wait_for_timeout(400)
    panel(page, "aligned").get_by_role("button", name="Same").click()
    expect(headline(page)).to_have_text("=Same facts")
    page.get_by_label("Second sentence").press("d")  # typing, which answers nothing
    assert [row.label for row in workspace.store.labels.trainable("rewrites")] == [1, 1, 1]

    the_report_stands_alone(page, new_page(), tmp_path / "report.html")
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []

    server.kill()
    for name, revised in (("a.docx", False), ("b.docx", True)):
        (tmp_path / name).write_bytes(contract(revised=revised))
    assert cli("diff", tmp_path / "a.docx", tmp_path / "b.docx", "--project", "rewrites").code == 0
    page.goto(server.start().url)
    upload_both(page)
    expect(headline(page)).to_have_text("=Same facts")
    back_brings_each_version_back(page)


def a_refused_file_keeps_its_error(page):
    button(page, "Upload").click()
    upload(page, "First", "scan.pdf", pdf_file([]))
    expect(page.get_by_text("this PDF has no text")).to_be_visible()
    upload(page, "Second", "notes.txt", "Café notes".encode("utf-16"))
    expect(page.get_by_label("Second sentence")).to_have_value("Café notes")
    expect(page.get_by_text("this PDF has no text")).to_be_visible()
    expect(panel(page, "verdict")).to_have_count(0)
    page.keyboard.press("Escape")

    submit(page, "It rains.", "Rain is falling.")
    expect_shown(page, "It rains.", "Rain is falling.")
    fill(page, ROOMS, f"{ROOMS} Dogs wait outside.")
    button(page, "Same meaning").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect(panel(page, "row")).to_contain_text("Only B has this sentence")
    expect(page.get_by_text("Nothing was saved")).to_have_count(0)
    submit(page, "It snows.", "Snow is falling.")
    expect(page.get_by_text("One click saves your label")).to_be_visible()


def the_report_stands_alone(page, colleague, file):
    with page.expect_download() as download:
        button(page, "Report").click()
    download.value.save_as(file)
    colleague.goto(file.as_uri())
    expect(colleague.locator("h1")).to_contain_text("Same facts")
    expect(colleague.locator("header")).to_contain_text("revision.docx")
    expect(colleague.locator(".settled")).to_have_count(3)
    expect(colleague.locator("img, script, link, a")).to_have_count(0)


def back_brings_each_version_back(page):
    rows(page).filter(has_text="😀").click()
    page.keyboard.press("ArrowDown")
    expect(working(page)).to_contain_text("Marie Curie and Marie Curie")
    page.get_by_role("link", name="Open as a pair").click()
    expect_shown(page, "Marie Curie signed the form.", "The form was signed by Marie Curie.")
    page.go_back()
    expect(headline(page)).to_have_text("=Same facts")

    submit(page, ROOMS, ROOMS.replace("Room 150", "Room 510"))
    expect(headline(page)).to_contain_text("510")
    page.go_back()
    expect(headline(page)).to_have_text("=Same facts")
    page.reload()
    expect(page.get_by_text("An address cannot hold long documents")).to_be_visible()
