import threading
from dataclasses import replace

import numpy as np
import pytest

from paraphrase.api import benchmarks, corrections, projects, train
from paraphrase.api.error_analysis import actions, scoring, sources, thresholds, views
from paraphrase.api.evaluate import of_corpus
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, StaleError
from paraphrase.evaluation.summary import Summary
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.files.writer import FORMATS
from paraphrase.store.imports import NewPair
from tests.evaluation.fakes import Lengths

TICKETS = [NewPair(Pair(f"Ticket {n} is open.", f"Case {n} is open."), n % 2) for n in range(40)]


def project(workspace, name, rows=TICKETS):
    workspace.store.imports.add(name, rows, source="file", annotator="someone")
    return workspace.store.projects.get(name)


def trying(workspace, pairs, threshold, scorer="tfidf"):
    return replace(scoring.known(workspace, pairs, scorer), threshold=threshold)


def table(rows):
    return PairSet("file.csv", [LabelledPair(row.pair, row.label) for row in rows])


def test_a_projects_threshold_is_its_own_and_never_comes_from_its_holdout(workspace):
    tickets, _ = project(workspace, "tickets"), project(workspace, "other")
    dev, holdout, everything = (sources.of_project(workspace, tickets, split) for split in sources.PROJECT_SPLITS)
    assert set(holdout.keys) == train.holdout_keys(workspace, tickets) != set()
    assert sorted(dev.keys + holdout.keys) == sorted(everything.keys)
    workspace.predictions.keep(workspace.scorers.get("tfidf").signature, dict.fromkeys(everything.keys, 0.5))
    for pairs in (holdout, everything, table(TICKETS)):
        with pytest.raises(InputError, match="pairs are kept for testing"):
            thresholds.save(workspace, trying(workspace, pairs, 0.2))

    thresholds.save(workspace, trying(workspace, dev, 0.3))
    applied = [workspace.scorers.threshold("tfidf", name) for name in ("tickets", "other", None)]
    assert applied == [(0.3, "project"), (0.7, "model"), (0.7, "model")]
    assert scoring.known(workspace, holdout, "tfidf").threshold == 0.3


def test_a_files_threshold_is_chosen_and_saved_without_the_rows_that_are_kept_for_testing(workspace):
    pairs = table(TICKETS)
    workspace.predictions.keep(workspace.scorers.get("tfidf").signature, dict.fromkeys(pairs.keys, 0.5))
    corrections.save(workspace, pairs.texts[3], 0, "ann", replacing=None, held_out=True)
    tried = thresholds.trying(scoring.known(workspace, pairs, "tfidf"), 0.2, thresholds.held_out(workspace, pairs))
    assert (np.flatnonzero(~tried.scored).tolist(), tried.figures().pairs) == ([3], 39)
    thresholds.save(workspace, tried)
    assert workspace.scorers.threshold("tfidf") == (0.2, "saved")


def test_a_figure_rests_on_all_the_pairs_or_on_a_random_sample(workspace):
    pairs = table([NewPair(Pair(f"a {n}", f"b {n}"), n % 2) for n in range(400)])
    signature, sample = workspace.scorers.get("tfidf").signature, pairs.sample_order[:150]

    def scored_after_caching(positions):
        workspace.predictions.keep(signature, {pairs.keys[n]: 0.5 for n in positions})
        return np.flatnonzero(scoring.known(workspace, pairs, "tfidf").scored).tolist()

    assert scored_after_caching(n for n in range(0, 400, 2) if n != pairs.sample_order[150]) == []  # one class
    assert scored_after_caching(sample) == sorted(sample)
    assert scored_after_caching(range(400)) == list(range(400))


