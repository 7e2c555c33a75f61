"""Paper 2's named training runs, on the same loop as the neural model's."""

import copy
import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError
from paraphrase.resources import Resources
from paraphrase.scorers import Scores
from paraphrase.scorers.deep.features import NGRAMS, STATES
from paraphrase.scorers.deep.inputs import CHUNK_PAIRS, Inputs, Reader, vocabulary
from paraphrase.scorers.deep.model import DESIGNS, DeepModel, Design, Layout, save
from paraphrase.scorers.deep.network import DeepParaphrase
from paraphrase.scorers.deep.vectors import Space, VectorTable, WordVectors, read_vectors
from paraphrase.scorers.models import Model, ModelRecord
from paraphrase.text.analyser import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.text.tokens import tokenise
from paraphrase.training.calibration import calibrate
from paraphrase.training.examples import as_examples
from paraphrase.training.loop import Example, Schedule, fit
from paraphrase.training.provenance import bars_commercial_use

CHUNK_WORDS = 2_000
RECENCY = 4  # in the mean of the weights, step t counts as t cubed


@dataclass(frozen=True)
class DeepRecipe:
    summary: str
    design: Design
    corpora: tuple[str, ...]
    schedule: Schedule
    dropout: float


def _recipes(name: str, design: Design) -> dict[str, DeepRecipe]:
    """The rates, dropouts and features for one corpus are the paper's. The epochs were chosen on development pairs."""
    for_tweets = replace(design, features=(STATES, NGRAMS)) if design.features else design
    shipped = replace(design, extras=True, soft_partners=True, matrix_filters=32) if design.features else design
    return {
        name: DeepRecipe(
            f"The shipped `{name}`: MSRPC and PIT together", shipped, ("msrpc", "pit"), _adadelta(2, 0.9, 128), 0.2
        ),
        f"{name}-msrpc": DeepRecipe(
            f"`{name}` with paper 2's settings for MSRPC", design, ("msrpc",), _adadelta(6, 0.9, 64), 0.5
        ),
        f"{name}-pit": DeepRecipe(
            f"`{name}` with paper 2's settings for Twitter", for_tweets, ("pit",), _adadelta(3, 0.7, 128), 0.2
        ),
    }


def _adadelta(epochs: int, rate: float, batch_size: int) -> Schedule:
    return Schedule(epochs, rate, batch_size, optimiser="adadelta", both_orders=True)


DEEP_RECIPES = {key: recipe for name, design in DESIGNS.items() for key, recipe in _recipes(name, design).items()}


def train_deep(
    recipe_name: str,
    folder: Path,
    resources: Resources,
    analyser: Analyser,
    embedder: Embedder,
    *,
    seed: int = 0,
    vectors: Path | None = None,
    progress: Progress = silent,
) -> Model:
    """Train into `folder`, resuming from a checkpoint there. `vectors` is a GloVe or word2vec file."""
    recipe = DEEP_RECIPES[recipe_name]
    examples = training_examples(recipe, resources)
    material = prepare(examples, recipe.design, analyser, embedder, vectors, progress)

    # The loop tells runs apart by examples and schedule alone, and recipes share those.
    run = hashlib.sha256(repr(recipe).encode() + material.reader.space.centre.tobytes()).hexdigest()[:12]
    network = learn(recipe, examples, material.inputs, seed, folder / f"checkpoint-{run}.safetensors", progress)
    progress("Calibrating", 0, None)
    calibration = calibrate_on(network, read_splits(material.reader, recipe, resources, "dev").values())
    return replace(material.save(network, calibration, recipe_name, seed, folder), name=recipe_name)


def training_examples(recipe: DeepRecipe, resources: Resources) -> list[Example]:
    """A corpus less than half the size of the largest is read twice an epoch, so that it is not drowned."""
    corpora = [as_examples(CORPORA[name].read(resources, "train")) for name in recipe.corpora]
    largest = max(map(len, corpora))
    return [example for corpus in corpora for example in corpus * (2 if 2 * len(corpus) < largest else 1)]


class Split(NamedTuple):
    inputs: list[Inputs]
    labels: Scores


def read_splits(reader: Reader, recipe: DeepRecipe, resources: Resources, split: str) -> dict[str, Split]:
    """The split of that name in each of a recipe's corpora."""
    splits = {}
    for corpus in recipe.corpora:
        examples = as_examples(CORPORA[corpus].read(resources, split))
        inputs = reader.read([example.pair for example in examples])
        splits[corpus] = Split(inputs, np.array([example.target for example in examples]))
    return splits


