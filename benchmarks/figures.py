"""Regenerate the committed predictions, the Benchmarks page's summary and the tables in docs/figures.md.

    python -m benchmarks.figures [--scorer NAME]... [--corpus NAME]... [--fresh]

Scores that are committed or cached under a scorer's present signature are reused, so a stopped run resumes.
"""

import argparse
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures_summary import SHIPPED_SCORERS, EntityCoverage, summarise, tuning_pairs
from benchmarks.figures_tables import rewrite
from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import progress_bar, remark
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.settings import Settings, app_root
from paraphrase.corpora.benchmarks import CORPORA, POINT_CORPORA
from paraphrase.evaluation.papers import PAPER_1
from paraphrase.evaluation.shipped import Shipped
from paraphrase.evaluation.summary import Summary, experiments
from paraphrase.scorers import Judge
from paraphrase.scorers.plain import PlainJudge

# Few enough that a chunk's sentences stay in the analyser's cache while every scorer reads them.
CHUNK = 500
PAWS_PAIRS = 1_000  # for the papers' scorers, which are slow there and at chance
NETWORK_PAIRS = {"dev": 500, "test": 1_500}  # of a split, for a transformer
WHOLE = {("msrpc", "test"), ("pit", "test")}  # the papers' own test splits
BUILT_IN = [name for name, corpus in POINT_CORPORA.items() if corpus.built_in]

_FACTS, _REQUESTS = ["condaqa", "iterater", "mrpc-r1", "paws", "everyday"], ["covid-qa", "paraquality", "quora"]
CORPORA_OF = {name: list(POINT_CORPORA) for name in SHIPPED_SCORERS} | {
    "strict": _FACTS,
    "strict-fast": _FACTS,
    "intent": _REQUESTS,
    "intent-fast": _REQUESTS,
    "multilingual": ["pawsx"],
}


def pairs_of(workspace: Workspace, corpus: str, scorer: Judge) -> list[Pair]:
    """The pairs of one corpus whose scores are committed."""

    def part(split: str, most: int | None) -> list[LabelledPair]:
        items = CORPORA[corpus].read(workspace.resources, split)
        return random.Random(0).sample(items, len(items))[:most]

    splits = [split for split in CORPORA[corpus].splits if split != "train"]
    if scorer.question != "point":
        items = part("test", NETWORK_PAIRS["test"])
    elif scorer.checks:
        sizes = {split: None if (corpus, split) in WHOLE else NETWORK_PAIRS[split] for split in splits}
        items = [item for split, most in sizes.items() for item in part(split, most)]
    elif corpus == "paws" and scorer.name != "tfidf":
        items = part("test", PAWS_PAIRS)
    else:
        items = [item for split in splits for item in part(split, None)]
    if scorer.name in PAPER_1:
        items += tuning_pairs(workspace.resources, corpus)
    return [item.pair for item in items]


def predict(workspace: Workspace, scorers: Mapping[str, Judge], corpora: Sequence[str], *, fresh: bool) -> None:
    """Put the scores in the cache."""
    with progress_bar() as progress:
        for corpus in corpora:
            tested = [scorer for name, scorer in scorers.items() if corpus in CORPORA_OF.get(name, POINT_CORPORA)]
            wanted = [(scorer, pairs_of(workspace, corpus, scorer)) for scorer in tested]
            size = max((len(pairs) for _, pairs in wanted), default=0)
            for start in range(0, size, CHUNK):
                for scorer, pairs in wanted:
                    progress(f"{corpus}, {scorer.name}", start, size)
                    workspace.predictions.complete(scorer, pairs[start : start + CHUNK], fresh=fresh)


def regenerate(
    workspace: Workspace, offline: Workspace, names: Sequence[str], corpora: Sequence[str], *, fresh: bool
) -> None:
    scorers = {name: workspace.scorers.get(name) for name in names}
    if "entities" in names:
        scorers[EntityCoverage.name] = PlainJudge(EntityCoverage(workspace.analyser), lambda: 1.0)
    # Without CatVar the signatures differ, and the built-in corpora must still open without a wait.
    without_downloads = {name: offline.scorers.get(name) for name in names}
    fallbacks = {name: each for name, each in without_downloads.items() if each.signature != scorers[name].signature}
    for place, its_scorers, at_hand in ((workspace, scorers, list(CORPORA)), (offline, fallbacks, BUILT_IN)):
        predict(place, its_scorers, [corpus for corpus in corpora if corpus in at_hand], fresh=fresh)
        for name, scorer in its_scorers.items():
            its_corpora = [corpus for corpus in CORPORA_OF.get(name, POINT_CORPORA) if corpus in at_hand]
            keys = [pair.key() for corpus in its_corpora for pair in pairs_of(place, corpus, scorer)]
            place.predictions.commit(scorer, keys)

    current = {scorer.signature for scorer in (*scorers.values(), *fallbacks.values())}
    for scorer in scorers.values():
        for path, signature in Shipped().signatures(scorer.name).items():
            if signature not in current:
                remark(f"Dropped the stale predictions of {signature}")
                path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scorer", action="append", choices=CORPORA_OF, help="score with these only")
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="score these only")
    parser.add_argument("--fresh", action="store_true", help="reuse no score")
    parser.add_argument("--tables-only", action="store_true", help="score nothing; redo the summary and the docs")
    options = parser.parse_args()
    workspace = Workspace(Settings(precision="int8"))
    workspace.resources.fetch("catvar")
    if not workspace.wikipedia.source_name.startswith("built-in:"):
        parser.error("The figures are for the built-in counts. Set PARAPHRASE_HOME to an empty folder.")
    with TemporaryDirectory() as folder:
        # An empty home has the shipped models at their own thresholds, whatever this user promoted or saved.
        empty = Path(folder)
        offline = Workspace(Settings(home=empty, mirror=empty, database_url=None, wiki_contact=None, precision="int8"))
        if workspace.scorers.get("neural").name != offline.scorers.get("neural").name:
            parser.error("A retrained model is active. Roll it back, or set PARAPHRASE_HOME to an empty folder.")
        if not options.tables_only:
            names, corpora = options.scorer or list(CORPORA_OF), options.corpus or list(CORPORA)
            regenerate(workspace, offline, names, corpora, fresh=options.fresh)
        summary = summarise(workspace, {name: offline.scorers.get(name).threshold for name in offline.scorers.names()})
    summary.save()
    rewrite(app_root() / "docs" / "figures.md", Summary.load(), experiments())  # as rounded in the file
    print(f"{len(summary.results)} rows are in docs/figures.md.")


if __name__ == "__main__":
    main()
