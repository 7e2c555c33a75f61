"""The committed predictions, the summary and the docs must be what today's code gives.

When one of these fails, run `python -m benchmarks.figures`; add `--fresh` if the signature has not changed.
"""

import json
import random
from itertools import product

import numpy as np
import pytest

from benchmarks import curves, figures_tables
from benchmarks.figures import CORPORA_OF, PAWS_PAIRS, pairs_of
from benchmarks.figures_summary import SHIPPED_SCORERS, summarise
from paraphrase.api.workspace import Workspace
from paraphrase.core.settings import Settings
from paraphrase.corpora.benchmarks import CORPORA, POINT_CORPORA
from paraphrase.evaluation.papers import EXAMPLES, PUBLISHED
from paraphrase.evaluation.shipped import Shipped
from paraphrase.evaluation.summary import SUMMARY, Summary, experiments
from tests.support import MIRROR, ROOT, require

# For the mean gap and the largest. In int8, a last-bit difference between processors can move one score visibly.
TOLERANCES = {"neural": (0.01, 0.1)}


@pytest.fixture(scope="module")
def spaces(tmp_path_factory):
    """One with every download, and one with none. They last for the module, so that each model loads once."""
    home, empty = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("empty")
    local = {"database_url": None, "wiki_contact": None}
    usual = Workspace(Settings(home=home, mirror=require(MIRROR, "PARAPHRASE_MIRROR"), precision="int8", **local))
    return usual, Workspace(Settings(home=empty, mirror=empty, precision="int8", **local))


@pytest.mark.parametrize("name", CORPORA_OF)
def test_no_committed_signature_is_stale_and_no_pair_is_missing(spaces, name):
    usual, offline = spaces
    scorers = [space.scorers.get(name) for space in spaces]
    assert set(Shipped().signatures(scorers[0].name).values()) == {scorer.signature for scorer in scorers}
    for corpus in CORPORA_OF[name]:
        assert not np.isnan(usual.predictions.known(scorers[0], pairs_of(usual, corpus, scorers[0]))).any()
    if name in SHIPPED_SCORERS:
        assert not np.isnan(offline.predictions.known(scorers[1], pairs_of(offline, "sample", scorers[1]))).any()


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED_SCORERS)
def test_a_sample_of_the_committed_predictions_is_recomputed(spaces, name):
    workspace, chance = spaces[0], random.Random(0)
    scorer = workspace.scorers.get(name)
    pairs = [pair for corpus in POINT_CORPORA for pair in chance.sample(pairs_of(workspace, corpus, scorer), 4)]
    gaps = abs(scorer.score(pairs) - workspace.predictions.known(scorer, pairs))
    mean, largest = TOLERANCES.get(name, (1e-3, 1e-3))
    assert gaps.mean() < mean and gaps.max() < largest


def test_the_summary_is_that_of_the_committed_predictions(spaces, tmp_path):
    committed, workspace = Summary.load(), spaces[0]
    thresholds = {name: workspace.scorers.get(name).threshold for name in workspace.scorers.names()}
    summarise(workspace, thresholds).save(tmp_path / SUMMARY.name)

    def exact_parts(summary):  # Intervals follow NumPy's random streams, which may change between its versions.
        return [(r.corpus, r.signature, r.figures.confusion, r.tuned and r.tuned.confusion) for r in summary.results]

    assert exact_parts(Summary.load(tmp_path / SUMMARY.name)) == exact_parts(committed)


def test_a_figure_on_a_part_of_a_corpus_says_how_many_pairs_it_has(spaces, monkeypatch, tmp_path):
    workspace, committed = spaces[0], Shipped().get
    scorer, part = workspace.scorers.get("intent"), CORPORA["covid-qa"].read(workspace.resources)[::4]
    ours = Shipped(tmp_path)
    ours.put(scorer, [item.pair.key() for item in part], np.array([item.label for item in part]))
    get = ours.get
    monkeypatch.setattr(
        Shipped, "get", lambda _, name, keys: (get if name == scorer.signature else committed)(name, keys)
    )
    summary = summarise(workspace, {"neural": 0.5, "intent": 0.5})
    # Two more rows of the corpus repeat one of these 122.
    assert "|  | `intent` | 124 of 488 | 0.50 | 1.000 |" in figures_tables.generated(summary, [])
    assert summary.on("quora") == []


def test_all_ten_scorers_have_a_row_for_every_corpus():
    summary = Summary.load()
    pairs = {(result.corpus, result.scorer): result.figures.pairs for result in summary.results}
    for corpus, scorer in product(POINT_CORPORA, SHIPPED_SCORERS):
        is_part = corpus == "paws" and scorer != "tfidf"
        assert pairs[corpus, scorer] >= (PAWS_PAIRS if is_part else summary.always_yes[corpus].pairs)
    assert len(SHIPPED_SCORERS) == 10


def test_the_docs_hold_the_summary():
    page = (ROOT / "docs" / "figures.md").read_text(encoding="utf-8")
    assert figures_tables.generated(Summary.load(), experiments()) in page


def test_the_papers_figures_were_copied_rightly():
    for figures in PUBLISHED.values():
        if "precision" in figures:
            assert figures["f1"] == pytest.approx(2 / (1 / figures["precision"] + 1 / figures["recall"]), abs=0.004)


@pytest.mark.parametrize(("corpus", "labels"), [("pit", [1, 0, 0, 1, 1, 1, 1, 0, 0]), ("msrpc", [1, 0, 1, 0, 0, 1])])
def test_paper_2s_examples_have_its_gold_labels(spaces, corpus, labels):
    by_id = {item.id: item.label for item in POINT_CORPORA[corpus].read(spaces[0].resources, "test")}
    assert [by_id[id] for id in EXAMPLES[corpus]] == labels


def test_curves_by_arithmetic():
    labels, scores = [0, 1, 0, 1], [0.1, 0.35, 0.38, 0.8]
    assert curves.precision_recall(labels, scores) == [(0.35, 2 / 3, 1), (0.8, 1, 0.5)]
    assert curves.calibration(labels, scores) == [(0.1, 0, 1), (0.365, 0.5, 2), (0.8, 1, 1)]
    assert curves.best_threshold([0, 0, 1, 1], [0.1, 0.295, 0.405, 0.9]) == 0.35


def test_seeds_give_a_mean_and_a_spread(tmp_path):
    run = {"scorer": "deep", "trained_on": "pit", "corpus": "pit", "share": 1, "accuracy": 0.8, "precision": None}
    runs = [run | {"recall": 0.5, "f1": f1} for f1 in (0.6, 0.7, 0.8)]
    (path := tmp_path / "deep.json").write_text(json.dumps({"runs": [*runs, runs[0] | {"share": 0.5}]}))
    half, whole = experiments(path)
    assert (whole.seeds, whole.figures["f1"]) == (3, pytest.approx((0.7, 0.1)))
    assert half.figures["f1"] == (0.6, None)
    assert "precision" not in whole.figures