def calibrate_on(network: DeepParaphrase, development: Collection[Split]) -> tuple[float, float]:
    """The scale and offset that make 0.5 mean even odds on unseen pairs. Smaller corpora repeat, to count as much."""
    size = max(len(split.labels) for split in development)
    log_odds = np.concatenate([np.resize(network.log_odds(split.inputs), size) for split in development])
    return calibrate(log_odds, np.concatenate([np.resize(split.labels, size) for split in development]))


@dataclass(frozen=True)
class Material:
    """Examples read once, for any number of runs."""

    reader: Reader
    inputs: dict[Pair, Inputs]

    def save(
        self, network: DeepParaphrase, calibration: tuple[float, float], recipe: str, seed: int, folder: Path
    ) -> Model:
        vectors = self.reader.vectors
        table = vectors if isinstance(vectors, VectorTable) else None
        layout = Layout(network.design, vectors.name, has_table=table is not None)
        save(DeepModel(layout, network.weights(), self.reader.space, table), folder)
        for leftover in folder.glob("checkpoint-*"):
            leftover.unlink()
        created = datetime.now(UTC).isoformat(timespec="seconds")
        is_restricted = any(map(bars_commercial_use, DEEP_RECIPES[recipe].corpora))
        scale, offset = calibration
        record = ModelRecord(
            "deep", created, seed, recipe=recipe, non_commercial=is_restricted, scale=scale, offset=offset
        )
        record.write(folder)
        return Model.read(folder)


def prepare(
    examples: Sequence[Example],
    design: Design,
    analyser: Analyser,
    embedder: Embedder,
    vectors: Path | None = None,
    progress: Progress = silent,
) -> Material:
    pairs = list(dict.fromkeys(example.pair for example in examples))
    words = vocabulary(map(tokenise, {text for pair in pairs for text in pair}))
    source: WordVectors = read_vectors(vectors, set(words), progress) if vectors else embedder
    chunks = []
    for start in range(0, len(words), CHUNK_WORDS):
        progress("Finding word vectors", start, len(words))
        chunks.append(source.words(words[start : start + CHUNK_WORDS]))
    if not any(chunk.any() for chunk in chunks):
        raise InputError(f"{source.name} has none of the corpus's words. Give a file of English word vectors.")

    reader = Reader(analyser, embedder, source, Space.fit(np.concatenate(chunks), design.word_size), design)
    inputs: dict[Pair, Inputs] = {}
    for start in range(0, len(pairs), CHUNK_PAIRS):
        progress("Reading the pairs", start, len(pairs))
        chunk = pairs[start : start + CHUNK_PAIRS]
        for pair, read in zip(chunk, reader.read(chunk), strict=True):
            inputs |= {pair: read, pair.swapped(): read.swapped()}
    return Material(reader, inputs)


def learn(
    recipe: DeepRecipe,
    examples: Sequence[Example],
    inputs: dict[Pair, Inputs],
    seed: int = 0,
    checkpoint_file: Path | None = None,
    progress: Progress = silent,
) -> DeepParaphrase:
    """A network whose weights are a mean over the steps, since Adadelta's rate never decays and the last are noisy."""
    torch.manual_seed(seed)
    live = DeepParaphrase(recipe.design, recipe.dropout)
    live.standardise([inputs[example.pair] for example in examples])
    learner = _AveragingLearner(live, inputs)
    schedule = replace(recipe.schedule, seed=seed)
    fit(learner, examples, schedule, checkpoint_file=checkpoint_file, progress=progress, on_loss=learner.average)
    return DeepParaphrase.restore(recipe.design, learner.mean.weights())  # rounded as it will be stored


class _AveragingLearner:
    def __init__(self, live: DeepParaphrase, inputs: dict[Pair, Inputs]) -> None:
        self._live = live
        self._inputs = inputs
        self._bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self.mean = copy.deepcopy(live)
        self.network = nn.ModuleList([live, self.mean])  # the mean gets no gradient: it is here to be checkpointed

    def lengths(self, pairs: Sequence[Pair]) -> list[int]:
        return [self._inputs[pair].length for pair in pairs]

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        return self._live.forward([self._inputs[pair] for pair in pairs], bfloat16=self._bfloat16)

    def average(self, step: int, loss: float) -> None:
        for mean, live in zip(self.mean.parameters(), self._live.parameters(), strict=True):
            mean.data.lerp_(live.data, RECENCY / (step + RECENCY))
