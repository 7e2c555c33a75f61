"""The pages' logic, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import METRICS, TITLES
from paraphrase.store.imports import NewPair
from tests.support import ROOT


@pytest.fixture
def open_page(monkeypatch):
    import streamlit as st

    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)  # a page run alone has no others to link to
    st.cache_resource.clear()

    def run(name, **state):
        page = AppTest.from_file(ROOT / "pages" / f"{name}.py", default_timeout=240)
        for key, value in state.items():
            page.session_state[key] = value
        return checked(page.run())

    yield run
    st.cache_resource.clear()


def checked(page):
    assert [error.value for error in page.exception] == []
    return page


def press(page, label):
    return checked(next(button for button in page.button if button.label == label).click().run())


def test_a_test_split_cannot_set_a_threshold_or_reach_training(mirror, workspace, open_page):
    workspace.store.projects.create("second look")
    page = press(open_page("errors", corpus="pit", scorer="tfidf", view="Paper 2's examples"), "Open the test split")
    page.slider[0].set_value(0.4).run()
    assert "cannot be saved" in press(page, "Save").warning[0].value
    assert press(page, "Reset").slider[0].value == workspace.scorers.get("tfidf").threshold == 0.7

    next(box for box in page.selectbox if box.label == "To project").set_value("second look").run()
    press(page, "Send")
    sent = [NewPair(item.pair, 1) for item in workspace.store.labels.final("second look")]
    workspace.store.imports.add("second look", sent, source="labels", annotator="someone")
    assert [item.label for item in workspace.store.labels.final("second look")] == [1] * 9
    assert workspace.store.labels.trainable("second look") == []

    checked(page.selectbox(key="corpus").set_value("sample").run())
    assert page.session_state["view"] == "All errors"


def test_relabelling_a_projects_error_overrules_its_label(workspace, open_page):
    error, right = Pair("The fee is 20.", "The fee is 30."), Pair("Hello.", "Hello!")
    workspace.store.imports.add("tickets", [NewPair(error, 0), NewPair(right, 1)], source="file", annotator="someone")
    workspace.store.scores.put(workspace.scorers.get("tfidf").signature, {error.key(): 0.9, right.key(): 1})
    page = open_page("errors", corpus="Project: tickets", scorer="tfidf")
    checked(next(group for group in page.button_group if group.label == "Your label").set_value(1).run())
    assert [item.label for item in workspace.store.labels.final("tickets")] == [1, 1]
    assert "No pair fits" in page.info[0].value


def test_benchmarks_are_drawn_for_every_corpus_with_no_download(open_page):
    for corpus, metric in zip(CORPORA, METRICS, strict=True):
        page = open_page("benchmarks", benchmark=corpus, figure=metric)
        assert f'"text":"{TITLES[metric]}"' in page.get("plotly_chart")[0].proto.spec
