"""A use case is written once, so every face gives the same numbers."""

import csv
import json

import pytest
import requests
import streamlit as st
from streamlit.testing.v1 import AppTest

import paraphrase
from paraphrase.api.compare import ComparisonJson
from paraphrase.comparison import wording
from paraphrase.ui import session
from tests.access.api import serving_api
from tests.support import ROOT

pytestmark = pytest.mark.slow

A, B = "Ada opened 3 shops in Paris.", "Three shops were opened by Ada in Rome."


@pytest.fixture
def served(tiny_model):
    """The workspace that the pages and the API share."""
    st.cache_resource.clear()
    yield session.workspace()
    st.cache_resource.clear()


def compare_page(workspace):
    page = AppTest.from_file(ROOT / "pages" / "compare.py", default_timeout=240)
    page.query_params.update(a=A, b=B)
    page.run()
    workspace.jobs.get("compare models").wait()
    assert not page.run().exception
    return "".join(element.proto.body for element in page.get("html"))


def test_the_page_the_command_python_and_http_give_the_same_numbers(served, cli, tmp_path):
    served.scorers.save_threshold("tfidf", 0.123)
    comparison = ComparisonJson.of(paraphrase.compare(A, B)).model_dump(mode="json")
    scores, thresholds = comparison["scores"], comparison["thresholds"]
    assert (comparison["verdict"]["model"], thresholds["tfidf"]) == ("tiny-1", 0.123)

    shown = compare_page(served)
    assert f'<b class="chance">{wording.percent(scores["neural"])}</b>' in shown
    for name in "tfidf", "hybrid", "augdeep":
        assert f"<b>{wording.figure(scores[name], thresholds[name])}</b>" in shown

    assert json.loads(cli("compare", A, B, "--json").out) == comparison
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("a", "b"), (A, B)])
    with serving_api(served) as url:
        assert requests.post(f"{url}/compare", json={"a": A, "b": B}).json() == comparison
        for name in "neural", "tfidf", "hybrid":
            row = json.loads(cli("score", tmp_path / "pairs.csv", "--scorer", name, "--json").out)
            answer = requests.post(f"{url}/score", json={"pairs": [[A, B]], "scorer": name}).json()
            found = [row["score"], *paraphrase.score([(A, B)], scorer=name), *answer["scores"]]
            assert found == pytest.approx([scores[name]] * 3, abs=1e-9)
            assert (answer["paraphrase"], answer["threshold"]) == ([row["paraphrase"]], thresholds[name])
