"""The pages' logic, without a browser."""

import json
from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from paraphrase.api import benchmarks, corrections
from paraphrase.api.error_analysis import scoring
from paraphrase.api.evaluate import of_corpus
from paraphrase.catalogue import RESOURCES
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.summary import Summary
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.resources import Resources
from paraphrase.store.imports import NewPair
from tests.support import ROOT


@pytest.fixture
def open_page(monkeypatch):
    import streamlit as st

    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)  # a page run alone has no others to link to
    st.cache_resource.clear()

    def run(name, **address):
        page = AppTest.from_file(ROOT / "pages" / f"{name}.py", default_timeout=240)
        page.query_params.update(address)
        return checked(page.run())

    yield run
    st.cache_resource.clear()


def checked(page):
    assert [error.value for error in page.exception] == []
    return page


def press(page, label):
    return checked(next(button for button in page.button if button.label == label).click().run())


def html(page):
    return " ".join(element.proto.body for element in page.get("html"))


def test_a_first_visit_fetches_msrpc_and_twitter_is_one_click_away(mirror, workspace, open_page, monkeypatch):
    from paraphrase.ui import session

    def is_downloaded(_, name):  # so that the mirror stands in for the network
        return all((workspace.settings.home / "downloads" / file.path).exists() for file in RESOURCES[name].files)

    monkeypatch.setattr(Resources, "has", is_downloaded)
    page = open_page("errors")
    session.workspace().jobs.get(("fetch", "msrpc")).wait()
    assert "408 labelled pairs" in html(checked(page.run()))
    assert page.selectbox(key="errors scorer").value == "neural"
    press(page, "Twitter (PIT)")
    session.workspace().jobs.get(("fetch", "pit")).wait()
    assert "4,142 labelled pairs" in html(checked(page.run()))


def test_a_large_corpus_shows_the_scores_at_hand_and_scores_the_rest_only_when_asked(mirror, workspace, open_page):
    from paraphrase.ui import session

    corpus, scorer = of_corpus(workspace, "paraquality", "test"), workspace.scorers.get("tfidf")
    pairs = corpus.texts
    workspace.predictions.keep(scorer.signature, {corpus.keys[n]: 0.9 for n in corpus.sample_order[:3000]})
    missing = (~scoring.known(workspace, corpus, "tfidf").scored).sum()
    assert 1290 < missing <= 1302
    page = open_page("errors", corpus="paraquality", scorer="tfidf")
    assert f"has scored a random {4302 - missing:,} of these 4,302 pairs" in page.markdown[0].value
    assert 'class="confusion"' in html(page)
    key = scoring.job_key(scoring.known(workspace, of_corpus(workspace, "paraquality", "test"), "tfidf"))
    assert session.workspace().jobs.get(key) is None
    press(page, f"Score the other {missing:,}")
    session.workspace().jobs.get(key).wait()
    assert not np.isnan(workspace.predictions.known(scorer, pairs)).any()


def test_a_link_cannot_keep_a_lost_view_or_fetch_a_model(workspace, open_page, tiny_base):
    link = {"view": "Paper 2's examples", "slice": "Topic: none", "against": f"hf:{tiny_base}", "page": "-3"}
    page = open_page("errors", corpus="Sample", scorer="tfidf", **link)
    assert set(page.query_params) == {"corpus", "scorer", "page"}
    assert f"hf:{tiny_base}" not in workspace.scorers.names()


def test_relabelling_a_projects_error_overrules_its_label(workspace, open_page):
    error, right = Pair("The fee is 20.", "The fee is 30."), Pair("Hello.", "Hello!")
    workspace.store.imports.add("tickets", [NewPair(error, 0), NewPair(right, 1)], source="file", annotator="someone")
    workspace.predictions.keep(workspace.scorers.get("tfidf").signature, {error.key(): 0.9, right.key(): 1})
    workspace.scorers.save_threshold("tfidf", 0.8, "tickets")
    page = open_page("errors", corpus="Project: tickets", split="all", scorer="tfidf")
    assert "In use: 0.80, saved for this project alone." in html(page)
    checked(next(group for group in page.button_group if group.label == "Your label").set_value(1).run())
    assert [item.label for item in workspace.store.labels.final("tickets")] == [1, 1]
    assert "No pair fits" in page.info[0].value