@pytest.mark.parametrize("corpus", ["pit", "paws"])
def test_saving_a_threshold_drops_none_of_the_committed_scores(mirror, workspace, corpus):
    pairs = of_corpus(workspace, corpus, "dev")
    before = scoring.known(workspace, pairs, "neural")
    workspace.scorers.save_threshold("neural", 0.9)
    after = scoring.known(workspace, pairs, "neural")
    assert before.scored.sum() >= 400
    assert after.figures() == replace(before, threshold=0.9).figures()


def test_a_corpus_threshold_is_the_models_and_never_comes_from_a_test_split(workspace):
    dev, test = (of_corpus(workspace, "sample", split) for split in ("dev", "test"))
    for pairs in (test, table(test.items[:3])):
        with pytest.raises(InputError, match="cannot be saved"):
            thresholds.save(workspace, trying(workspace, pairs, 0.2))
    thresholds.save(workspace, trying(workspace, dev, 0.4))

    in_project = scoring.known(workspace, sources.of_project(workspace, project(workspace, "tickets"), "dev"), "tfidf")
    thresholds.forget(workspace, in_project)
    assert in_project.applied == workspace.scorers.threshold("tfidf") == (0.4, "saved")
    thresholds.forget(workspace, scoring.known(workspace, dev, "tfidf"))
    assert workspace.scorers.threshold("tfidf") == (0.7, "model")


def test_a_threshold_is_refused_once_what_was_seen_has_changed(workspace, tiny_model):
    tickets = project(workspace, "tickets")
    pairs = sources.of_project(workspace, tickets, "dev")
    neural, tfidf, hybrid = (trying(workspace, pairs, 0.3, name) for name in ("neural", "tfidf", "hybrid"))
    workspace.models.promote("general")
    with pytest.raises(StaleError, match="now the model general"):
        thresholds.save(workspace, neural)
    workspace.scorers.save_threshold("tfidf", 0.9, "tickets")
    with pytest.raises(StaleError, match=r"changed to 0\.90"):
        thresholds.save(workspace, tfidf)
    projects.rename(workspace, tickets, "old tickets")
    project(workspace, "tickets")
    with pytest.raises(StaleError):
        thresholds.save(workspace, hybrid)


class Held(Lengths):
    """Waits in its first batch until it is let go."""

    def __init__(self):
        super().__init__()
        self.go = threading.Event()

    def score(self, pairs):
        self.go.wait()
        return super().score(pairs)


@pytest.mark.parametrize(("leaving", "state"), [(["ada"], "done"), (["ada", "bob"], "cancelled")])
def test_scoring_stops_only_when_the_last_visitor_leaves(workspace, leaving, state):
    verdicts = replace(scoring.known(workspace, table(TICKETS), "tfidf"), scorer=Held(), signature="lengths|1")
    job = scoring.join(workspace, verdicts, "ada")
    assert scoring.join(workspace, verdicts, "bob") is job
    for watcher in leaving:
        scoring.leave(workspace, scoring.job_key(verdicts), watcher)
    verdicts.scorer.go.set()
    job.wait()
    assert job.state == state
    scoring.join(workspace, verdicts, "bob").wait()
    assert len(verdicts.scorer.asked) == len(TICKETS)


def test_test_pairs_sent_to_a_project_are_never_trained_on_and_can_be_taken_back(workspace):
    pairs = of_corpus(workspace, "sample", "test")
    assert actions.send(workspace, pairs, [0, 1, 2], "recheck", view="All errors", annotator="ada") == 3
    sent = workspace.store.imports.all(target := workspace.store.projects.get("recheck"))[0]
    project(workspace, "recheck", [NewPair(pairs.texts[0], 1)])
    assert workspace.store.labels.trainable("recheck") == []
    assert workspace.store.imports.undo(target, sent.id) == (2, 1)


