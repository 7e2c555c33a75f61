"""How far int8 moves scores and verdicts from fp32's, on development pairs drawn evenly from four corpora.

python -m benchmarks.precision [--pairs 300]
"""

import argparse
import random

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import print_table
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.scorers.pipeline import NeuralScorer

SOURCES = ("condaqa", "iterater", "msrpc", "paws")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=300)
    each = parser.parse_args().pairs // len(SOURCES)

    workspace, pairs = Workspace(), []
    for source in SOURCES:
        pairs += random.Random(0).sample([row.pair for row in CORPORA[source].read(workspace.resources, "dev")], each)
    table = []
    for name in ("strict", "neural", "strict-fast"):
        model = workspace.scorers.model(name)
        both = list(zip(*(NeuralScorer(model, precision).judge(pairs) for precision in ("int8", "fp32")), strict=True))
        gaps = np.array([abs(rounded.score - exact.score) for rounded, exact in both])
        crossed = [(rounded, exact) for rounded, exact in both if rounded.same != exact.same]
        surely = sum(rounded.sure and exact.sure for rounded, exact in crossed)
        table.append([name, len(pairs), f"{gaps.mean():.3f}", f"{gaps.max():.3f}", len(crossed), surely])
    print_table(["Scorer", "Pairs", "Mean gap", "Largest gap", "Crossed the threshold", "Sure on both sides"], table)


if __name__ == "__main__":
    main()
