"""How much a few hundred labels help in a new domain, with PIT's crowd labels standing in for an annotator.

    paraphrase train --recipe clean && paraphrase models promote clean-1     # in a home of its own
    python -m benchmarks.learning_curves

Each run labels a project in one queue order and trains as `train --project` does, so a fifth of the labels are held
out. The project and the pairs that judge it are different topics of PIT's development split. PIT's training split was
labelled more strictly, so learning from that would measure the gap between two crowds as well.
Finished runs are kept in the home folder and not repeated.
"""

import json
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from paraphrase.api import train
from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import print_table
from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import silent
from paraphrase.evaluation.report import as_json, evaluate
from paraphrase.labelling.queue import margins
from paraphrase.scorers import Judge
from paraphrase.store.records import Event, answer_for
from paraphrase.training.examples import development_pairs

POOL = 2_500  # the project's pairs
JUDGED = 600  # pairs, from a third of the topics
ORDERS = ("random", "uncertain")
RUNS = [(500, 0), (500, 1), (500, 2)]  # labels, seed
RANDOM_EVERY = 5  # as in the queue


def by_topic(workspace: Workspace) -> tuple[list[LabelledPair], list[LabelledPair]]:
    """The project's pairs, and the pairs that judge each model."""
    rows = {row.pair.key(): row for row in development_pairs(workspace.resources, "pit")}.values()
    topics = sorted({row.topic for row in rows})
    judging = set(random.Random(0).sample(topics, len(topics) // 3))
    pool, judged = ([row for row in rows if (row.topic in judging) == side] for side in (False, True))
    return pool[:POOL], judged[:JUDGED]


def dealt(workspace: Workspace, pool: list[LabelledPair], order: str, seed: int) -> list[tuple[LabelledPair, bool]]:
    """The pool in the order that an annotator would see it, and whether the model chose each pair."""
    shuffled = random.Random(seed).sample(pool, len(pool))
    if order == "random":
        return [(row, False) for row in shuffled]
    parent = workspace.scorers.get("neural")
    certainty = np.abs(margins(workspace.predictions.complete(parent, [row.pair for row in pool]), parent.threshold))
    queues = {False: iter(shuffled), True: (pool[n] for n in np.argsort(certainty))}
    seen: dict[LabelledPair, bool] = {}
    for place in range(1, len(pool) // 2):
        by_model = place % RANDOM_EVERY > 0
        seen[next(row for row in queues[by_model] if row not in seen)] = by_model
    return list(seen.items())


def figures(workspace: Workspace, scorer: Judge) -> dict[str, Any]:
    def on(rows: list[LabelledPair]) -> dict[str, Any]:
        return as_json(evaluate(scorer, rows, workspace.predictions.complete(scorer, [row.pair for row in rows])))

    pit = on(by_topic(workspace)[1])
    return {
        "errors": 1 - pit["accuracy"],
        "f1": pit["f1"],
        "msrpc": on(development_pairs(workspace.resources, "msrpc"))["accuracy"],
    }


def run(workspace: Workspace, pool: list[LabelledPair], order: str, labels: int, seed: int) -> dict[str, Any]:
    store, project = workspace.store, f"curve {time.time_ns()}"
    store.projects.create(project)
    given = dict(dealt(workspace, pool, order, seed)[:labels])
    for row in pool:
        label = Event(row.pair.key(), "crowd", answer_for(row.label or 0), chosen_by_model=given.get(row, False))
        store.labels.record(project, [label] if row in given else [], adding=row.pair)
    plan = train.plan(workspace, project, seed=seed)
    store.projects.delete(project)
    with tempfile.TemporaryDirectory() as folder, workspace.runs.running(plan, silent) as reporter:
        (draft := Path(folder, "draft")).mkdir()
        scorer = workspace.trainer.train(plan, draft, reporter).scorer
        return figures(workspace, scorer) | {"holdout": len(plan.part("holdout"))}


def spread(values: list[float]) -> str:
    if len(values) == 1:
        return f"{values[0]:.3f}"
    return f"{statistics.mean(values):.3f} ± {statistics.stdev(values):.3f}"


def main() -> None:
    workspace = Workspace()
    if workspace.models.active().record.recipe != "clean":
        raise SystemExit(__doc__)
    pool, _ = by_topic(workspace)
    path = workspace.settings.home / "learning-curves.json"
    done = json.loads(path.read_text()) if path.exists() else {}

    parent = figures(workspace, workspace.scorers.get("neural"))
    results = {(0, ""): [parent]}
    for order in ORDERS:
        for labels, seed in RUNS:
            if (key := f"{order}/{labels}/{seed}") not in done:
                done[key] = run(workspace, pool, order, labels, seed)
                path.write_text(json.dumps(done, indent=1))
            results.setdefault((labels, order), []).append(done[key])
    print_table(
        ["Labels", "Order", "PIT error rate", "Errors cut", "PIT F1", "MSRPC accuracy"],
        [
            [
                *key,
                spread([r["errors"] for r in runs]),
                f"{1 - statistics.mean(r['errors'] for r in runs) / parent['errors']:.0%}",
                spread([r["f1"] for r in runs]),
                spread([r["msrpc"] for r in runs]),
            ]
            for key, runs in sorted(results.items())
        ],
    )


if __name__ == "__main__":
    main()
