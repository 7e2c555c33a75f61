"""Work on Dask workers. Each builds a scorer for itself, and must arrive at the same signature."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.scorers import Scorer, Scores
from paraphrase.text.embeddings import Vectors, reusing

Batch = TypeVar("Batch")
Outcome = TypeVar("Outcome")
Share = tuple[Sequence[Pair], Mapping[str, Vectors]]  # pairs to score, and the vectors of their texts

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


class ClusterScorer:
    """A scorer that shares each call's pairs out among the workers, with any `vectors` that their texts have."""

    def __init__(
        self, cluster: Cluster, build: Callable[[], Scorer], local: Scorer, vectors: Mapping[str, Vectors]
    ) -> None:
        self.name, self.threshold, self.signature = local.name, local.threshold, local.signature
        self._cluster, self._vectors = cluster, vectors
        self._work = partial(_score_share, build, local.signature)

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return np.concatenate([np.zeros(0), *self._cluster.map(self._work, self._shares(pairs))])

    def _shares(self, pairs: Sequence[Pair]) -> Iterator[Share]:
        size = len(pairs) // self._cluster.threads() + 1
        for start in range(0, len(pairs), size):
            some = pairs[start : start + size]
            yield some, {text: self._vectors[text] for pair in some for text in pair if text in self._vectors}


def score_on_cluster(
    address: str, build: Callable[[], Scorer], signature: str, batches: Iterable[Sequence[Pair]]
) -> Iterator[Scores]:
    """The scores of each batch, in order."""
    with closing(Cluster(address)) as cluster:
        yield from cluster.map(partial(_score, build, signature), batches)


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


def _score_share(build: Callable[[], Scorer], signature: str, share: Share) -> Scores:
    pairs, vectors = share
    with reusing(vectors):
        return _score(build, signature, pairs)


def _score(build: Callable[[], Scorer], signature: str, pairs: Sequence[Pair]) -> Scores:
    from distributed import get_worker

    worker = f"Worker {get_worker().address}"
    try:
        scorer = build()
        scores = scorer.score(pairs)
    except ParaphraseError as error:
        raise UnavailableError(f"{worker}: {error}") from None
    if scorer.signature != signature:
        raise UnavailableError(
            f"{worker} would give other scores: its signature is {scorer.signature}, and this machine's is "
            f"{signature}. Give every machine the same version, models, data and kind of processor."
        )
    return scores
