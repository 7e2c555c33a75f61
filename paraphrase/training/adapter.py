"""Train the neural model's adapter into a folder: from a recipe, or from a parent and a user's labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor

from paraphrase.resources import Resources
from paraphrase.scorers.models import ADAPTER_FILE, ModelRecord
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.loop import Example, Schedule, Teachable, example_loss, fit
from paraphrase.training.recipes import RECIPES
from paraphrase.training.runs import Reporter

EXAMPLES_SEEN = 1_000  # over all epochs: a few labels are gone over often, and many only twice
MOST_EPOCHS = 6


def retrain(
    record: ModelRecord, start: Path | None, examples: list[Example], folder: Path, checkpoint: Path, reporter: Reporter
) -> None:
    """Batches are not sorted by length, so that each mixes the user's labels with what is rehearsed."""
    epochs = min(max(round(EXAMPLES_SEEN / len(examples)), 2), MOST_EPOCHS)
    schedule = Schedule(epochs, learning_rate=2e-4, batch_size=8, by_length=False, seed=record.seed)
    encoder = partial(AdapterLearner, record, start)
    _train(encoder, examples, schedule, folder, checkpoint, reporter)


def train_recipe(
    name: str, seed: int, resources: Resources, folder: Path, checkpoint: Path, reporter: Reporter
) -> None:
    """Each stage has its own checkpoint, so on a resume a finished stage takes no step."""
    recipe = RECIPES[name]
    examples = recipe.examples(resources)
    if recipe.after:
        train_recipe(recipe.after, seed, resources, folder, checkpoint.with_stem(f"{checkpoint.stem}-before"), reporter)
    schedule = replace(recipe.schedule, seed=recipe.schedule.seed + seed)
    # The other losses teach the request output too, whichever output the finished model reads.
    record = recipe.record if recipe.loss is example_loss else replace(recipe.record, head="request")
    encoder = partial(AdapterLearner, record, folder / ADAPTER_FILE if recipe.after else None)
    start = load((folder / ADAPTER_FILE).read_bytes()) if recipe.averaged else None
    _train(encoder, examples, schedule, folder, checkpoint, reporter, recipe.loss)
    if start:
        end = load((folder / ADAPTER_FILE).read_bytes())
        mean = {key: ((start[key].float() + end[key].float()) / 2).half() for key in end}
        (folder / ADAPTER_FILE).write_bytes(save(mean))


def _train(
    make: Callable[[], AdapterLearner],
    examples: Sequence[Teachable],
    schedule: Schedule,
    folder: Path,
    checkpoint: Path,
    reporter: Reporter,
    loss_of: Callable[[Any, Any], Tensor] = example_loss,
) -> None:
    reporter("Loading the base model")
    torch.manual_seed(schedule.seed)
    encoder = make()
    fit(
        encoder,
        examples,
        schedule,
        loss_of=loss_of,
        checkpoint_file=checkpoint,
        progress=reporter,
        on_loss=reporter.loss,
    )
    encoder.save(folder)
