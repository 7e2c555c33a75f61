"""A transformer ready to run: from sequences of token ids to an output for each."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from paraphrase.errors import UnavailableError
from paraphrase.inference import runtime
from paraphrase.inference.checkpoint import Checkpoint, Floats
from paraphrase.inference.prepared import prepared

BATCH_TOKENS = 384  # few enough for the states to stay in a core's cache
PADDING_STEP = 4

# Read once in fp32, to show int8 which features are the large ones.
_SAMPLES = [
    ("The firm said on Monday that profit rose 12% to $4.5 million.", "Profit fell, a spokesman for Acme said."),
    ("omg cant believe they won lol", "Why did the team win?"),
]


def threads() -> int:
    """One for each core that this process may use, unless OMP_NUM_THREADS says otherwise."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CompiledNetwork:
    """Each batch runs on one thread, and each call has threads of its own.

    So an output never depends on the number of threads, a small call does not queue behind a large one, and a forked
    child misses no pool of its parent's.
    """

    def __init__(self, checkpoint: Checkpoint, precision: str) -> None:
        self.checkpoint, self._precision = checkpoint, precision
        try:
            self._word_table = checkpoint.word_table()
            self.tokeniser = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises a bare Exception
            raise UnavailableError(
                f"The model in {checkpoint.folder} is damaged. Delete it and fetch it again."
            ) from error
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.tokeniser.encode_special_tokens = True  # a typed "[SEP]" is text
        unsigned_weights = precision == "int8" and runtime.needs_unsigned_weights()
        graph = prepared(repr((checkpoint.identity(), precision, _SAMPLES, _graph_code())), self._build)
        self._session = runtime.session(graph, unsigned_weights=unsigned_weights)

    def run(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        """An output for each sequence."""
        outputs: dict[int, Floats] = {}
        for places, found in self.run_batches(sequences):
            outputs.update(zip(places, found, strict=True))
        return [outputs[place] for place in range(len(sequences))]

    def run_batches(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Floats]]:
        """As each batch is done: the places of its sequences, and their outputs."""

        def run(batch: list[int]) -> tuple[list[int], Floats]:
            return batch, self._run(self._session, [sequences[place] for place in batch])[0]

        batches = _batches([len(sequence) for sequence in sequences], threads())
        if min(len(batches), threads()) <= 1:
            yield from map(run, batches)
        else:
            with ThreadPoolExecutor(threads(), "network") as pool:
                yield from pool.map(run, batches)

    def _run(self, session: Any, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        words = self._word_table[np.concatenate(sequences)].astype(np.float32, copy=False)
        lengths = np.array([len(sequence) for sequence in sequences])
        mask = np.arange(_padded(lengths.max())) < lengths[:, None]
        return list(session.run(None, {"words": words, "mask": mask}))

    def _build(self) -> bytes:
        # Imported here, since onnx is slow to import and a prepared graph does not need it.
        from paraphrase.inference.architectures import forward_pass
        from paraphrase.inference.graph import Graph, Int8Graph

        graph = Int8Graph(self._linear_inputs()) if self._precision == "int8" else Graph()
        return graph.serialised(forward_pass(graph, self.checkpoint))

    def _linear_inputs(self) -> list[Floats]:
        """What the samples feed each linear layer in fp32, as (token, feature)."""
        from paraphrase.inference.architectures import forward_pass
        from paraphrase.inference.graph import Graph

        graph = Graph()
        forward_pass(graph, self.checkpoint)
        session = runtime.session(graph.serialised(*graph.linear_inputs))
        runs = [self._run(session, [self.tokeniser.encode(*pair).ids]) for pair in _SAMPLES]
        return [np.concatenate(inputs) for inputs in zip(*runs, strict=True)]


def _graph_code() -> list[str]:
    """A graph that other code prepared is not reused."""
    files = ("architectures.py", "checkpoint.py", "graph.py")
    return [Path(__file__).with_name(file).read_text(encoding="utf-8") for file in files]


def _padded(length: int) -> int:
    """A sequence is padded alike in any batch, since int8 would blow a last-bit difference up into a visible one."""
    return math.ceil(length / PADDING_STEP) * PADDING_STEP


def _batches(lengths: Sequence[int], threads: int) -> list[list[int]]:
    """Places of sequences of one padded length. A small call is still shared among the threads."""
    by_length = defaultdict(list)
    for place, length in enumerate(lengths):
        by_length[_padded(length)].append(place)
    tokens = min(BATCH_TOKENS, sum(map(_padded, lengths)) // threads)
    batches = []
    for length, places in sorted(by_length.items(), reverse=True):
        count = min(math.ceil(length * len(places) / max(tokens, 1)), len(places))
        batches += [places[start::count] for start in range(count)]
    return batches
