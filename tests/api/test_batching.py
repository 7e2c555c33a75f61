import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from paraphrase.api import batching
from paraphrase.api.batching import Batcher
from paraphrase.core.pair import Pair
from paraphrase.documents import long_pairs
from paraphrase.errors import InputError, UnavailableError
from tests.judging import SureOfItsScores

PATIENCE_SECONDS = 60


class HeldScorer(SureOfItsScores):
    """Scores a pair as the number in its first text. Its first batch lasts until `release` is set."""

    threshold = 0.5

    def __init__(self, signature="held"):
        self.signature = signature
        self.batches, self.look_ups, self.successor = [], 0, None
        self.entered, self.release = threading.Event(), threading.Event()

    def look_up(self):
        self.look_ups += 1
        return self.successor or self

    def score(self, pairs):
        self.batches.append([pair.a for pair in pairs])
        self.entered.set()
        assert self.release.wait(PATIENCE_SECONDS)
        if any(pair.a == "bad" for pair in pairs):
            raise InputError("A bad pair.")
        return np.array([float(pair.a) for pair in pairs])


@pytest.fixture
def send():
    """`send(scorer, texts)` gives a future, once the request is waiting in the test's one batcher."""
    batcher = Batcher()

    def start(scorer, texts):
        reports = queue.Queue()
        pairs = [Pair(str(a), "b") for a in texts]
        future = pool.submit(
            lambda: [each.score for each in batcher.judge(scorer.look_up, pairs, lambda *_: reports.put(1))[1]]
        )
        reports.get(timeout=PATIENCE_SECONDS)
        assert scorer.entered.wait(PATIENCE_SECONDS)
        return future

    with ThreadPoolExecutor(32) as pool:
        yield start


def test_single_pairs_that_wait_together_are_one_batch_and_each_gets_its_own_score(send):
    scorer = HeldScorer()
    futures = [send(scorer, [number]) for number in range(17)]
    scorer.release.set()
    assert [future.result() for future in futures] == [[number] for number in range(17)]
    assert list(map(len, scorer.batches)) == [1, 16]
    assert scorer.look_ups == 2


def test_a_promotion_applies_to_the_next_request_and_splits_none(send):
    old, new = HeldScorer("old"), HeldScorer("new")
    earlier = send(old, range(100))
    old.successor = new
    later = send(old, [-1])
    new.release.set()
    old.release.set()
    assert (earlier.result(), later.result()) == (list(range(100)), [-1])
    assert (sum(map(len, old.batches)), new.batches) == (100, [["-1"]])


def test_a_single_pair_joins_the_very_next_batch_of_a_large_request(send):
    scorer = HeldScorer()
    large, single = send(scorer, range(5_000)), send(scorer, [-1])
    scorer.release.set()
    assert (single.result(), large.result()) == ([-1], list(range(5_000)))
    assert "-1" in scorer.batches[1]
    assert len(scorer.batches[0] + scorer.batches[1]) < 16
    assert max(map(len, scorer.batches)) == batching.LARGEST_SHARE


@pytest.mark.parametrize(("seconds_a_pair", "settled"), [(0.01, 40), (0.1, 4), (10, 1)])
def test_batches_are_sized_to_take_a_moment_however_slow_the_scorer(monkeypatch, seconds_a_pair, settled):
    scorer = HeldScorer()
    scorer.release.set()
    monkeypatch.setattr(batching, "monotonic", lambda: seconds_a_pair * sum(map(len, scorer.batches)))
    Batcher().judge(scorer.look_up, [Pair("1", "b")] * 300)
    assert len(scorer.batches[-2]) == settled


def test_a_slow_scorer_delays_no_other(send):
    slow, quick = HeldScorer("slow"), HeldScorer("quick")
    quick.release.set()
    waiting = send(slow, [1])
    assert (send(quick, [2]).result(), waiting.done()) == ([2], False)
    slow.release.set()


def test_a_long_pair_delays_no_short_one_and_stops_once_its_client_has_left(monkeypatch):
    batcher, scorer, entered, leaves, stopped = Batcher(), HeldScorer(), *(threading.Event() for _ in range(3))
    scorer.release.set()

    def sentence_by_sentence(scorer, pair, progress):
        try:
            while pair.a != "1":
                entered.set()
                progress("Comparing sentences")
                stopped.wait(0.01)
        except UnavailableError:
            stopped.set()
            raise

    def client(*_):
        if leaves.is_set():
            raise ConnectionError

    monkeypatch.setattr(long_pairs, "diff_of", sentence_by_sentence)
    with ThreadPoolExecutor() as pool:
        long = pool.submit(batcher.judge, scorer.look_up, [Pair("One. " * 20, "Two. " * 20)], client)
        assert entered.wait(PATIENCE_SECONDS)
        assert batcher.judge(scorer.look_up, [Pair("1", "b")])[1][0].score == 1
        leaves.set()
        assert isinstance(long.exception(), ConnectionError) and stopped.wait(PATIENCE_SECONDS)


def test_a_pair_that_fails_fails_only_its_own_request(send):
    scorer = HeldScorer()
    first, bad, good = (send(scorer, texts) for texts in ([1], [2, "bad"], [3]))
    scorer.release.set()
    assert (first.result(), str(bad.exception()), good.result()) == ([1], "A bad pair.", [3])
    assert send(scorer, [4]).result() == [4]
