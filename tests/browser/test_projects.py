import json

import pytest
from playwright.sync_api import expect

from paraphrase.api.imports import import_file
from paraphrase.files.reader import read_pairs
from tests.store.projects import numbered
from tests.support import CASES

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name).click()


def upload(page, name):
    page.get_by_role("tabpanel", name="Upload pairs").locator("input[type=file]").set_input_files(CASES / name)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_an_owner_imports_exports_undoes_and_deletes(serve, page, workspace):
    server = serve()
    url = server.url

    page.goto(f"{url}/label")
    page.locator("input[type=file]").set_input_files(CASES / "no-header.tsv")
    press(page, "Import and label")
    expect(page.get_by_text("3 pairs added")).to_be_visible()
    expect(page).to_have_url(f"{url}/label?project=no-header")

    page.get_by_role("link", name="Projects").click()
    picker = page.get_by_role("combobox", name="Project")
    expect(page.get_by_text("0 of 3 pairs finished · 0 labels")).to_be_visible()
    choose(page, "Project", "corrections")
    expect(page.get_by_text("collect here")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("0 of 3 pairs finished · 0 labels")).to_be_visible()
    expect(picker).to_have_value("no-header")

    upload(page, "unclear-columns.csv")
    expect(page.get_by_text("Three columns could hold the sentences")).to_be_visible()
    choose(page, "First sentence", "source")
    choose(page, "Second sentence", "final")
    expect(page.get_by_text("Also kept")).to_contain_text("draft")

    upload(page, "graded-labels.csv")
    page.get_by_label("Lowest grade that means the same").fill("3.5")
    page.keyboard.press("Enter")
    press(page, "Import and label")
    expect(page.get_by_text("3 labels imported")).to_be_visible()

    page.goto(f"{url}/projects?project=graded-labels")
    with page.expect_download() as download:
        press(page, "JSON Lines")
    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [(row["label"], row["label (2)"]) for row in rows] == [(1, "4.2"), (0, "0.5"), (0, "3")]

    page.get_by_role("tab", name="Rename or delete").click()
    press(page, "Delete this project")
    expect(page.get_by_text("holds 3 pairs and 3 labels")).to_be_visible()
    workspace.store.imports.add("graded-labels", numbered(1, label=1), source="late", annotator="file")
    press(page, "Delete it and 3 labels")
    expect(page.get_by_text("so it was not deleted")).to_be_visible()
    press(page, "Delete it and 4 labels")
    expect(page.get_by_text("Deleted graded")).to_be_visible()

    upload(page, "one-bad-row.csv")
    expect(page.get_by_text("Line 3 is left out")).to_be_visible()
    press(page, "Import and label")
    expect(page.get_by_text("2 pairs added, 2 labels imported, 1 row rejected")).to_be_visible()
    page.get_by_role("tab", name="Imports").click()
    page.get_by_role("tabpanel", name="Imports").get_by_role("button", name="Undo").click()
    press(page, "Undo the import")
    expect(page.get_by_text("2 pairs removed")).to_be_visible()

    upload(page, "annotator-is-a-number.csv")
    expect(page.get_by_text("which are not yes or no")).to_be_visible()
    choose(page, "Labels that mean the same", "Same intent")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Read as different meaning")).to_contain_text("Other intent")
    press(page, "Import and label")
    expect(page.get_by_text("3 labels imported")).to_be_visible()
    assert [item.label for item in workspace.store.labels.final("annotator-is-a-number")] == [1, 0, 1]

    def upload_mended():
        mended = (CASES / "no-header.tsv").read_text(encoding="utf-8").replace("\n", "\t0\n").encode()
        file = {"name": "no-header.tsv", "mimeType": "text/plain", "buffer": mended}
        page.get_by_role("tabpanel", name="Upload pairs").locator("input[type=file]").set_input_files(file)

    import_file(workspace, "no-header", read_pairs(CASES / "clean.csv"))
    page.goto(f"{url}/projects")
    upload_mended()
    press(page, "Import and label")
    expect(page.get_by_text("2 conflicting labels")).to_be_visible()
    upload_mended()
    page.get_by_text("Replace labels that were imported before", exact=True).click()
    press(page, "Import and label")
    expect(page.get_by_text("2 earlier labels replaced")).to_be_visible()

    projects = workspace.store.projects
    sizes = {project.name: projects.totals(project.name).pairs for project in projects.all()}
    assert sizes == {"one-bad-row": 0, "no-header": 3, "annotator-is-a-number": 3, "corrections": 0}

    # Export in a tab that is out of date follows a rename, and says when the project is gone.
    page.goto(f"{url}/projects?project=no-header")
    expect(page.get_by_role("button", name="JSON Lines")).to_be_visible()
    projects.rename("no-header", "renamed")
    with page.expect_download() as download:
        press(page, "JSON Lines")
    assert len(download.value.path().read_text().splitlines()) == 3
    expect(picker).to_have_value("renamed")
    projects.delete("renamed")
    press(page, "JSON Lines")
    expect(page.get_by_text("has been deleted")).to_be_visible()
    assert "Traceback" not in server.log.read_text()


def test_the_page_asks_what_two_labels_mean(serve, page, workspace):
    rows = b"a,b,label\nIt is shut.,It is closed.,Equivalent\nIt rains.,Prices are up.,Distinct\n"
    page.goto(f"{serve().url}/projects")
    file = {"name": "pairs.csv", "mimeType": "text/csv", "buffer": rows}
    page.get_by_role("tabpanel", name="Upload pairs").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("'Distinct' is not yes or no")).to_be_visible()
    choose(page, "Labels that mean the same", "Equivalent")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Read as different meaning")).to_contain_text("Distinct")
    page.get_by_role("textbox", name="Into project").fill("typed without Enter")
    press(page, "Import and label")
    expect(page.get_by_text("2 labels imported")).to_be_visible()
    assert [item.label for item in workspace.store.labels.final("typed without Enter")] == [1, 0]
