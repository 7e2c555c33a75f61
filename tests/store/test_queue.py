from datetime import timedelta

import numpy as np
import pytest
import sqlalchemy as sa

from paraphrase.api.workspace import Workspace
from paraphrase.labelling.queue import priorities, rank
from paraphrase.store import queue
from tests.judging import SureOfItsScores
from tests.store.projects import answer, fill, key, number, numbered


def dealt(store, annotator="ann", size=10):
    return [number(item.pair) for item in store.queue.deal("p", annotator, size)]


def at_random(count):
    return sorted(range(count), key=key)


class Table(SureOfItsScores):
    """A scorer that looks its scores up by a pair's number."""

    threshold = 0.5

    def __init__(self, name, scores):
        self.name = self.signature = name
        self.scores, self.asked = scores, 0

    def score(self, pairs):
        self.asked += len(pairs)
        return np.array([self.scores[number(pair)] for pair in pairs])


def rank_by(store, **scorers):
    rank(store, Workspace().predictions, lambda _: list(scorers.values()), store.projects.get("p"))


def test_an_unsure_pair_comes_before_a_sure_one_that_is_nearer_the_threshold():
    found = priorities("uncertain", [np.array([0.3, 0.9, -0.1, -0.8])], sure=np.array([True, False, False, True]))
    assert np.argsort(-found).tolist() == [2, 1, 0, 3]


def test_file_order_is_kept_strictly_and_marks_nothing(store):
    fill(store, 30, queue_order="file")
    assert dealt(store) == list(range(10))
    answer(store, 0, "same")
    answer(store, 1, "skip")
    assert dealt(store) == list(range(2, 12))
    assert not any(item.chosen_by_model for item in store.queue.deal("p", "ann", 10))


def test_the_random_order_is_fixed_and_people_get_different_pairs(store):
    fill(store, 30, queue_order="random")
    assert dealt(store, "ann") + dealt(store, "bob") == at_random(30)[:20] != list(range(20))
    assert dealt(store, "ann") == at_random(30)[:10]


def test_a_pair_goes_to_as_many_people_as_it_wants_labels(store):
    fill(store, 30, queue_order="file", labels_per_pair=2)
    assert [dealt(store, name, 2) for name in ("ann", "bob", "cy")] == [[0, 1], [0, 1], [2, 3]]
    answer(store, 0, "same", "ann")
    assert dealt(store, "dee", 2) == [2, 3]
    assert store.queue.counts("p", "ann") == (30, 0, 1, 0)
    answer(store, 0, "unsure", "bob")
    assert store.queue.counts("p", "ann") == (30, 1, 1, 0)


@pytest.mark.parametrize("set_before_import", [True, False])
def test_overlap_asks_for_a_second_label_on_its_share(store, set_before_import):
    store.projects.create("p")
    store.projects.change("p", overlap_share=0.25 * set_before_import)
    store.imports.add("p", numbered(400, label=1), source="file", annotator="ann")
    store.projects.change("p", overlap_share=0.25)
    assert dealt(store, "ann") == []
    assert 75 <= len(dealt(store, "bob", 400)) <= 125  # three standard deviations either side of 100


def test_abandoned_skipped_and_undone_pairs_return(store, monkeypatch):
    fill(store, 3, queue_order="file")
    store.users.add("ann", "annotator")
    assert dealt(store, "ann") == [0, 1, 2]
    assert dealt(store, "bob") == []
    answer(store, 0, "skip")
    answer(store, 1, "same")
    assert dealt(store, "bob") == [0]
    answer(store, 1, "undo")
    assert dealt(store, "bob") == [0, 1]
    later = queue.now() + queue.LEASE + timedelta(seconds=1)
    monkeypatch.setattr(queue, "now", lambda: later)
    assert dealt(store, "bob") == [0, 1, 2]
    assert store.queue.skipped("p", "ann") == [key(0)]


