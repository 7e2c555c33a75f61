import random
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from paraphrase import cache
from paraphrase.api.duplicates import models
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.imports import import_rows
from paraphrase.core.jobs import Cancelled
from paraphrase.core.pair import Pair
from paraphrase.duplicates import grouping
from paraphrase.errors import InputError
from paraphrase.scorers.registry import Scorers
from paraphrase.store.imports import NewPair
from paraphrase.text.embeddings import Embedder
from tests.duplicates.fakes import TOPICS, number

pytestmark = pytest.mark.usefixtures("ruler")


def run(rows, column="text", **options):
    return find_duplicates(rows, column, **options)


def originals(deduped):
    return [fate.duplicate_of for fate in deduped.fates.values()]


def label(workspace, *labels):
    import_rows(workspace, "p", [NewPair(Pair(a, b), answer) for a, b, answer in labels], "labels")


def test_a_sure_duplicate_is_removed_and_a_likely_one_is_kept_in_a_group_of_its_own(ruler):
    deduped = run(["cat 0", "cat 8", "dog 0", "dog 15", "tea 0", "tea 30", "tea 100"], keep="first")
    assert list(deduped.fates.values()) == [
        (1, 1, True, None, None, None),
        (2, 1, False, 1, 0.92, None),
        (3, 2, True, None, None, None),
        (4, 3, True, None, None, 3),
        (5, 4, True, None, None, None),
        (6, 5, True, None, None, 5),
        (7, 6, True, None, None, None),
    ]
    assert deduped.summary() == "7 rows: 6 kept and 1 removed. 2 possible duplicates kept for review."
    assert ruler.judged == [("cat 0", "cat 8"), ("dog 0", "dog 15")]  # the teas are too far apart for a removal


def test_a_pair_that_was_judged_surely_different_is_not_offered():
    assert run(["cat 0", "cat 23"]).possible == {}


def test_in_a_short_list_the_possible_duplicates_are_judged_and_ranked_by_score(ruler, monkeypatch):
    texts = ["cat 0", "cat 26", "dog 0", "dog 28", "tea 0", "tea 30"]
    scores = {"cat": 0.8, "dog": 0.1, "tea": 0.85}
    monkeypatch.setattr(ruler, "score", lambda pairs: np.array([scores[pair.a[:3]] for pair in pairs]))
    assert list(run(texts).possible.items()) == [(2, 1), (4, 3), (6, 5)]
    monkeypatch.setattr(models, "SHORT_LIST", len(texts))
    assert list(run(texts).possible.items()) == [(6, 5), (2, 1)]


def test_a_chain_is_cut_where_a_row_is_not_surely_the_keepers_duplicate():
    deduped = run(["cat 0", "cat 8", "cat 16", "cat 24"], keep="first")
    assert (originals(deduped), deduped.possible) == ([None, 1, None, 3], {3: 1})


def test_each_possible_duplicate_is_linked_by_its_closest_way_to_the_best_keeper():
    deduped = run(["cat 0", "cat 56", "cat 26"], keep="first")
    assert list(deduped.possible.items()) == [(3, 1), (2, 3)]


def test_a_threshold_decides_alone_and_a_raised_one_turns_removals_into_offers():
    texts = ["cat 0", "cat 8", "dog 0", "dog 15", "tea 0", "tea 30"]
    assert run(texts, threshold=0.7).removed == {2: 1, 4: 3, 6: 5}
    raised = run(texts, threshold=0.95)
    assert (raised.removed, raised.possible) == ({}, {2: 1, 4: 3, 6: 5})


def test_a_named_scorer_or_a_promoted_model_judges_less_similar_rows_too(ruler, monkeypatch):
    assert [run(["cat 0", "cat 45"], scorer=name).counts()["judged"] for name in (None, "strict")] == [0, 1]
    assert run(["cat 0", "cat 45"], scorer="strict", min_cosine=0.5).counts()["judged"] == 0
    monkeypatch.setattr(Scorers, "model", lambda self, name: SimpleNamespace(name="tickets-1"))
    assert run(["cat 0", "cat 45"]).counts()["judged"] == 1


def test_rows_whose_literals_conflict_cost_no_network_time_and_are_not_offered(ruler):
    ruler.checks = ("literals",)
    deduped = run([f"cat 1 of order #{n}" for n in range(48_200, 48_230)])
    assert (deduped.removed, deduped.possible, ruler.judged) == ({}, {}, [])


def test_the_keeper_is_the_most_central_or_the_highest():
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


def test_rows_are_duplicates_only_if_they_are_so_in_every_column(ruler):
    cells = [("cat 0", "dog 0"), ("cat 0", "tea 0"), ("tea 0", "dog 0"), ("CAT 0", "dog 5"), ("cat 2", "dog 15")]
    rows = [{"title": title, "body": body} for title, body in [*cells, ("cat 0", ""), ("", "cat 0"), ("cat 3", "")]]
    deduped = run(rows, ["title", "body"], keep="first")
    assert (deduped.removed, deduped.possible) == ({4: 1, 8: 6}, {5: 1})
    assert ("cat 0", "CAT 0") not in ruler.judged


def test_a_column_in_which_removed_rows_differ_is_named_unless_it_holds_ids():
    answers = ["Yes", "No", "Yes", ""]
    rows = [{"id": f"A-{n}", "text": "cat 0", "answer": answer, "team": "x"} for n, answer in enumerate(answers)]
    assert run(rows).remarks() == [
        'Removed rows differ from their keepers in "answer" (1 row). To keep such rows, compare that column too.'
    ]
    priced = [{"text": "cat 0", "orderId": f"A-{n}", "ticket_id": n, "paid": f"{n}.50"} for n in range(3)]
    assert 'keepers in "paid" (2 rows). ' in run(priced).remarks()[0]


