"""Flip 5% of a thousand public labels, and count the flips among the audit's top 50. Chance would find 2.5.

python -m benchmarks.audit
"""

import random
from dataclasses import replace

from paraphrase.api.workspace import Workspace
from paraphrase.labelling.audit import disputes
from paraphrase.training.examples import development_pairs

LABELS, FLIPPED, TOP = 1_000, 50, 50


def main() -> None:
    workspace = Workspace()
    for corpus in ("pit", "paws"):
        rows = development_pairs(workspace.resources, corpus)[:LABELS]
        scorer = workspace.scorers.get("neural")
        scores = workspace.predictions.complete(scorer, [row.pair for row in rows])
        found = []
        for seed in range(3):
            flipped = {row.id for row in random.Random(seed).sample(rows, FLIPPED)}
            noisy = [replace(row, label=int(not row.label)) if row.id in flipped else row for row in rows]
            top = disputes(noisy, scores, [scorer.threshold] * len(rows))[:TOP]
            found.append(sum(dispute.example.id in flipped for dispute in top))
        print(f"{corpus}: {found} of the top {TOP} are flips, for three seeds")


if __name__ == "__main__":
    main()
