"""The built-in table of names, and what counts are worth: `python -m benchmarks.names`.

PARAPHRASE_MIRROR must hold wikipedia/simple-2021, from which the table was built, and relatedness/WiRe.csv.
"""

import csv
import random
import re
import time
import tracemalloc
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import stats

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import is_same
from paraphrase.core.settings import Settings
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import TITLES, Floats, Interval, measure, shown
from paraphrase.evaluation.papers import PUBLISHED
from paraphrase.evaluation.significance import paired_test
from paraphrase.scorers.lexical import THRESHOLD
from paraphrase.wikipedia.names import as_searched
from paraphrase.wikipedia.table import NameTable

MEASURED = ("msrpc", "trec9", "pit")
SAMPLED_NAMES = 1_000


def cost(table: NameTable, names: list[str]) -> None:
    tracemalloc.start()
    table.counts("France", "Paris")
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{table.path.stat().st_size / 1e6:.1f} MB on disk, {held / 1e6:.0f} MB in memory ({peak / 1e6:.0f} at most)")
    for title, pairs in (
        ("names of the corpora", [*pairwise(names)]),
        ("commonest", [("American", "United States")] * 50),
    ):
        seconds = []
        for a, b in pairs:
            started = time.thread_time()
            table.counts(a, b)
            seconds.append(time.thread_time() - started)
        median, slow = np.quantile(seconds, [0.5, 0.99]) * 1e3
        print(f"Look-up, {title}: median {median:.2f} ms, 99% within {slow:.2f}")


def coverage(workspace: Workspace, table: NameTable) -> list[str]:
    """Print the share of each test split's names that the table knows, and return those names."""
    known = set()
    for corpus in MEASURED:
        texts = sorted({text for item in CORPORA[corpus].read(workspace.resources) for text in item.pair})
        uses = [as_searched(name.text) for names in workspace.analyser.entity_tagger.of_all(texts) for name in names]
        known |= (its := {name for name in set(uses) if table.counts(name, name).a})
        shares = f"{sum(name in its for name in uses) / len(uses):.1%} of {len(uses):,} uses"
        print(f"{corpus}: knows {shares}, {len(its) / len(set(uses)):.1%} of {len(set(uses)):,} distinct names")
    return random.Random(0).sample(sorted(known), min(len(known), SAMPLED_NAMES))


def agreement(workspace: Workspace, table: NameTable, names: list[str], dump: Path) -> None:
    index = workspace.wikipedia.build_index(str(dump))
    same = [name for name in names if index.counts(name, name) == table.counts(name, name)]
    joint = [index.counts(a, b) == table.counts(a, b) for a, b in pairwise(same)]
    print(f"Same count as the index: {len(same)} of {len(names)} names; of their pairs, {sum(joint)} of {len(joint)}")
    print("The others:", ", ".join(sorted(set(names) - set(same))))
    index.path.unlink()


def relatedness(table: NameTable, wire: Path) -> None:
    with wire.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    titles = [
        [re.split(r" \(|, ", row[f"{side}WikiTitle"].replace("_", " "))[0] for side in ("src", "dst")] for row in rows
    ]
    found = [(table.counts(*pair), float(row["relatedness"])) for pair, row in zip(titles, rows, strict=True)]
    ours, theirs = np.array([(counts.similarity, grade) for counts, grade in found if counts.a and counts.b]).T
    resampled = stats.bootstrap((ours, theirs), _rho, paired=True, n_resamples=1_000, method="percentile", rng=0)
    rho = shown(_rho(ours, theirs), Interval(*resampled.confidence_interval))
    print(f"WiRe: Spearman's rho {rho} on the {len(ours)} of {len(rows)} pairs that are covered")


def _rho(ours: Floats, theirs: Floats) -> float:
    return float(stats.spearmanr(ours, theirs).statistic)


def worth(workspace: Workspace, corpus: str, scorer: str) -> None:
    """Accuracy and F1 by name alone and with counts, and their difference on the same resampled pairs."""
    items = [item for item in CORPORA[corpus].read(workspace.resources) if item.label is not None]
    labels, scores = [item.label == 1 for item in items], []
    for alone in (True, False):
        workspace.wikipedia.save_names_alone(alone)
        scores.append(workspace.scorers.get(scorer).score([item.pair for item in items]))
    test = paired_test(labels, *(is_same(one, THRESHOLD) for one in scores))
    gains = {"accuracy": shown(test.difference, test.interval), "f1": shown(test.f1_difference, test.f1_interval)}
    for metric, gain in gains.items():
        cells = [CORPORA[corpus].title, f"`{scorer}`", TITLES[metric]]
        cells += [*(measure(labels, one, THRESHOLD).shown(metric) for one in scores), gain]
        print(f"| {' | '.join(cells)} | {shown(PUBLISHED.get((corpus, scorer), {}).get(metric))} |")


def main() -> None:
    with TemporaryDirectory() as home:
        workspace = Workspace(Settings(home=Path(home), database_url=None, wiki_contact=None, wiki_counts=True))
        mirror = workspace.settings.mirror or Path()
        names = coverage(workspace, table := NameTable())
        cost(NameTable(), names)
        relatedness(table, mirror / "relatedness" / "WiRe.csv")
        for corpus in MEASURED:
            for scorer in ("entities", "hybrid"):
                worth(workspace, corpus, scorer)
        agreement(workspace, table, names, mirror / "wikipedia" / "simple-2021")


if __name__ == "__main__":
    main()
