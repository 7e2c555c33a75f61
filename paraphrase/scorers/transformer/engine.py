"""From pairs to logits. DeBERTa-v3 on a processor runs in ONNX Runtime; every other model, and any GPU, in torch."""

import logging
import os
import shutil
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from paraphrase.core.pair import Pair
from paraphrase.inference.checkpoint import Checkpoint
from paraphrase.inference.network import CompiledNetwork
from paraphrase.resources import model_folder
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer import hub
from paraphrase.scorers.transformer.spelling import spelt, unknown_stretches

Logits = NDArray[np.float64]

TORCH_BATCH_TOKENS = {"cpu": 384, "cuda": 8192}
ENGINES_KEPT = 4  # the two on Compare, and two that are being set against each other


class Engine(ABC):
    classes: list[str]
    tokeniser: Tokenizer

    @abstractmethod
    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]: ...

    @abstractmethod
    def logits(self, pairs: Sequence[Pair]) -> Logits:
        """A row for each of one pair or more, read in the order given."""

    def is_cut(self, pair: Pair) -> bool:
        return any(sequence.overflowing for sequence in self.encode([pair]))

    def unknown(self, text: str) -> list[str]:
        return unknown_stretches(self.tokeniser, text)


class OnnxEngine(Engine):
    def __init__(self, checkpoint: Checkpoint, precision: str) -> None:
        self._network = CompiledNetwork(checkpoint, precision)
        self.tokeniser = self._network.tokeniser
        self.classes = [label.lower() for label in checkpoint.labels]

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        return [self.tokeniser.encode(*spelt(pair, lambda text: bool(self.unknown(text)))) for pair in pairs]

    def logits(self, pairs: Sequence[Pair]) -> Logits:
        return np.array(self._network.run([sequence.ids for sequence in self.encode(pairs)]), dtype=np.float64)


class TorchEngine(Engine):
    def __init__(self, model: Model) -> None:
        from paraphrase.scorers.transformer.network import best_device, load_network

        self._network = load_network(model.record, model.adapter)
        self._network.model.to(best_device())
        self.tokeniser, self.classes = self._network.tokeniser, self._network.classes

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        return self._network.encode(pairs)

    def logits(self, pairs: Sequence[Pair]) -> Logits:
        import torch

        with torch.inference_mode():
            return torch.cat([self._network.logits(batch).cpu() for batch in self._batches(pairs)]).double().numpy()

    def _batches(self, pairs: Sequence[Pair]) -> Iterator[list[Encoding]]:
        batch = []
        for done, pair in enumerate(pairs, 1):
            batch += self.encode([pair])
            if sum(map(len, batch)) >= TORCH_BATCH_TOKENS[self._network.model.device.type] or done == len(pairs):
                yield batch
                batch = []


@cache
def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # asked first, since importing torch takes seconds
        return False
    import torch

    return torch.cuda.is_available()


def engine_for(model: Model, precision: str) -> Engine:
    record = model.record
    key = record.base, record.revision, record.digest, precision
    if engine := _engines.get(key):  # without the lock, so that one model's loading does not hold up the others
        return engine
    with _loading:
        if key not in _engines:
            _engines[key] = _load(model, precision)
        return _engines[key]


def compiles(model: Model, folder: Path) -> bool:
    """Whether ONNX Runtime can run it, and so whether it can run in int8. `folder` holds its base."""
    has_files = all((folder / file).is_file() for file in ("model.safetensors", "tokenizer.json"))
    return has_files and hub.is_plain_deberta(model.record, folder)


def _load(model: Model, precision: str) -> Engine:
    record = model.record
    folder = model_folder(str(record.base), record.revision)
    if compiles(model, folder) and (precision == "int8" or not has_gpu()):
        return OnnxEngine(Checkpoint(folder, model.adapter, record.alpha / record.rank), precision)
    if precision == "int8":
        logging.getLogger("paraphrase").warning("%s runs in fp32: only a DeBERTa-v3 runs in int8.", model.name)
    return TorchEngine(model)


def _renew_lock() -> None:
    """A forked child lacks the thread that may have been holding it."""
    global _loading
    _loading = threading.Lock()


_engines: LRUCache[tuple[object, ...], Engine] = LRUCache(ENGINES_KEPT)
_loading = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)