def test_a_files_threshold_is_saved_without_a_row_that_was_set_aside_while_choosing(workspace, open_page):
    pairs = PairSet("mine.csv", [LabelledPair(Pair(f"a {n}", f"b {n}"), n % 2) for n in range(4)])
    workspace.predictions.keep(workspace.scorers.get("tfidf").signature, dict.fromkeys(pairs.keys, 0.5))
    page = open_page("errors", corpus="file", scorer="tfidf")
    page.session_state["errors pairs of the file"] = pairs
    checked(page.run().slider[0].set_value(0.4).run())
    corrections.save(workspace, pairs.texts[0], 1, "ann", replacing=None, held_out=True)
    assert "Left out while you choose: 1 pair kept for testing." in html(checked(page.run()))
    assert "In use: 0.40, saved for this scorer" in html(press(page, "Save"))


def test_errors_gives_the_share_of_sure_verdicts_and_lists_those_that_were_wrong(workspace, open_page):
    rows = [NewPair(Pair(f"first {n}", f"second {n}"), label) for n, label in enumerate([1, 1, 1, 0, 0])]
    workspace.store.imports.add("tickets", rows, source="file", annotator="someone")
    scores = dict(zip((row.pair.key() for row in rows), [1.0, 1.0, 1.0, 1.0, 0.51], strict=True))
    workspace.predictions.keep(workspace.scorers.get("neural").signature, scores)
    shown = html(open_page("errors", corpus="Project: tickets", split="all", view="Sure and wrong"))
    assert "<b>80.0%</b> of the verdicts are sure, and <b>75.0%</b> of those are right (1 wrong)." in shown
    assert (shown.count("listed-pair"), "score 1.000 · labelled different" in shown) == (1, True)


def test_the_pager_gives_its_total_and_jumps_and_one_error_is_singular(workspace, open_page):
    rows = [NewPair(Pair(f"a {n}", f"b {n}"), int(n == 0)) for n in range(34)]
    workspace.store.imports.add("tickets", rows, source="file", annotator="someone")
    workspace.predictions.keep(workspace.scorers.get("tfidf").signature, {row.pair.key(): 0.1 for row in rows})
    page = open_page("errors", corpus="Project: tickets", split="all", scorer="tfidf", view="All pairs")
    assert "1–10 of 34" in html(page)
    assert '<b>1</b> <span class="muted">false negative</span>' in html(page)
    assert "31–34 of 34" in html(checked(page.number_input(key="errors jump").set_value(99).run()))


def test_benchmarks_open_each_corpus_on_its_headline_and_print_the_papers_numbers(open_page):
    pages = {corpus: open_page("benchmarks", benchmark=corpus) for corpus in CORPORA}
    figures = {corpus: page.selectbox(key="benchmarks figure").value for corpus, page in pages.items()}
    assert [figures[corpus] for corpus in ("msrpc", "pit", "quora")] == ["accuracy", "f1", "balanced_accuracy"]
    notes = json.loads(pages["pit"].get("plotly_chart")[0].proto.spec)["layout"]["annotations"]
    assert "0.751" in [note["text"] for note in notes if "AugDeepParaphrase" in str(note["y"])]


def test_benchmarks_say_how_many_pairs_a_partial_figure_rests_on(open_page, monkeypatch):
    summary = Summary.load()
    whole = summary.on("msrpc")[0]
    part = replace(whole, corpus="quora", scorer="intent-fast", figures=replace(whole.figures, pairs=1200), tuned=None)
    monkeypatch.setattr(benchmarks, "committed", lambda: replace(summary, results=[part]))
    plot = open_page("benchmarks", benchmark="quora").get("plotly_chart")[0]
    notes = json.loads(plot.proto.spec)["layout"]["annotations"]
    assert "1,200" in [note["text"] for note in notes if note["y"] == "intent-fast"]


def test_benchmarks_say_so_where_nothing_was_measured(open_page, monkeypatch):
    monkeypatch.setattr(benchmarks, "committed", Summary)
    assert "No figures are committed" in open_page("benchmarks").info[0].value
