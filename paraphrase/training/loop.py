"""The one training loop, with checkpoints."""

import hashlib
import random
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.training.checkpoint import Checkpoint

CHECKPOINT_SECONDS = 30
SORTED_BATCHES = 40  # batches sorted by length together: little padding, and still a new mix each epoch
WARM_UP_SHARE = 0.06

Batch = TypeVar("Batch")


class Teachable(Protocol):
    @property
    def pair(self) -> Pair: ...

    def swapped(self) -> Self: ...


class Example(NamedTuple):
    pair: Pair
    target: float  # a label or, for an anchor, the log-odds to stay at
    is_anchor: bool = False

    def swapped(self) -> "Example":
        return self._replace(pair=self.pair.swapped())


class Learner(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def lengths(self, pairs: Sequence[Pair]) -> list[int]:
        """How long each pair is to this network, for batching."""

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        """The log-odds of "same meaning" for each pair, in the order given."""


@dataclass(frozen=True)
class Schedule:
    """AdamW warms up and decays linearly; Adadelta keeps its rate."""

    epochs: int
    learning_rate: float
    batch_size: int = 16
    optimiser: Literal["adamw", "adadelta"] = "adamw"
    both_orders: bool = False  # swap augmentation; otherwise a pair's order alternates from epoch to epoch
    by_length: bool = True  # less padding, but a batch then holds only tweets or only news
    seed: int = 0


def example_loss(learner: Learner, batch: Sequence[Example]) -> Tensor:
    """Cross-entropy hardly resists a drift until the verdict flips, so an anchor is held by its distance instead."""
    logits = learner.logits([example.pair for example in batch])
    targets = logits.new_tensor([example.target for example in batch])
    return torch.where(
        logits.new_tensor([example.is_anchor for example in batch]).bool(),
        smooth_l1_loss(logits, targets, reduction="none"),
        binary_cross_entropy_with_logits(logits, targets, reduction="none"),
    ).mean()


def fit(
    learner: Learner,
    examples: Sequence[Teachable],
    schedule: Schedule,
    *,
    loss_of: Callable[[Any, Any], Tensor] = example_loss,
    checkpoint_file: Path | None = None,
    progress: Progress = silent,
    on_loss: Callable[[int, float], None] | None = None,
    after_epoch: Callable[[int], None] | None = None,
) -> None:
    """Train in place on pairs, in batches that the schedule draws."""
    lengths = learner.lengths([example.pair for example in examples])
    epochs = [_batches(examples, lengths, schedule, epoch) for epoch in range(schedule.epochs)]
    optimise(
        learner.network,
        epochs,
        partial(loss_of, learner),
        schedule,
        checkpoint_file=checkpoint_file,
        progress=progress,
        on_loss=on_loss,
        after_epoch=after_epoch,
    )


def optimise(
    network: nn.Module,
    epochs: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    schedule: Schedule,
    *,
    checkpoint_file: Path | None = None,
    progress: Progress = silent,
    on_loss: Callable[[int, float], None] | None = None,
    after_epoch: Callable[[int], None] | None = None,
) -> None:
    """Take a step for each batch. A checkpoint of the same batches and schedule is resumed, to the same weights."""
    steps = [(epoch, batch, batch is batches[-1]) for epoch, batches in enumerate(epochs) for batch in batches]
    weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    optimiser = {"adamw": torch.optim.AdamW, "adadelta": torch.optim.Adadelta}[schedule.optimiser](weights.values())
    run = hashlib.sha256(repr((epochs, schedule)).encode()).hexdigest()
    checkpoint = Checkpoint(checkpoint_file, run, weights, optimiser) if checkpoint_file else None

    saved_at = time.monotonic()
    for step in range(checkpoint.load() if checkpoint else 0, len(steps)):
        epoch, batch, ends_epoch = steps[step]
        torch.manual_seed(schedule.seed * len(steps) + step)  # so that dropout repeats after a resume
        optimiser.param_groups[0]["lr"] = _learning_rate(schedule, step, len(steps))
        network.train()
        loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        network.eval()

        if on_loss:
            on_loss(step, loss.item())
        if ends_epoch and after_epoch:
            after_epoch(epoch)
        if checkpoint and (ends_epoch or time.monotonic() - saved_at > CHECKPOINT_SECONDS):
            checkpoint.save(step + 1)
            saved_at = time.monotonic()
        progress("Training", step + 1, len(steps))


def _learning_rate(schedule: Schedule, step: int, steps: int) -> float:
    if schedule.optimiser == "adadelta":
        return schedule.learning_rate
    warm_up = WARM_UP_SHARE * steps
    return schedule.learning_rate * min(1.0, (step + 1) / warm_up, (steps - step) / (steps - warm_up))


def _batches(
    examples: Sequence[Teachable], lengths: list[int], schedule: Schedule, epoch: int
) -> list[list[Teachable]]:
    sized = []
    for example, length in zip(examples, lengths, strict=True):
        orders = [example, example.swapped()]
        if not schedule.both_orders:
            orders = [orders[(zlib.crc32(example.pair.key().encode()) + schedule.seed + epoch) % 2]]
        sized += [(length, order) for order in orders]

    chance = random.Random(f"{schedule.seed}/{epoch}")
    chance.shuffle(sized)
    size, batches = schedule.batch_size, []
    for start in range(0, len(sized), size * SORTED_BATCHES):
        pool = sized[start : start + size * SORTED_BATCHES]
        if schedule.by_length:
            pool.sort(key=lambda row: row[0])
        batches += [[example for _, example in pool[first : first + size]] for first in range(0, len(pool), size)]
    chance.shuffle(batches)
    return batches
