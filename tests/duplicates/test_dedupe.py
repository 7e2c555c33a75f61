import random
from itertools import combinations

import pytest

from paraphrase import cache
from paraphrase.api.duplicates.dedupe import decisions, find_duplicates
from paraphrase.api.imports import import_rows
from paraphrase.core.jobs import Cancelled
from paraphrase.core.pair import Pair
from paraphrase.duplicates import grouping
from paraphrase.duplicates.shortlist import usual_min_cosine
from paraphrase.errors import InputError
from paraphrase.store.imports import NewPair
from tests.duplicates.fakes import TOPICS, number


@pytest.fixture
def run(workspace, ruler):
    return lambda rows, **options: find_duplicates(rows, "text", **options)


def originals(deduped):
    return [fate.duplicate_of for fate in deduped.fates]


def label(workspace, *labels):
    import_rows(workspace, "p", [NewPair(Pair(a, b), answer) for a, b, answer in labels], "labels")


def test_a_chain_is_cut_where_a_row_differs_from_the_keeper(run):
    deduped = run(["cat 0", "cat 8", "cat 16", "cat 24", "dog 0"], keep="first")
    assert deduped.fates == [
        (1, 1, True, None, None),
        (2, 1, False, 1, 0.92),
        (3, 2, True, None, None),
        (4, 2, False, 3, 0.92),
        (5, 3, True, None, None),
    ]
    assert deduped.summary().startswith("5 rows: 3 kept and 2 removed, from 2 groups of duplicates.")
    assert deduped.closest_calls()[-1] == ((1, 3), "cat 0", "cat 16", 0.84, False)


def test_the_keeper_is_the_most_central_or_the_highest(run):
    assert originals(run(["cat 0", "cat 8", "cat 16"])) == [2, None, 2]
    assert originals(run(["cat 0", "cat 8"])) == [None, 1]
    rows = [{"text": "cat 0", "votes": 9}, {"text": "cat 1", "votes": None}, {"text": "cat  0", "votes": 10}]
    assert originals(run(rows, keep_highest="Votes")) == [3, 3, None]
    with pytest.raises(InputError, match='the table: it has no column "likes"'):
        run(rows, keep_highest="likes")
    dated = [{"text": "cat 0", "day": "2025-01-31"}, {"text": "cat 1", "day": "2025-02-01 09:00"}]
    assert originals(run(dated, keep_highest="day")) == [2, None]
    with pytest.raises(InputError, match="line 3: '1/2/2025'"):
        run([*dated, {"text": "cat 2", "day": "1/2/2025"}], keep_highest="day")


def test_ten_thousand_copies_cost_no_model_time(run, ruler):
    deduped = run(["cat 1 café", "CAT  1 cafe\u0301"] * 5_000)
    assert (originals(deduped), ruler.judged, ruler.embedded) == ([None, *[1] * 9_999], [], [])


def test_a_large_group_has_one_keeper_and_costs_one_judgement_a_row(run, ruler, monkeypatch):
    monkeypatch.setattr(grouping, "AT_ONCE", 16)
    deduped = run([f"cat {n % 10} take {n}" for n in range(60)], keep="first")
    assert (originals(deduped), len(ruler.judged)) == ([None, *[1] * 59], 59)


def test_rows_that_cannot_be_compared_are_kept_and_counted(run):
    deduped = run([{"text": text, "id": n} for n, text in enumerate(["", "cat 0", None, "dog 0"])])
    assert [(fate.group, fate.keep) for fate in deduped.fates] == [(1, True), (2, True), (3, True), (4, True)]
    assert "2 rows kept without being compared" in deduped.summary()
    assert run([{"text": "", "id": 1}]).counts()["kept"] == 1


def test_candidates_beyond_the_limit_are_counted(run):
    texts = ["cat 0", "cat 20", "cat 40", "cat 60"]
    summary = run(texts, keep="first", candidates=1).summary()
    assert "3 pairs judged, among rows with a cosine of 0.3 or more. Left unjudged: 3 less similar" in summary
    assert "unjudged" not in run(texts, keep="first").summary()


