"""Print the tables of docs/models.md: `strict`, `intent`, their fast versions and `multilingual` on test pairs.

    python -m benchmarks.questions [verdicts] [base] [fast] [languages] [relation]

It reuses the predictions that `benchmarks.figures` has committed, and caches the rest, so a stopped run resumes.
"""

import random
import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from benchmarks import duplicate_lists
from benchmarks.figures import CORPORA_OF, NETWORK_PAIRS
from paraphrase.api.workspace import Workspace
from paraphrase.catalogue import NLI_BASE
from paraphrase.cli.console import progress_bar
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.settings import Settings
from paraphrase.corpora import meanings
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.readers import edited_sentences
from paraphrase.duplicates.neighbours import nearest_earlier
from paraphrase.evaluation.metrics import measure
from paraphrase.scorers import Scores
from paraphrase.text.embeddings import Embedder
from recipes.policy_edits import policy_edits

POLICY = "Policy edits"
RELATION_PAIRS = 300


def tested(workspace: Workspace, corpus: str) -> list[LabelledPair]:
    """A large corpus is cut to the fixed random part whose predictions are committed."""
    if corpus == POLICY:
        return [replace(row, pair=edited_sentences(row.pair)) for row in policy_edits("test")]
    rows = CORPORA[corpus].read(workspace.resources)
    return random.Random(0).sample(rows, len(rows))[: NETWORK_PAIRS["test"]]


def scored(workspace: Workspace, name: str, rows: list[LabelledPair]) -> Scores:
    with progress_bar() as progress:
        return workspace.predictions.complete(workspace.scorers.get(name), [row.pair for row in rows], progress)


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def title(corpus: str) -> str:
    return CORPORA[corpus].title if corpus in CORPORA else corpus


def verdicts(workspace: Workspace) -> None:
    print_row("Scorer", "Corpus", "Pairs", "Accuracy", "AUC", "Sure", "Passed", "Refused", "Precision", "Recall")
    for name in ("strict", "strict-fast", "intent", "intent-fast", "multilingual"):
        for corpus in [POLICY, *CORPORA_OF[name]] if name.startswith("strict") else CORPORA_OF[name]:
            rows = tested(workspace, corpus)
            labels, scores = np.array([row.label == 1 for row in rows]), scored(workspace, name, rows)
            sure = workspace.predictions.sure(workspace.scorers.get(name), [row.pair for row in rows], scores)
            same, different = sure & (scores >= 0.5), sure & (scores < 0.5)
            figures = measure(labels, scores, 0.5)
            accuracy = figures.shown("accuracy" if corpus in ("paws", "everyday") else "balanced_accuracy")
            shares = sure, same[~labels], different[labels], labels[same], same[labels]
            print_row(f"`{name}`", title(corpus), len(rows), accuracy, figures.auc, *map(np.mean, shares))


def base(workspace: Workspace) -> None:
    """`strict` beside the untuned network under it, with a paired interval for the gain in AUC."""

    def gain(labels: Scores, ours: Scores, untuned: Scores) -> float:
        return float(roc_auc_score(labels, ours) - roc_auc_score(labels, untuned))

    print_row("Corpus", "`strict`", "Its base", "Gain")
    for corpus in ("condaqa", "iterater", POLICY, "mrpc-r1"):
        rows = tested(workspace, corpus)
        labels = np.array([row.label for row in rows])
        ours, untuned = (scored(workspace, name, rows) for name in ("strict", f"hf:{NLI_BASE.name}"))
        resampled = bootstrap((labels, ours, untuned), gain, paired=True, n_resamples=500, method="percentile", rng=0)
        low, high = resampled.confidence_interval
        aucs = roc_auc_score(labels, ours), roc_auc_score(labels, untuned)
        print_row(title(corpus), *aucs, f"{gain(labels, ours, untuned):+.3f} ({low:+.3f} to {high:+.3f})")


def fast(workspace: Workspace) -> None:
    """`intent-fast` beside `intent` on each row of a list with its nearest earlier row, with the vectors at hand."""
    print_row("List", "Pairs", "Scorer", "Pairs a second", "Balanced accuracy")
    for read in (duplicate_lists.quora, duplicate_lists.stackfaq):
        meaning = read(workspace.resources, "test").dedupe
        texts = list(meaning)
        vectors = Embedder("requests").sentences(texts)
        nearest = nearest_earlier(vectors, 1).rows[:, 0]
        pairs = [Pair(text, texts[other]) for text, other in zip(texts, nearest, strict=True)][1:][-600:]
        labels, at_hand = [meaning[a] == meaning[b] for a, b in pairs], dict(zip(texts, vectors, strict=True))
        for name in ("intent", "intent-fast"):
            scorer = workspace.scorers.get(name)
            scorer.score([Pair("Where is my order?", "Where is my parcel?")])
            began = time.perf_counter()
            scores = scorer.score(pairs, at_hand)
            rate = round(len(pairs) / (time.perf_counter() - began))
            print_row(read.__name__, len(pairs), f"`{name}`", rate, balanced_accuracy_score(labels, scores >= 0.5))


def languages(workspace: Workspace) -> None:
    rows = tested(workspace, "pawsx")
    labels, topics = np.array([row.label for row in rows]), np.array([row.topic for row in rows])
    same = scored(workspace, "multilingual", rows) >= 0.5
    for topic in sorted(set(topics)):
        print_row(topic, balanced_accuracy_score(labels[topics == topic], same[topics == topic]))


def relation(workspace: Workspace) -> None:
    """On groups of our own that were not trained on, since no public corpus here labels both directions."""
    scorer = workspace.scorers.for_question("facts")
    rows = random.Random(0).sample(meanings.written("dev"), RELATION_PAIRS)
    outcomes = Counter((row.relation, scorer.relation(row.pair)) for row in rows)
    print_row("Relation", "Labelled", "Shown", "Right")
    for kind in ("a says more", "b says more", "contradiction"):
        labelled, shown = (sum(count for key, count in outcomes.items() if key[side] == kind) for side in (0, 1))
        print_row(kind, labelled, shown, outcomes[kind, kind])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (verdicts, base, fast, languages, relation)}
    for wanted in sys.argv[1:] or tables:
        tables[wanted](Workspace(Settings(precision="int8")))
