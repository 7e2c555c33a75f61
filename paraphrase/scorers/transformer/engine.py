"""Networks made ready for scoring: merged, quantised, shared by their weights, and run in batches on one thread."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from itertools import islice

import numpy as np
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from tokenizers import Encoding
from torch import Tensor

from paraphrase.core.lanes import all_threads, lanes, side_by_side
from paraphrase.core.pair import Pair
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer.network import load_network

BATCH_TOKENS = {"cpu": 384, "cuda": 8192}  # on a processor, few enough to stay in its cache
ENGINES_KEPT = 4  # the two on Compare, and two that are being set against each other

_engines: LRUCache[tuple[object, ...], "Engine"] = LRUCache(ENGINES_KEPT)
_sparing = ContextVar("sparing a core", default=False)


def _start_threads() -> None:
    """Visitors and jobs take turns, a batch to a lane: memory stays flat and nobody waits for a whole file."""
    global _turns, _loading
    _turns = ThreadPoolExecutor(max_workers=1, thread_name_prefix="neural")
    _loading = threading.Lock()


_turns: ThreadPoolExecutor
_loading: threading.Lock
_start_threads()
if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_start_threads)


@contextmanager
def sparing_a_core() -> Iterator[None]:
    """In the body, the models that this thread calls leave one core to others.

    Torch's threads wait for each other at every step, so one that has to share its core holds them all up.
    """
    token = _sparing.set(True)
    torch.set_num_threads(max(all_threads() - 1, 1))
    try:
        yield
    finally:
        torch.set_num_threads(all_threads())
        _sparing.reset(token)


def engine_for(model: Model, precision: str) -> "Engine":
    record = model.record
    key = record.base, record.revision, record.digest, precision
    if engine := _engines.get(key):  # without the lock, so that one model's loading does not hold up the others
        return engine
    with _loading:
        if key not in _engines:
            _engines[key] = Engine(model, precision)
        return _engines[key]


class Engine:
    def __init__(self, model: Model, precision: str) -> None:
        self.network = load_network(model.record, model.adapter)
        self.network.prepare(precision)

    @property
    def classes(self) -> list[str]:
        return self.network.classes

    def logits(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """A row for each of one pair or more, read in the order given."""
        batches, logits = self._batches(pairs), []
        while turn := list(islice(batches, lanes() if self.network.model.device.type == "cpu" else 1)):
            logits += _turns.submit(self._take_turn, turn, _sparing.get()).result()
        return torch.cat(logits).double().numpy()

    def is_cut(self, pair: Pair) -> bool:
        return any(sequence.overflowing for sequence in self.network.encode([pair]))

    def unknown(self, text: str) -> list[str]:
        read = self.network._tokeniser.encode(text)
        return [text[slice(*at)] for n, at in zip(read.ids, read.offsets, strict=True) if n in self.network._unknown]

    def _batches(self, pairs: Sequence[Pair]) -> Iterator[list[Encoding]]:
        batch = []
        for done, pair in enumerate(pairs, 1):
            batch += self.network.encode([pair])
            if sum(map(len, batch)) >= BATCH_TOKENS[self.network.model.device.type] or done == len(pairs):
                yield batch
                batch = []

    def _take_turn(self, batches: list[list[Encoding]], sparing: bool) -> list[Tensor]:
        with sparing_a_core() if sparing else nullcontext():
            return list(side_by_side(self._run, batches))

    def _run(self, sequences: list[Encoding]) -> Tensor:
        with torch.inference_mode():
            return self.network.logits(sequences).cpu()
