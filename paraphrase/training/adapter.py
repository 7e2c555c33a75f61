"""Train the neural model's adapter into a folder: from a recipe, or from a parent and a user's labels."""

from dataclasses import replace
from pathlib import Path

import torch

from paraphrase.catalogue import NLI_BASE
from paraphrase.resources import Resources
from paraphrase.scorers.transformer.network import AdaptedEncoder
from paraphrase.training.loop import Example, Schedule, fit
from paraphrase.training.recipes import RECIPES
from paraphrase.training.runs import Reporter

REPLAYED_PER_LABEL = 0.35
FEWEST_REPLAYED = 30
EXAMPLES_SEEN = 1_000  # over all epochs: a few labels are gone over often, and many only once or twice
MOST_EPOCHS = 6


def replay_count(labels: int) -> int:
    return max(FEWEST_REPLAYED, round(REPLAYED_PER_LABEL * labels))


def schedule_for(examples: int, seed: int) -> Schedule:
    epochs = min(max(round(EXAMPLES_SEEN / examples), 2), MOST_EPOCHS)
    return Schedule(epochs, learning_rate=3e-4, batch_size=8, seed=seed)


def train_adapter(
    base: str,
    start: Path | None,
    examples: list[Example],
    schedule: Schedule,
    folder: Path,
    checkpoint: Path,
    reporter: Reporter,
) -> None:
    reporter("Loading the base model")
    torch.manual_seed(schedule.seed)
    encoder = AdaptedEncoder(base, start)
    fit(encoder, examples, schedule, checkpoint_file=checkpoint, progress=reporter, on_loss=reporter.loss)
    encoder.save(folder)


def train_recipe(
    name: str, seed: int, resources: Resources, folder: Path, checkpoint: Path, reporter: Reporter
) -> None:
    """Each stage has its own checkpoint, so on a resume a finished stage takes no step."""
    recipe = RECIPES[name]
    examples = recipe.examples(resources)
    if recipe.after:
        train_recipe(recipe.after, seed, resources, folder, checkpoint.with_stem(f"{checkpoint.stem}-before"), reporter)
    schedule = replace(recipe.schedule, seed=recipe.schedule.seed + seed)
    train_adapter(NLI_BASE.name, folder if recipe.after else None, examples, schedule, folder, checkpoint, reporter)
