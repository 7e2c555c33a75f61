"""Our neural scorer against sentence-transformers' CrossEncoder: the same weights, pairs and threads, both orders.

python -m benchmarks.neural_speed [--pairs 200] [--singles 30]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.training.export import export_model

Score = Callable[[Sequence[Pair]], object]


def seconds(score: Score, pairs: Sequence[Pair]) -> float:
    began = time.perf_counter()
    score(pairs)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--singles", type=int, default=30)
    options = parser.parse_args()

    workspace = Workspace()
    scorer = workspace.scorers.neural()
    first, *pairs = (row.pair for row in CORPORA["msrpc"].read(workspace.resources))
    file, singles = pairs[: options.pairs], pairs[options.pairs :][: options.singles]
    with tempfile.TemporaryDirectory() as folder:
        export_model(scorer.model, Path(folder, "model"))
        model = CrossEncoder(f"{folder}/model")

        def peer(batch: Sequence[Pair]) -> object:
            return model.predict([list(order) for pair in batch for order in (pair, pair.swapped())])

        sides: tuple[Score, Score] = scorer.score, peer
        for score in sides:
            score([first])  # loading is not timed, and neither side keeps a score
        whole = [seconds(score, file) / len(file) for score in sides]
        alone = [[seconds(score, [pair]) for score in sides] for pair in singles]

    print(f"{scorer.signature}, {torch.get_num_threads()} threads")
    medians = [statistics.median(side) for side in zip(*alone, strict=True)]
    for work, (ours, theirs) in ((f"A file of {len(file)} pairs", whole), ("One pair, median", medians)):
        print(f"{work}: {1000 * ours:.0f} ms a pair against {1000 * theirs:.0f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
