"""The Projects page in a tab that is out of date, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from paraphrase.ui import pickers
from tests.store.projects import fill
from tests.support import ROOT


@pytest.fixture
def page(workspace):
    fill(workspace.store, 3)
    return AppTest.from_file(ROOT / "pages" / "projects.py", default_timeout=240).run()


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception


def test_loading_the_newer_settings_loads_them_and_shows_what_was_typed(workspace, page):
    page.text_area[0].set_value("Mine").run()
    workspace.store.projects.change("p", guideline="Theirs")
    press(page.run(), "Load the newer settings")
    assert (page.text_area[0].value, page.code[0].value) == ("Theirs", "Mine")
    press(page, "Save settings")
    assert workspace.store.projects.get("p").guideline == "Theirs"


def test_a_guideline_is_replaced_only_after_it_has_been_shown(workspace, page):
    workspace.store.projects.change("p", guideline="Theirs")
    page.text_area[0].set_value("Mine")
    press(page, "Save settings")
    assert (page.code[0].value, workspace.store.projects.get("p").guideline) == ("Theirs", "Theirs")
    press(page, "Save settings")
    assert workspace.store.projects.get("p").guideline == "Mine"


def test_a_typed_guideline_is_saved_in_the_project_that_was_renamed_meanwhile(workspace, page):
    workspace.store.projects.rename("p", "q")
    workspace.store.projects.create("p")
    page.text_area[0].set_value("Mine")
    press(page, "Save settings")
    assert [workspace.store.projects.get(name).guideline for name in "pq"] == ["", "Mine"]


def test_a_typed_guideline_is_shown_when_its_project_has_been_deleted(workspace, page):
    workspace.store.projects.delete("p")
    page.text_area[0].set_value("Mine")
    press(page, "Save settings")
    assert ("has been deleted" in page.warning[0].value, page.code[0].value) == (True, "Mine")


def test_a_file_never_names_the_built_in_project():
    assert [pickers.named_after(name) for name in ("corrections.csv", "my  pairs.tsv")] == [
        "corrections file",
        "my pairs",
    ]
