"""Measure the scorers of docs/questions.md on test corpora, commit their predictions, and print that page's tables.

    python -m benchmarks.questions [SCORER ...] [--pairs N]
    python -m benchmarks.questions --relation
    python -m benchmarks.questions --speed

A corpus is scored in a fixed random order, and `--pairs` stops after its first N. Scores that are committed or cached
are reused, so a stopped run resumes and a larger N adds to a smaller one. Then run `benchmarks.figures --tables-only`.
"""

import argparse
import random
import time
from collections import Counter

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import progress_bar
from paraphrase.core.decision import is_same
from paraphrase.core.pair import LabelledPair
from paraphrase.core.settings import Settings
from paraphrase.corpora import meanings
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import measure
from paraphrase.evaluation.shipped import Shipped
from paraphrase.scorers import Scores

FACTS, REQUESTS = ("everyday", "mrpc-r1", "paws"), ("covid-qa", "paraquality", "quora")
TESTS = {"strict": FACTS, "strict-fast": FACTS, "intent": REQUESTS, "intent-fast": REQUESTS, "multilingual": ("pawsx",)}
SURE = 0.9
RELATION_PAIRS = 300
TIMED_PAIRS = 200


def shuffled(workspace: Workspace, corpus: str) -> list[LabelledPair]:
    rows = CORPORA[corpus].read(workspace.resources)
    return random.Random(0).sample(rows, len(rows))


def table_row(name: str, corpus: str, size: int, rows: list[LabelledPair], scores: Scores) -> str:
    labels = np.array([row.label for row in rows])
    figures = measure(labels, scores, 0.5)
    sure = labels[is_same(scores, SURE)]
    cells = [
        f"`{name}`",
        CORPORA[corpus].title,
        f"{len(rows):,}" if len(rows) == size else f"{len(rows):,} of {size:,}",
        figures.shown("balanced_accuracy" if CORPORA[corpus].balanced else "accuracy"),
        f"{figures.auc:.3f}",
        f"{figures.recall:.3f}",
        f"{sure.mean():.3f} of {len(sure):,}",
    ]
    return f"| {' | '.join(cells)} |"


def by_language(rows: list[LabelledPair], scores: Scores) -> str:
    labels, topics = np.array([row.label for row in rows]), np.array([row.topic for row in rows])
    figures = {topic: measure(labels[topics == topic], scores[topics == topic], 0.5) for topic in sorted(set(topics))}
    return "\n".join(f"| {topic} | {figure.balanced_accuracy:.3f} |" for topic, figure in figures.items())


def measure_scorer(workspace: Workspace, name: str, most: int | None) -> None:
    scorer, keys = workspace.scorers.get(name), []
    for corpus in TESTS[name]:
        everything = shuffled(workspace, corpus)
        rows = everything[:most]
        with progress_bar() as progress:
            scores = workspace.predictions.complete(scorer, [row.pair for row in rows], progress)
        print(table_row(name, corpus, len(everything), rows, scores), flush=True)
        if corpus == "pawsx":
            print(by_language(rows, scores))
        keys += [row.pair.key() for row in everything]
    known = workspace.predictions.by_key(scorer.signature, keys)
    for path in Shipped().signatures(scorer.name):
        path.unlink()
    Shipped().put(
        scorer, [key for key, score in zip(keys, known, strict=True) if not np.isnan(score)], known[~np.isnan(known)]
    )


def measure_relation(workspace: Workspace) -> None:
    """On groups of our own that were not trained on, since no public corpus here labels both directions."""
    scorer = workspace.scorers.for_question("facts")
    rows = random.Random(0).sample(meanings.written("dev"), RELATION_PAIRS)
    outcomes = Counter(
        (_merged(row.relation), _merged(found := scorer.relation(row.pair)), found == row.relation) for row in rows
    )
    for relation in ("one says more", "contradiction"):
        labelled, shown = (sum(count for key, count in outcomes.items() if key[side] == relation) for side in (0, 1))
        right = outcomes[relation, relation, True]
        print(f"| {relation} | {right} of {shown} | {right} of {labelled} |")


def _merged(relation: str | None) -> str | None:
    return "one says more" if relation in ("a says more", "b says more") else relation


def measure_speed(workspace: Workspace) -> None:
    for name, corpus in (("strict", "paws"), ("intent", "quora")):
        pairs = [row.pair for row in shuffled(workspace, corpus)]
        rates = []
        for scorer in map(workspace.scorers.get, (name, f"{name}-fast")):
            scorer.score(pairs[-20:])
            began = time.perf_counter()
            scorer.score(pairs[:TIMED_PAIRS])
            rates.append(TIMED_PAIRS / (time.perf_counter() - began))
        print(f"| `{name}` | {CORPORA[corpus].title} | {rates[0]:.1f} | {rates[1]:.0f} | {rates[1] / rates[0]:.1f}x |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scorers", nargs="*", default=TESTS, help=", ".join(TESTS))
    parser.add_argument("--pairs", type=int, help="of each corpus, at most")
    parser.add_argument("--relation", action="store_true", help="measure only the relation that Compare shows")
    parser.add_argument("--speed", action="store_true", help="time each -fast model beside its full one")
    options = parser.parse_args()
    workspace = Workspace(Settings(precision="int8"))
    if options.relation:
        measure_relation(workspace)
    elif options.speed:
        measure_speed(workspace)
    else:
        for name in options.scorers:
            measure_scorer(workspace, name, options.pairs)


if __name__ == "__main__":
    main()