def test_a_footer_that_many_rows_share_is_not_embedded(ruler):
    footer = "Thank you for writing to us. " + "This message is for its addressee alone, and may be recorded. " * 3
    run([f"{text} . {footer}" for text in ("cat 0", "dog 0", "tea 0")])
    assert ruler.embedded == ["cat 0 .", "dog 0 .", "tea 0 ."]


def test_in_another_language_only_exact_repeats_are_removed_unless_a_threshold_is_given(ruler, monkeypatch):
    monkeypatch.setattr(Listing, "language", "pl")
    monkeypatch.setattr(Listing, "is_mostly_english", False)
    texts = ["cat 0", "cat 1", "CAT 0"]
    deduped = run(texts, keep="first")
    assert (deduped.removed, deduped.possible, ruler.judged) == ({3: 1}, {2: 1}, [])
    assert deduped.models.embedder.name == "multilingual" and "look like Polish" in deduped.remarks()[0]
    assert run(texts, keep="first", threshold=0.9).removed == {2: 1, 3: 1}


def test_ten_thousand_copies_cost_no_model_time(ruler):
    deduped = run(["cat 1 café", "CAT  1 cafe\u0301"] * 5_000)
    assert (originals(deduped), ruler.judged, ruler.embedded) == ([None, *[1] * 9_999], [], [])


def test_a_large_group_has_one_keeper_and_costs_one_judgement_a_row(ruler, monkeypatch):
    monkeypatch.setattr(grouping, "AT_ONCE", 16)
    deduped = run([f"cat {n % 10} take {n}" for n in range(60)], keep="first")
    assert (originals(deduped), len(ruler.judged)) == ([None, *[1] * 59], 59)


def test_rows_that_cannot_be_compared_are_kept_and_counted():
    deduped = run([{"text": text, "id": n} for n, text in enumerate(["", "cat 0", None, "dog 0"])])
    assert [(fate.group, fate.keep) for fate in deduped.fates.values()] == [(1, True), (2, True), (3, True), (4, True)]
    assert "2 rows kept without being compared" in deduped.summary()
    assert run([{"text": "", "id": 1}]).counts()["kept"] == 1


def test_labels_outrank_scores_between_any_two_rows_of_a_group(workspace):
    label(workspace, ("cat 1", "cat 2", 0), ("dog 5", "cat 0", 1), ("tea 1 us", "tea 1 US", 0))
    deduped = run(["cat 0", "cat 1", "cat 2", "dog 5", "tea 1 us", "tea 1 US"], keep="first", project="p")
    assert (originals(deduped), deduped.possible) == ([None, 1, None, 1, None, None], {})


@pytest.mark.parametrize("seed", range(3))
def test_every_removal_rests_on_a_label_or_on_a_sure_verdict_against_its_keeper(workspace, seed):
    chance = random.Random(seed)
    texts = chance.sample([f"{topic} {n}" for topic in TOPICS for n in range(80)], 60)
    labels = [(*pair, chance.randrange(2)) for pair in chance.sample([*combinations(texts[:15], 2)], 25)]
    label(workspace, *labels)
    deduped = run(texts, project="p")
    fates = dict(zip(texts, deduped.fates.values(), strict=True))
    assert all(fates[a].group != fates[b].group for a, b, same in labels if not same)
    assert len(deduped.removed) > 15
    for text in texts[15:]:
        if original := fates[text].duplicate_of:
            assert fates[text].score == (100 - abs(number(text) - number(texts[original - 1]))) / 100 >= 0.9
    assert all(deduped.fates[line].keep for two in deduped.possible.items() for line in two)


def test_a_stopped_run_resumes_and_repeats_no_work(ruler, monkeypatch):
    monkeypatch.setattr(cache, "CHUNK_TEXTS", 10)
    texts = [f"cat {n}" for n in range(30)]
    for work, amount in (ruler.embedded, 10), (ruler.judged, 5):

        def stop(*_, work=work, amount=amount):
            if len(work) >= amount:
                raise Cancelled

        with pytest.raises(Cancelled):
            run(texts, progress=stop)
    assert run(texts).counts()["judged"] == len(ruler.judged) > 20
    assert ruler.embedded == texts


def test_a_judge_that_reads_cosines_gets_the_vectors_that_the_run_has(ruler, monkeypatch):
    def score(pairs, vectors):
        return np.array([round(float(vectors[a] @ vectors[b]), 3) for a, b in pairs])

    monkeypatch.setattr(ruler, "embedder", "requests")
    monkeypatch.setattr(ruler, "judge", lambda pairs, vectors: ruler.verdicts(pairs, score(pairs, vectors)))
    assert run(["cat 0", "cat 12"]).fates[2].score == 0.951  # the cosine of 18 degrees
    assert ruler.embedded == ["cat 0", "cat 12"]


def test_a_cluster_embeds_and_judges_to_the_same_result(ruler, monkeypatch):
    from distributed import LocalCluster, get_worker

    def on_a_worker(work):
        return lambda batch: get_worker() and work(batch)

    monkeypatch.setattr(ruler, "score", on_a_worker(ruler.score))
    monkeypatch.setattr(Embedder, "sentences", staticmethod(on_a_worker(ruler.sentences)))
    local = {"processes": False, "dashboard_address": None, "host": "127.0.0.1", "protocol": "tcp"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        texts = ["cat 0", "cat 8", "cat 16", "dog 0", "dog 1", "tea 0", "tea 50"]
        deduped = run(texts, cluster=cluster.scheduler_address)
    assert originals(deduped) == [2, None, 2, None, 4, None, None]
