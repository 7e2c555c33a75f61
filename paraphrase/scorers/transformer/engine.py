"""A cross-encoder made ready for scoring: merged, quantised, and run in batches on one thread."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor

from paraphrase.core.pair import Pair
from paraphrase.scorers.transformer.deberta import project_positions
from paraphrase.scorers.transformer.int8 import Int8Linear, quantise
from paraphrase.scorers.transformer.network import CrossEncoder, best_device

BATCH_TOKENS = {"cpu": 384, "cuda": 8192}  # on a processor, few enough to stay in its cache

_PROBE = [
    Pair("The firm said on Monday that profit rose 12% to $4.5 million.", "Profit fell, a spokesman for Acme said."),
    Pair("omg cant believe they won lol", "Why did the team win?"),
]

# Visitors and background jobs take turns, a batch at a time: memory stays flat and nobody waits for a whole file.
_turns = ThreadPoolExecutor(max_workers=1, thread_name_prefix="neural")


class Engine:
    def __init__(self, base: str, adapter: Path | None, precision: str) -> None:
        self.encoder = encoder = CrossEncoder(base)
        if adapter:
            encoder.merge(adapter)
        encoder.model.to("cpu" if precision == "int8" else best_device())
        encoder.positions = project_positions(encoder.model)
        self._rounded: list[Int8Linear] = []
        if precision == "int8":
            self._rounded = quantise(
                encoder.model.deberta.encoder,
                lambda: encoder.class_logits(encoder.encode(_PROBE)),
                refinable=adapter is not None,  # the bare base gives no verdict, so it is spared the memory
            )
            encoder.release_weights_file()

    def both_orders(self, pairs: Sequence[Pair], *, fine: bool = False) -> Tensor:
        """The class logits of each pair, as (pair, order, class). `fine` makes int8 nearly exact, and slower."""
        limit = BATCH_TOKENS[self.encoder.model.device.type]
        logits, batch = [torch.empty(0, 3)], []
        for done, pair in enumerate(pairs, 1):
            batch += self.encoder.encode([pair, pair.swapped()])
            if sum(map(len, batch)) >= limit or done == len(pairs):
                logits.append(_turns.submit(self._run, batch, fine).result())
                batch = []
        return torch.cat(logits).view(len(pairs), 2, 3)

    def log_odds(self, pairs: Sequence[Pair], *, fine: bool = False) -> Tensor:
        """The mean over both orders, each pair read in its sorted order first so that swapping changes no bit."""
        logits = self.both_orders([min(pair, pair.swapped()) for pair in pairs], fine=fine)
        return self.encoder.log_odds(logits.flatten(0, 1)).view(-1, 2).mean(dim=1)

    def _run(self, sequences: list[list[int]], fine: bool) -> Tensor:
        for layer in self._rounded:
            layer.fine = fine
        with torch.inference_mode():
            return self.encoder.class_logits(sequences).cpu()