def test_an_owner_who_only_looks_keeps_no_pair_from_an_annotator_but_one_who_answers_does(store):
    fill(store, 3, queue_order="file")
    for name in "owner", "ann":
        store.users.add(name)
    assert dealt(store, "owner") == dealt(store, "ann") == [0, 1, 2]
    assert dealt(store, "owner") == []
    store.users.remove("ann")
    assert dealt(store, "owner") == [0, 1, 2]
    answer(store, 0, "same", "owner")
    assert dealt(store, "bob") == []


def test_a_removed_annotators_pairs_return_at_once(store):
    fill(store, 4, queue_order="file")
    for name in "owner", "ann":
        store.users.add(name)
    dealt(store, "ann")
    answer(store, 0, "same", "ann")
    store.users.remove("ann")
    assert dealt(store, "bob") == [1, 2, 3]


def test_someone_with_nothing_to_do_takes_half_of_a_long_hand(store):
    fill(store, 10, queue_order="file")
    dealt(store, "ann")
    assert dealt(store, "bob") == [5, 6, 7, 8, 9]
    assert dealt(store, "ann") == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("size", [1, 10])
def test_least_certain_first_with_every_fifth_at_random(store, size):
    fill(store, 100, queue_order="uncertain")
    rank_by(store, neural=Table("m", [0.5 + n / 250 * (-1) ** n for n in range(100)]))
    seen = []
    for _ in range(10):
        first = store.queue.deal("p", "ann", size)[0]
        seen.append(number(first.pair))
        answer(store, seen[-1], "same", chosen_by_model=first.chosen_by_model)
    drawn = [n for n in at_random(100) if n > 7][:2]
    assert seen == [0, 1, 2, 3, drawn[0], 4, 5, 6, 7, drawn[1]]
    assert store.labels.chosen_by_model("p") == {key(n) for n in range(8)}


def test_the_queue_deals_at_random_until_scores_arrive_and_never_scores_twice(store):
    fill(store, 100, queue_order="uncertain")
    assert dealt(store) == at_random(100)[:10]
    assert not any(item.chosen_by_model for item in store.queue.deal("p", "ann", 10))
    model = Table("m", [0.5 + n / 250 for n in range(100)])
    rank_by(store, neural=model)
    rank_by(store, neural=model)
    in_hand = at_random(100)[:3]
    assert dealt(store)[:4] == [*in_hand, min(set(range(100)) - set(in_hand))]
    assert (model.asked, store.queue.ranked("p")) == (100, 100)


def test_the_surest_disagreement_comes_first(store):
    fill(store, 4, queue_order="disagreement")
    rank_by(store, neural=Table("m", [0.9, 0.6, 0.1, 0.4]), catvar=Table("l", [0.9, 0.4, 0.9, 0.4]))
    assert dealt(store) == [2, 1, 3, 0]


def test_pairs_sent_to_the_front_come_next_and_are_marked(store):
    fill(store, 30, queue_order="file")
    answer(store, 29, "same")
    dealt(store)
    assert store.queue.send_to_front("p", [key(20), key(29), key(7), key(99)]) == 2
    store.queue.send_to_front("p", [key(25)])
    hand = store.queue.deal("p", "ann", 8)
    assert [number(item.pair) for item in hand] == [0, 1, 2, 25, 20, 7, 3, 4]
    assert [number(item.pair) for item in hand if item.chosen_by_model] == [25, 20, 7]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("order", ["file", "random", "uncertain"])
def test_dealing_and_answering_cost_the_same_in_a_large_project(store, order):
    """Counted in SQLite's own steps, which no busy machine changes."""
    steps = []
    sa.event.listen(
        store.database.engine, "checkout", lambda c, *_: c.set_progress_handler(lambda: steps.append(1), 50)
    )

    def cost(size):
        fill(store, size, queue_order=order)
        store.queue.prioritise(store.projects.get("p"), {key(n): n for n in range(size)})
        steps.clear()
        for _ in range(3):
            first = store.queue.deal("p", "ann", 30)[0]
            answer(store, number(first.pair), "same")
            assert list(store.labels.items("p", [first.key])) and store.labels.history("p", "ann", 20)
        spent = len(steps)
        store.projects.delete("p")
        return spent

    assert cost(5_000) < 1.5 * cost(100)
