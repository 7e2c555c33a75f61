"""Train a transformer's adapter into a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from paraphrase.scorers.models import ModelRecord
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.loop import Example, Schedule, Teachable, example_loss, fit
from paraphrase.training.runs import Reporter

EXAMPLES_SEEN = 1_000  # over all epochs: a few labels are gone over often, and many only twice
MOST_EPOCHS = 6


def retrain(
    record: ModelRecord, start: Path | None, examples: list[Example], folder: Path, checkpoint: Path, reporter: Reporter
) -> None:
    """Batches are not sorted by length, so that each mixes the user's labels with what is rehearsed."""
    epochs = min(max(round(EXAMPLES_SEEN / len(examples)), 2), MOST_EPOCHS)
    schedule = Schedule(epochs, learning_rate=2e-4, batch_size=8, by_length=False, seed=record.seed)
    train(record, start, examples, schedule, folder, checkpoint, reporter)


def train(
    record: ModelRecord,
    start: Path | None,
    examples: Sequence[Teachable],
    schedule: Schedule,
    folder: Path,
    checkpoint: Path,
    reporter: Reporter,
    loss_of: Callable[[Any, Any], Tensor] = example_loss,
) -> None:
    reporter("Loading the base model")
    torch.manual_seed(schedule.seed)
    learner = AdapterLearner(record, start)
    fit(
        learner,
        examples,
        schedule,
        loss_of=loss_of,
        checkpoint_file=checkpoint,
        progress=reporter,
        on_loss=reporter.loss,
    )
    learner.save(folder)
