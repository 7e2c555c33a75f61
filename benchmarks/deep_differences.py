"""Measure what each difference between our paper 2 set-up and the paper's is worth, and print the table.

    python -m benchmarks.deep_differences [--vectors FILE] [--recipe NAME]... [--change NAME]... [--seeds N]

Runs that are already in the results file are skipped: delete it to start afresh. --seeds 0 only prints the table.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_auc_score

from benchmarks.deep import figures, record, recorded
from benchmarks.deep_learning_vectors import LearningVectors
from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers.deep.design import Design
from paraphrase.scorers.deep.inputs import Inputs
from paraphrase.scorers.deep.network import DeepParaphrase
from paraphrase.text.embeddings import DIMENSIONS
from paraphrase.training.deep import DEEP_RECIPES, learn, prepare
from paraphrase.training.examples import as_examples
from paraphrase.training.loop import Example

RESULTS = Path(__file__).with_suffix(".json")
JUDGED_BY = {"augdeep-msrpc": "accuracy", "augdeep-pit": "f1", "sentmod-pit": "f1"}


@dataclass(frozen=True)
class Change:
    learning: bool = False  # the word vectors go on learning
    static: bool = False  # they come from --vectors
    large: bool = False
    all_pairs: bool = False  # MSRPC's development pairs are trained on; PIT's never were the paper's training pairs


CHANGES = {
    "none": Change(),
    "learning": Change(learning=True),
    "static": Change(static=True),
    "size": Change(large=True),
    "pairs": Change(all_pairs=True),
    "all": Change(learning=True, static=True, large=True, all_pairs=True),
}


class Run(NamedTuple):
    recipe: str
    change: str
    seed: int

    @property
    def reading(self) -> tuple[str, bool]:
        """Runs that are alike in this share one reading of the pairs."""
        return self.recipe.partition("-")[2], CHANGES[self.change].static


class Reading(NamedTuple):
    splits: dict[str, list[Example]]
    inputs: dict[Pair, Inputs]  # with whole word vectors


def read(workspace: Workspace, corpus: str, vectors: Path | None) -> Reading:
    splits = {name: as_examples(CORPORA[corpus].read(workspace.resources, name)) for name in ("train", "dev", "test")}
    design = replace(DEEP_RECIPES[f"augdeep-{corpus}"].design, word_size=300 if vectors else DIMENSIONS)
    material = prepare(splits["train"], design, workspace.analyser, workspace.embedder, vectors)
    rest = [example.pair for example in splits["dev"] + splits["test"]]
    inputs = {example.pair: material.inputs[example.pair] for example in splits["train"]}
    return Reading(splits, inputs | dict(zip(rest, material.reader.read(rest), strict=True)))


def train_and_test(run: Run, reading: Reading) -> dict[str, Any]:
    change, recipe, (splits, inputs) = CHANGES[run.change], DEEP_RECIPES[run.recipe], reading
    small = Design(recipe.design.sentences, recipe.design.matrix, recipe.design.features)
    recipe = replace(recipe, design=small.enlarged() if change.large else small)
    learns_dev = change.all_pairs and recipe.corpora == ("msrpc",)
    examples = splits["train"] + splits["dev"] if learns_dev else splits["train"]
    inputs = {pair.swapped(): read.swapped() for pair, read in inputs.items()} | inputs
    if change.learning:
        words = sorted({word for example in examples for text in inputs[example.pair].words for word in text})
        dimensions, rate = inputs[examples[0].pair].a.shape[1], recipe.schedule.learning_rate
        build = partial(LearningVectors, words=words, dimensions=dimensions, rate=rate)
        network = learn(recipe, examples, inputs, run.seed, build=build)
    else:
        size = recipe.design.word_size
        inputs = {pair: read._replace(a=read.a[:, :size], b=read.b[:, :size]) for pair, read in inputs.items()}
        network = learn(recipe, examples, inputs, run.seed)
    return run._asdict() | judge(network, inputs, splits["test"], [] if learns_dev else splits["dev"])


def judge(
    network: DeepParaphrase, inputs: dict[Pair, Inputs], test: list[Example], development: list[Example]
) -> dict[str, float]:
    labels, scores = [row.target for row in test], network.probabilities([inputs[row.pair] for row in test])
    found = figures(labels, scores) | {"auc": roc_auc_score(labels, scores)}
    if development:
        known = [row.target for row in development], network.probabilities([inputs[row.pair] for row in development])
        precision, recall, thresholds = precision_recall_curve(*known)
        best = thresholds[np.argmax(precision * recall / np.maximum(precision + recall, 1e-9))]
        found |= {"dev_auc": roc_auc_score(*known), "f1_at_dev_threshold": figures(labels, scores, best)["f1"]}
    return {name: round(float(figure), 4) for name, figure in found.items()}


def table(rows: Sequence[dict[str, Any]]) -> str:
    """A cell is the mean test figure ± half its range, the number of seeds, and the first seed's development AUC."""

    def cell(change: str, recipe: str) -> str:
        runs = [row for row in rows if (row["change"], row["recipe"]) == (change, recipe)]
        if not runs:
            return ""
        seen = [run[JUDGED_BY[recipe]] for run in runs]
        spread = f" ±{(max(seen) - min(seen)) / 2:.3f}" if len(seen) > 1 else ""
        development = f"; {runs[0]['dev_auc']:.3f}" if "dev_auc" in runs[0] else ""
        return f"{mean(seen):.3f}{spread} ({len(seen)}){development}"

    lines = [["Change", *JUDGED_BY], ["---"] * (1 + len(JUDGED_BY))]
    lines += [[change, *(cell(change, recipe) for recipe in JUDGED_BY)] for change in CHANGES]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def pending(recipes: Sequence[str], changes: Sequence[str], seeds: int) -> list[Run]:
    done = {Run(row["recipe"], row["change"], row["seed"]) for row in recorded(RESULTS)}
    runs = {Run(recipe, change, seed) for recipe in recipes for change in changes for seed in range(seeds)} - done
    wanted = [run for run in runs if run.change != "pairs" or run.recipe.endswith("msrpc")]
    return sorted(wanted, key=lambda run: (run.reading, run))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vectors", type=Path, help="300-dimensional static vectors, as deep_vectors.py writes them")
    parser.add_argument("--recipe", action="append", choices=list(JUDGED_BY))
    parser.add_argument("--change", action="append", choices=list(CHANGES))
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    runs = pending(arguments.recipe or list(JUDGED_BY), arguments.change or list(CHANGES), arguments.seeds)
    if not arguments.vectors and any(CHANGES[run.change].static for run in runs):
        parser.error("the changes `static` and `all` need --vectors.")
    workspace = Workspace()
    for (corpus, static), alike in groupby(runs, key=lambda run: run.reading):
        reading = read(workspace, corpus, arguments.vectors if static else None)
        for run in alike:
            row = train_and_test(run, reading)
            record([row], RESULTS)
            print(json.dumps(row), flush=True)
    print(table(recorded(RESULTS)))


if __name__ == "__main__":
    main()