def test_labels_outrank_scores_between_any_two_rows_of_a_group(run, workspace):
    label(workspace, ("cat 1", "cat 2", 0), ("dog 5", "cat 0", 1), ("tea 1 us", "tea 1 US", 0))
    deduped = run(["cat 0", "cat 1", "cat 2", "dog 5", "tea 1 us", "tea 1 US"], keep="first", project="p")
    assert originals(deduped) == [None, 1, None, 1, None, None]


def test_rows_that_labels_tie_join_a_keeper_only_if_each_is_like_it(run, workspace):
    label(workspace, ("cat 5", "cat 50", 1), ("dog 5", "dog 6", 1))
    deduped = run(["cat 0", "cat 5", "cat 50", "dog 0", "dog 5", "dog 6"], keep="first", project="p")
    assert originals(deduped) == [None, None, 2, None, 4, 4]


@pytest.mark.parametrize("seed", range(3))
def test_no_group_holds_a_pair_known_to_differ_at_any_threshold(run, workspace, seed):
    chance = random.Random(seed)
    texts = chance.sample([f"{topic} {n}" for topic in TOPICS for n in range(40)], 60)
    label(workspace, *((*pair, chance.randrange(2)) for pair in chance.sample([*combinations(texts[:15], 2)], 25)))
    deduped, said = run(texts, project="p"), decisions(workspace, "p")
    assert deduped.regrouped(deduped.threshold, said).fates == deduped.fates
    labelled = {frozenset(pair): answer for pair, answer in said.labels}
    for threshold in (0.8, deduped.threshold, 0.95):
        fates = dict(zip(texts, deduped.regrouped(threshold, said).fates, strict=True))
        judged = {frozenset(deduped.shortlist.pair(*ranks)): x for ranks, x in deduped.grouping.scores.items()}
        for a, b in combinations(texts, 2):
            if fates[a].group == fates[b].group:
                assert labelled.get(frozenset([a, b]), judged.get(frozenset([a, b]), 1)) >= threshold
        for text in texts[15:]:
            if original := fates[text].duplicate_of:
                assert fates[text].score == (100 - abs(number(text) - number(texts[original - 1]))) / 100 >= threshold


def test_a_stopped_run_resumes_and_repeats_no_work(run, ruler, home, monkeypatch):
    monkeypatch.setattr(cache, "CHUNK_TEXTS", 10)
    texts = [f"cat {n}" for n in range(30)]
    for work, amount in (ruler.embedded, 10), (ruler.judged, 5):

        def stop(*_, work=work, amount=amount):
            if len(work) >= amount:
                raise Cancelled

        with pytest.raises(Cancelled):
            run(texts, progress=stop)
    assert len(run(texts).grouping.scores) == len(ruler.judged) > 20
    assert ruler.embedded == texts


def test_a_cluster_embeds_and_judges_to_the_same_result(run, ruler, monkeypatch):
    from distributed import LocalCluster, get_worker

    def on_a_worker(work):
        return lambda batch: get_worker() and work(batch)

    monkeypatch.setattr(ruler, "score", on_a_worker(ruler.score))
    monkeypatch.setattr("paraphrase.text.embeddings.Embedder.sentences", staticmethod(on_a_worker(ruler.sentences)))
    local = {"processes": False, "dashboard_address": None, "host": "127.0.0.1", "protocol": "tcp"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        texts = ["cat 0", "cat 8", "cat 16", "dog 0", "dog 1", "tea 0", "tea 50"]
        deduped = run(texts, cluster=cluster.scheduler_address)
    assert originals(deduped) == [2, None, 2, None, 4, None, None]


def test_the_least_cosine_rises_with_the_length_of_the_list_unless_it_is_given(run):
    assert [usual_min_cosine(texts) for texts in (0, 1_000, 10_000, 100_000, 1_000_000)] == [0.3, 0.37, 0.6, 0.65, 0.65]
    far = ["cat 0", "cat 130"]  # 65 degrees apart: a cosine of 0.42
    assert [run(far, **options).counts()["judged"] for options in ({}, {"min_cosine": 0.5})] == [1, 0]
