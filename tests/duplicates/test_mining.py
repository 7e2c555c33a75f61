import json

import numpy as np
import polars as pl
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from paraphrase import mine as mine_in_python
from paraphrase.scorers.registry import Scorers
from paraphrase.text.embeddings import Embedder
from paraphrase.ui import session
from paraphrase.ui.projects import upload
from tests.judging import SureOfItsScores
from tests.support import ROOT

LINES = ["cat is in", "dog is out", "cat is inside", "cat is not in", "", "dog  is out", "tea is hot", "cat is home"]


class Negation(SureOfItsScores):
    """Two sentences mean the same unless just one says "not"."""

    name, threshold, signature = "negation", 0.5, "negation|1"

    def score(self, pairs):
        return np.array([0.9 if ("not" in a) == ("not" in b) else 0.1 for a, b in pairs])


def by_first_word(self, texts):
    return np.eye(3, dtype=np.float32)[[["cat", "dog", "tea"].index(text.split()[0]) for text in texts]]


@pytest.fixture
def mine(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(Scorers, "get", lambda self, *_: Negation())
    monkeypatch.setattr(Embedder, "sentences", by_first_word)
    (path := tmp_path / "list.txt").write_text("\n".join(LINES))

    def run(*options):
        result = cli("mine", path, "--json", *options)
        return [json.loads(line) for line in result.out.splitlines()], result.err

    return run


def test_neighbours_are_ranked_by_the_verdict(mine):
    pairs, _ = mine()
    assert [pair["score"] for pair in pairs] == [0.9] * 3 + [0.1] * 3
    assert {pair[side].split()[0] for pair in pairs for side in "ab"} == {"cat"}
    assert mine("--top", 2)[0] == pairs[:2]


def test_groups_hold_paraphrases_and_repeats_but_no_near_miss(mine):
    groups, _ = mine("--groups")
    assert [group["lines"] for group in groups] == [[1, 3, 8], [2, 6]]
    assert groups[0]["sentences"] == ["cat is in", "cat is inside", "cat is home"]


def test_groups_do_not_chain(mine, monkeypatch):
    scores = {frozenset(["cat is in", "cat is inside"]): 0.9, frozenset(["cat is inside", "cat is home"]): 0.9}
    monkeypatch.setattr(Negation, "score", lambda _, pairs: np.array([scores.get(frozenset(x), 0.1) for x in pairs]))
    assert [group["lines"] for group in mine("--groups")[0]] == [[1, 3], [2, 6]]


def test_what_was_left_unjudged_is_said(mine):
    pairs, remarks = mine("--judge", 4)
    assert len(pairs) == 4 and "Left unjudged: 2 less similar candidates" in remarks


def test_the_queue_gets_hard_negatives_too_and_no_labels(mine, workspace):
    mine("--top", 4, "--project", "p")
    queued = workspace.store.labels.final("p")
    assert [("not" in " ".join(item.pair), item.label) for item in queued] == [(False, None), (True, None)] * 2


def test_python_gets_the_commands_pairs_in_the_kind_of_frame_that_it_gave(mine):
    assert mine_in_python(LINES).to_dict("records") == mine()[0]
    assert mine_in_python(pl.Series(LINES), groups=True)["line"].to_list() == [1, 3, 8, 2, 6]
    with pytest.warns(UserWarning, match="Left unjudged: 2"):
        mine_in_python(pl.DataFrame({"question": LINES}), judge=4)


def test_the_page_mines_an_upload_in_the_background_and_queues_the_pairs(mine, workspace, monkeypatch):
    monkeypatch.setattr(upload, "open_label_page", lambda project: st.stop())
    st.cache_resource.clear()
    page = AppTest.from_file(ROOT / "pages" / "projects.py", default_timeout=120).run()

    def press(label):
        next(button for button in page.button if button.label == label).click().run()

    page.file_uploader[1].set_value(("questions.txt", "\n".join(LINES).encode(), "text/plain")).run()
    press("Find pairs")
    assert session.workspace().jobs.get(page.session_state["mining"].key).wait(120)
    assert list(page.run().dataframe[0].value["Score"]) == [0.9] * 3 + [0.1] * 3
    press("Queue and label")
    assert workspace.store.projects.totals("questions").pairs == 6
