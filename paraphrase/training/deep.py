"""Paper 2's named training runs, on the same loop as the neural model's."""

import copy
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError
from paraphrase.resources import Resources
from paraphrase.scorers.deep.design import DESIGNS, Design
from paraphrase.scorers.deep.features import NGRAMS, STATES
from paraphrase.scorers.deep.folder import DeepModel, Layout, save
from paraphrase.scorers.deep.inputs import CHUNK_PAIRS, Inputs, Reader, vocabulary
from paraphrase.scorers.deep.network import DeepParaphrase
from paraphrase.scorers.deep.space import Space
from paraphrase.scorers.deep.vectors import VectorTable, WordVectors, read_vectors
from paraphrase.scorers.models import Model, ModelRecord
from paraphrase.text import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.text.tokens import tokenise
from paraphrase.training.examples import as_examples
from paraphrase.training.loop import Example, Schedule, fit
from paraphrase.training.provenance import bars_commercial_use

CHUNK_WORDS = 2_000
LARGE_FOR_TWEETS = ("sentmod", "augdeep")  # where size is known to raise the development AUC


@dataclass(frozen=True)
class DeepRecipe:
    summary: str
    design: Design
    corpora: tuple[str, ...]
    schedule: Schedule
    dropout: float
    paraphrases_twice: tuple[str, ...] = ()  # the corpora judged by F1, which a miss hurts more than accuracy


def _recipes(name: str, design: Design) -> dict[str, DeepRecipe]:
    """The rates and dropouts for one corpus are the paper's."""
    for_tweets = replace(design, features=(STATES, NGRAMS)) if design.features else design
    if name in LARGE_FOR_TWEETS:
        for_tweets = for_tweets.enlarged()
    return {
        name: DeepRecipe(
            f"The shipped `{name}`: MSRPC and PIT together", design, ("msrpc", "pit"), _adadelta(4, 0.9, 128), 0.5
        ),
        f"{name}-msrpc": DeepRecipe(
            f"`{name}` with paper 2's settings for MSRPC", design, ("msrpc",), _adadelta(8, 0.9, 64), 0.5
        ),
        f"{name}-pit": DeepRecipe(
            f"`{name}` with paper 2's settings for Twitter", for_tweets, ("pit",), _adadelta(3, 0.7, 128), 0.2
        ),
    }


def _adadelta(epochs: int, rate: float, batch_size: int) -> Schedule:
    return Schedule(epochs, rate, batch_size, optimiser="adadelta", both_orders=True)


DEEP_RECIPES = {key: recipe for name, design in DESIGNS.items() for key, recipe in _recipes(name, design).items()}
DEEP_RECIPES["augdeep"] = replace(
    DEEP_RECIPES["augdeep"],
    design=replace(DESIGNS["augdeep"], extras=True, matrix_filters=32, word_filters=8, state_size=8),
    schedule=Schedule(3, 3e-3, 128, both_orders=True, by_length=False),
    dropout=0.2,
    paraphrases_twice=("pit",),
)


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
    return replace(material.save(network, recipe_name, seed, folder), name=recipe_name)


def training_examples(recipe: DeepRecipe, resources: Resources) -> list[Example]:
    """A corpus less than half the size of the largest is read twice an epoch, so that it is not drowned."""
    corpora = [as_examples(CORPORA[name].read(resources, "train")) for name in recipe.corpora]
    largest = max(map(len, corpora))
    examples = [example for corpus in corpora for example in corpus * (2 if 2 * len(corpus) < largest else 1)]
    for name, corpus in zip(recipe.corpora, corpora, strict=True):
        if name in recipe.paraphrases_twice:
            examples += [example for example in corpus if example.target]
    return examples


@dataclass(frozen=True)
class Material:
    """Examples read once, for any number of runs."""

    reader: Reader
    inputs: dict[Pair, Inputs]

    def save(self, network: DeepParaphrase, recipe: str, seed: int, folder: Path) -> Model:
        vectors = self.reader.vectors
        table = vectors if isinstance(vectors, VectorTable) else None
        layout = Layout(network.design, vectors.name, has_table=table is not None)
        save(DeepModel(layout, network.weights(), self.reader.space, table), folder)
        for leftover in folder.glob("checkpoint-*"):
            leftover.unlink()
        created = datetime.now(UTC).isoformat(timespec="seconds")
        is_restricted = any(map(bars_commercial_use, DEEP_RECIPES[recipe].corpora))
        ModelRecord("deep", created, seed, recipe=recipe, non_commercial=is_restricted).write(folder)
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
    build: Callable[[Design, float], DeepParaphrase] = DeepParaphrase,
) -> DeepParaphrase:
    """A network whose weights are the mean of those that end each epoch in the second half of training."""
    torch.manual_seed(seed)
    live = build(recipe.design, recipe.dropout)
    live.standardise([inputs[example.pair] for example in examples])
    learner = _AveragingLearner(live, inputs, first_epoch=recipe.schedule.epochs // 2)
    schedule = replace(recipe.schedule, seed=seed)
    fit(learner, examples, schedule, checkpoint_file=checkpoint_file, progress=progress, after_epoch=learner.average)
    return learner.mean.eval()


class _AveragingLearner:
    def __init__(self, live: DeepParaphrase, inputs: dict[Pair, Inputs], first_epoch: int) -> None:
        self._live = live
        self._inputs = inputs
        self._first_epoch = first_epoch
        self.mean = copy.deepcopy(live)
        self.network = nn.ModuleList([live, self.mean])  # the mean gets no gradient: it is here to be checkpointed

    def lengths(self, pairs: Sequence[Pair]) -> list[int]:
        return [self._inputs[pair].length for pair in pairs]

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        return self._live.forward([self._inputs[pair] for pair in pairs])

    def average(self, epoch: int) -> None:
        for mean, live in zip(self.mean.parameters(), self._live.parameters(), strict=True):
            mean.data.lerp_(live.data, 1 / max(1, epoch - self._first_epoch + 1))
