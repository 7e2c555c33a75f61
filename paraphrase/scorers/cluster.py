"""Work on Dask workers. Each builds a scorer for itself, and must arrive at the same signature."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import in_chunks
from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.scorers import Judge, Scores, TextVectors

Batch = TypeVar("Batch")
Outcome = TypeVar("Outcome")
Share = tuple[Sequence[Pair], TextVectors]  # pairs to judge, and the vectors of their texts
Judging = Callable[[Judge, Sequence[Pair], TextVectors], Outcome]

CONNECT_SECONDS = 10
WITHOUT_WORKERS_SECONDS = 60
BATCHES_A_THREAD = 3  # enough to keep workers busy while the oldest batch is awaited


class Cluster:
    """A connection to a scheduler, to be closed after use."""

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)

    def close(self) -> None:
        self._client.close()

    def map(self, work: Callable[[Batch], Outcome], batches: Iterable[Batch]) -> Iterator[Outcome]:
        """The answer to each batch, in order. Dask gives the batches of a lost worker to the others."""
        pending: deque[Any] = deque()
        try:
            threads = self.threads()
            for batch in batches:
                pending.append(self._client.submit(work, batch, pure=False))
                while len(pending) >= BATCHES_A_THREAD * threads:
                    yield _result(self._client, pending.popleft())
                    threads = self.threads()
            while pending:
                yield _result(self._client, pending.popleft())
        except ParaphraseError:
            raise
        except Exception as error:  # Dask passes on whatever a worker or the scheduler raised
            raise UnavailableError(
                f"The cluster at {self._address} failed ({type(error).__name__}: {str(error)[:200]}). Check that the "
                "scheduler is running, and that it and every worker have this version of paraphrase installed."
            ) from error

    def threads(self) -> int:
        return max(int(sum(self._client.nthreads().values())), 1)


class ClusterJudge:
    """A judge that shares each call's pairs out among the workers, with any vectors that their texts have.

    `build` makes the judge on a worker, and `judge` is what the worker then does with it and some pairs.
    """

    checks = ()  # the workers apply them

    def __init__(
        self, cluster: Cluster, build: Callable[[], Judge], local: Judge, judge: Judging[list[Verdict]]
    ) -> None:
        self.name, self.threshold, self.signature = local.name, local.threshold, local.signature
        self.question, self.unsure, self.embedder = local.question, local.unsure, local.embedder
        self._cluster, self._local = cluster, local
        self._work = partial(on_worker, build, local.signature, judge)

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        shares = self._cluster.map(self._work, self._shares(pairs, vectors or {}))
        return np.array([verdict.score for verdicts in shares for verdict in verdicts], dtype=np.float64)

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]:
        """Decided here, since a worker does not know the thresholds that were saved on this machine."""
        return self.verdicts(pairs, self.score(pairs, vectors))

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        return self._local.verdicts(pairs, scores)

    def _shares(self, pairs: Sequence[Pair], vectors: TextVectors) -> Iterator[Share]:
        for some in in_chunks(pairs, len(pairs) // self._cluster.threads() + 1):
            yield some, {text: vectors[text] for pair in some for text in pair if text in vectors}


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise UnavailableError("A cluster needs Dask. Install it with: pip install 'dask[distributed]'") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{address!r} is not a scheduler's address. Give one like tcp://HOST:8786.") from error
    except OSError as error:
        raise UnavailableError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error


def _result(client: Any, future: Any) -> Any:
    staffed_at = time.monotonic()
    while True:
        try:
            return future.result(timeout=2)
        except TimeoutError:
            if future.status == "error":
                raise
            if client.nthreads():
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > WITHOUT_WORKERS_SECONDS:
                raise UnavailableError("The cluster has no workers. Start some with `dask worker ADDRESS`.") from None


def on_worker(build: Callable[[], Judge], signature: str, judge: Judging[Outcome], share: Share) -> Outcome:
    """Runs on a worker: `judge` some pairs with what `build` makes there, which must have this signature."""
    from distributed import get_worker

    worker = f"Worker {get_worker().address}"
    try:
        scorer = build()
        verdicts = judge(scorer, *share)
    except ParaphraseError as error:
        raise UnavailableError(f"{worker}: {error}") from None
    if scorer.signature != signature:
        raise UnavailableError(
            f"{worker} would give other scores: its signature is {scorer.signature}, and this machine's is "
            f"{signature}. Give every machine the same version, models, data and kind of processor."
        )
    return verdicts
