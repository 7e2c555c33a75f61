"""Run a network's batches side by side. On small matrices, cores do more with a batch each than with one together."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Batch = TypeVar("Batch")
Output = TypeVar("Output")

MOST_LANES = 4  # more would only wait for the interpreter


@cache
def all_threads() -> int:
    """Read once, since a thread that starts later inherits whatever was last set."""
    import torch

    return torch.get_num_threads()


def lanes() -> int:
    return min(all_threads(), MOST_LANES)


def side_by_side(run: Callable[[Batch], Output], batches: Sequence[Batch]) -> Iterator[Output]:
    """The outputs in order. A lone batch gets every core."""
    return _pool().map(run, batches) if len(batches) > 1 and lanes() > 1 else map(run, batches)


@cache
def _pool() -> ThreadPoolExecutor:
    import torch

    pool, all_started, own = ThreadPoolExecutor(lanes(), "lane"), threading.Barrier(lanes()), torch.get_num_threads()

    def start(_: int) -> None:
        torch.get_num_threads()  # a thread's first call to torch would undo the next line
        torch.set_num_threads(all_threads() // lanes())
        all_started.wait()

    list(pool.map(start, range(lanes())))
    torch.set_num_threads(own)
    return pool


if hasattr(os, "register_at_fork"):  # a forked child runs on one thread, and has none of its parent's
    os.register_at_fork(after_in_child=all_threads.cache_clear)
    os.register_at_fork(after_in_child=_pool.cache_clear)
