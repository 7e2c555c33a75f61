import pytest
from streamlit.testing.v1 import AppTest

from paraphrase.ui import session
from paraphrase.wikipedia import dumps
from paraphrase.wikipedia.table import NameTable
from tests.wikipedia.miniature import ARTICLES, COUNTS, NAMES

BUILT_IN = NameTable().name


@pytest.fixture
def page(home):
    script = "from paraphrase.ui import wikipedia\nwikipedia.offer_sources()\nwikipedia.calculator()"
    return AppTest.from_string(script, default_timeout=60).run()


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()


def test_the_calculator_opens_on_the_papers_example_and_follows_what_is_typed(page):
    assert ["1.248" in page.latex[0].value, "0.287" in page.latex[1].value] == [True, True]
    page.number_input[1].set_value(0).run()
    assert "similarity is **0**" in page.markdown[-1].value


def test_a_contact_turns_live_counts_on_in_one_step(page, workspace):
    page.text_input[0].set_value("me")
    press(page, "Turn on")
    assert (len(page.error), workspace.wikipedia.source_name) == (1, BUILT_IN)
    page.text_input[0].set_value("me@example.org")
    press(page, "Turn on")
    assert workspace.wikipedia.source_name == "live:en.wikipedia.org"
    press(page, "Turn off")
    assert workspace.wikipedia.source_name == BUILT_IN


def test_one_click_builds_the_index(page, workspace, monkeypatch):
    monkeypatch.setattr(dumps, "fetch", lambda *_: (article for article in ARTICLES.items()))
    press(page, "Build the index")
    session.workspace().jobs.get("wikipedia index").wait(60)
    assert "A local index is in use" in page.run().caption[1].value
    assert workspace.wikipedia.relate(*NAMES).counts == COUNTS
    press(page, "Remove the index")
    assert workspace.wikipedia.source_name == BUILT_IN


def test_counts_can_be_turned_off_and_on(page, workspace):
    press(page, "Match by name alone")
    assert workspace.wikipedia.relate("Paris", "France").basis == "no source"
    press(page, "Count articles again")
    assert workspace.wikipedia.relate("Paris", "France").basis == "counts"