def test_sure_verdicts_are_told_from_unsure_ones_by_the_limits_and_the_checks(workspace, tiny_model):
    replace(tiny_model.record, scale=0.0, offset=5.0, unsure=(0.05, 0.9)).write(tiny_model.folder)
    rows = [
        NewPair(Pair("The shop is open.", "The shop is not shut."), 1),
        NewPair(Pair("The shop is open.", "The shop is shut."), 0),
        NewPair(Pair("The fee is £80.", "The fee is £180."), 0),
        NewPair(Pair("Der Laden ist heute geöffnet.", "Der Laden ist heute geschlossen."), 0),
    ]
    pairs = table(rows)
    workspace.predictions.complete(workspace.scorers.get("neural"), pairs.texts)
    verdicts = scoring.known(workspace, pairs, "neural")
    offered = views.offered(verdicts, [])
    assert verdicts.sure.tolist() == [True, True, True, False]
    assert [np.flatnonzero(offered[name]).tolist() for name in ("Sure and wrong", "Unsure")] == [[1], [3]]
    assert replace(verdicts, threshold=0.999).sure.tolist() == [False, False, True, False]
    assert "Unsure" not in views.offered(scoring.known(workspace, pairs, "tfidf"), [])


def test_scorers_are_ranked_by_balanced_accuracy_and_their_errors_compared(workspace):
    pairs = table([row._replace(label=int(n < 2)) for n, row in enumerate(TICKETS[:10])])
    blank = scoring.known(workspace, pairs, "tfidf")
    never = replace(blank, name="never", scores=np.zeros(10))  # 8 of 10 right, and no paraphrase found
    eager = replace(blank, name="eager", scores=np.array([1.0] * 6 + [0.0] * 4))  # 6 of 10, and both found
    best, other = scoring.rank([never, blank, eager], {"First four": range(4), "Last four": range(6, 10)})
    assert [(row.verdicts.name, row.figures.balanced_accuracy) for row in (best, other)] == [
        ("eager", 0.75),
        ("never", 0.5),
    ]
    assert (best.behind_best, other.behind_best.fixed, other.behind_best.broken) == (None, 2, 4)
    assert (other.weakest.name, other.weakest.errors) == ("First four", 2)

    positions = views.listed(views.View(views.RIGHT_UNDER_ANOTHER), never, [blank, eager], {})
    assert positions == [0, 1]
    listed = actions.table(workspace, never, [blank, eager], positions)
    header, row, _ = FORMATS["csv"].to_bytes(*listed).decode().splitlines()
    assert (header.split(",")[-2:], row.split(",")[-2:]) == (["score_tfidf", "score_eager"], ["", "1.0"])


def test_scorers_that_know_different_parts_are_ranked_on_the_pairs_that_they_share(workspace):
    pairs = table([NewPair(Pair(f"a {n}", f"b {n}"), n % 2) for n in range(300)])
    blank, places = scoring.known(workspace, pairs, "tfidf"), np.arange(300)
    part = replace(blank, name="part", scores=np.where(places < 100, places >= 10, np.nan) * pairs.labels)
    whole = replace(blank, name="whole", scores=(places < 100) * pairs.labels * 1.0)  # right only where both know
    ranked = scoring.rank([part, whole], {})
    assert [(row.verdicts.name, row.figures.pairs, row.figures.accuracy) for row in ranked] == [
        ("whole", 100, 1),
        ("part", 100, 0.95),
    ]


def test_a_corpus_opens_with_a_scorer_that_has_figures_for_it(workspace, monkeypatch):
    results = {result.scorer: result for result in Summary.load().on("msrpc")}
    sparse = Summary([results["neural"], *(replace(results[name], corpus="quora") for name in ("tfidf", "augdeep"))])
    monkeypatch.setattr(benchmarks, "committed", lambda: sparse)
    first = {name: sources.first_scorer(workspace, PairSet(name, [], corpus=CORPORA[name])) for name in CORPORA}
    assert (first["msrpc"], first["covid-qa"]) == ("neural", "intent")
    assert first["quora"] in ("tfidf", "augdeep")
    assert (sources.first_split("msrpc"), sources.first_split("quora")) == ("dev", "test")
