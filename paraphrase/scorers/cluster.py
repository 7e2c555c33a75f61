"""Scoring on Dask workers. Each builds the scorer for itself, and must arrive at the same signature."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.scorers import Scorer, Scores

CONNECT_SECONDS = 10
WITHOUT_WORKERS_SECONDS = 60
BATCHES_A_THREAD = 3  # enough to keep workers busy while the oldest batch is awaited


def score_on_cluster(
    address: str, build: Callable[[], Scorer], signature: str, batches: Iterable[Sequence[Pair]]
) -> Iterator[Scores]:
    """The scores of each batch, in order. Dask gives the batches of a lost worker to the others."""
    with _connect(address) as client:
        pending: deque[Any] = deque()
        threads = 1
        try:
            for batch in batches:
                pending.append(client.submit(_score, build, signature, batch, pure=False))
                while len(pending) >= BATCHES_A_THREAD * threads:
                    yield _result(client, pending.popleft())
                    threads = max(sum(client.nthreads().values()), 1)
            while pending:
                yield _result(client, pending.popleft())
        except ParaphraseError:
            raise
        except Exception as error:  # Dask passes on whatever a worker or the scheduler raised
            raise UnavailableError(
                f"The cluster at {address} failed ({type(error).__name__}: {str(error)[:200]}). Check that the "
                "scheduler is running, and that it and every worker have this version of paraphrase installed."
            ) from error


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


def _result(client: Any, future: Any) -> Scores:
    staffed_at = time.monotonic()
    while True:
        try:
            scores: Scores = future.result(timeout=2)
            return scores
        except TimeoutError:
            if future.status == "error":
                raise
            if client.nthreads():
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > WITHOUT_WORKERS_SECONDS:
                raise UnavailableError("The cluster has no workers. Start some with `dask worker ADDRESS`.") from None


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
