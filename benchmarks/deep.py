"""Train paper 2's models, test each once, and keep the figures for the Benchmarks page.

    python -m benchmarks.deep [--recipe NAME]... [--ship]

Runs that are already in the file are skipped, so a stopped benchmark resumes: delete the file to start afresh.
With --ship, each run of seed 0 on both corpora also replaces the shipped weights.
"""

import argparse
import json
import random
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import is_same
from paraphrase.evaluation.metrics import confusion, verdict_figures
from paraphrase.evaluation.summary import DEEP_RUNS
from paraphrase.scorers import Scores, probabilities
from paraphrase.scorers.models import SHIPPED, ModelRecord
from paraphrase.training.deep import DEEP_RECIPES, Split, calibrate_on, learn, prepare, read_splits, training_examples

SEEDS = (0, 1, 2)
LEARNING_CURVES = ("augdeep-msrpc", "augdeep-pit")
SHARES = (0.25, 0.5)


class Run(NamedTuple):
    recipe: str
    seed: int
    share: float  # of the training pairs

    @property
    def trained_on(self) -> str:
        return self.recipe.partition("-")[2] or "both"

    @property
    def scorer(self) -> str:
        return self.recipe.partition("-")[0]

    @property
    def reading(self) -> tuple[str, bool, int]:
        """Runs that are alike in this can share one reading of the pairs."""
        design = DEEP_RECIPES[self.recipe].design
        return self.trained_on, design.extras, design.word_size


def recorded(path: Path = DEEP_RUNS) -> list[dict[str, Any]]:
    return list(json.loads(path.read_bytes())["runs"]) if path.exists() else []


def record(rows: list[dict[str, Any]], path: Path = DEEP_RUNS) -> None:
    lines = ",\n".join(f"  {json.dumps(row)}" for row in recorded(path) + rows)
    draft = path.with_suffix(".partial")
    draft.write_text(f'{{"runs": [\n{lines}\n]}}\n', encoding="utf-8")
    draft.replace(path)


def pending(recipes: Sequence[str]) -> list[Run]:
    runs = [Run(recipe, seed, 1.0) for seed in SEEDS for recipe in recipes]
    runs += [Run(recipe, 0, share) for recipe in recipes if recipe in LEARNING_CURVES for share in SHARES]
    done = {Run(row["recipe"], row["seed"], row["share"]) for row in recorded()}
    return sorted((run for run in runs if run not in done), key=lambda run: run.reading)


def figures(split: Split, scores: Scores) -> dict[str, float]:
    counts = confusion(split.labels, is_same(scores, ModelRecord.threshold))
    return {name: round(float(figure), 4) for name, figure in verdict_figures(*counts).items()}


def train_and_test(workspace: Workspace, runs: Sequence[Run], *, ship: bool) -> None:
    """The pairs are read once, for the design that needs most."""
    fullest = max((DEEP_RECIPES[run.recipe] for run in runs), key=lambda recipe: len(recipe.design.features))
    examples = training_examples(fullest, workspace.resources)
    material = prepare(examples, fullest.design, workspace.analyser, workspace.embedder)
    development, tests = (read_splits(material.reader, fullest, workspace.resources, name) for name in ("dev", "test"))

    for run in runs:
        rows = sorted(random.Random(run.seed).sample(range(len(examples)), round(run.share * len(examples))))
        network = learn(DEEP_RECIPES[run.recipe], [examples[row] for row in rows], material.inputs, run.seed)
        scale, offset = calibrate_on(network, development.values())
        if ship and run.recipe in SHIPPED and run.seed == 0:
            material.save(network, (scale, offset), run.recipe, run.seed, SHIPPED[run.recipe])
        facts = run._asdict() | {"scorer": run.scorer, "trained_on": run.trained_on}
        results = [
            facts | {"corpus": corpus} | figures(test, probabilities(network.log_odds(test.inputs), scale, offset))
            for corpus, test in tests.items()
        ]
        record(results)
        print(*map(json.dumps, results), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recipe", action="append", choices=list(DEEP_RECIPES))
    parser.add_argument("--ship", action="store_true")
    arguments = parser.parse_args()
    workspace = Workspace()
    for _, runs in groupby(pending(arguments.recipe or list(DEEP_RECIPES)), key=lambda run: run.reading):
        train_and_test(workspace, list(runs), ship=arguments.ship)


if __name__ == "__main__":
    main()
