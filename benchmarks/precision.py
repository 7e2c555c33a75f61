"""What int8 costs against fp32, in accuracy and F1 on each test split.

    python -m benchmarks.precision [--band 0.3]

Only pairs whose int8 score is within `band` of the threshold are scored again in fp32, since only they can change
verdict. The largest gap seen shows whether the band was wide enough; `--band 1` scores every pair.
"""

import argparse

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import print_table, progress_bar
from paraphrase.corpora.benchmarks import POINT_CORPORA
from paraphrase.evaluation.significance import paired_test
from paraphrase.scorers.pipeline import NeuralScorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--band", type=float, default=0.3)
    band = parser.parse_args().band

    workspace = Workspace()
    int8, fp32 = (NeuralScorer(workspace.models.active(), precision) for precision in ("int8", "fp32"))
    table = []
    for corpus in POINT_CORPORA.values():
        rows = [row for row in corpus.read(workspace.resources) if row.label is not None]
        with progress_bar() as progress:
            quick = workspace.predictions.complete(int8, [row.pair for row in rows], progress)
            near = np.flatnonzero(np.abs(quick - int8.threshold) <= band)
            exact = quick.copy()
            exact[near] = workspace.predictions.complete(fp32, [rows[n].pair for n in near], progress)
        test = paired_test(np.array([row.label for row in rows]), exact >= fp32.threshold, quick >= int8.threshold)
        points = [f"{100 * gain:+.2f}" for gain in (test.difference, test.f1_difference) if gain is not None]
        table.append([corpus.title, len(near), test.fixed + test.broken, *points, f"{np.abs(quick - exact).max():.3f}"])
    print_table(["Corpus", "Scored again", "Verdicts changed", "Accuracy, points", "F1, points", "Largest gap"], table)


if __name__ == "__main__":
    main()
