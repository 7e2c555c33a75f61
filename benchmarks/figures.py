"""Regenerate the committed predictions, the Benchmarks page's summary and the tables in docs/figures.md.

    python -m benchmarks.figures [--scorer NAME]... [--corpus NAME]... [--fresh]

Scores that are committed or cached under a scorer's present signature are reused, so a stopped run resumes.
The tables also take in the predictions that `benchmarks.questions` has committed.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.figures_summary import SHIPPED_SCORERS, EntityCoverage, summarise, tuning_pairs
from benchmarks.figures_tables import rewrite
from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import progress_bar, remark
from paraphrase.core.pair import Pair
from paraphrase.core.settings import Settings, app_root
from paraphrase.corpora.benchmarks import POINT_CORPORA
from paraphrase.evaluation.papers import PAPER_1
from paraphrase.evaluation.shipped import Shipped
from paraphrase.evaluation.summary import Summary, experiments
from paraphrase.scorers import Judge
from paraphrase.scorers.plain import PlainJudge

# Few enough that a chunk's sentences stay in the analyser's cache while every scorer reads them.
CHUNK = 500
TAGGED_PAWS_PAIRS = 1_000  # Tagging all its names takes ten minutes, and these scorers are at chance there.
BUILT_IN = [name for name, corpus in POINT_CORPORA.items() if corpus.built_in]


def pairs_of(workspace: Workspace, corpus: str, scorer: Judge) -> list[Pair]:
    """The pairs of one corpus whose scores are committed."""
    splits = [split for split in POINT_CORPORA[corpus].splits if split != "train"]
    items = [item for split in splits for item in POINT_CORPORA[corpus].read(workspace.resources, split)]
    if corpus == "paws" and "tagger:" in scorer.signature:
        items = POINT_CORPORA[corpus].read(workspace.resources)
        items = random.Random(0).sample(items, len(items))[:TAGGED_PAWS_PAIRS]
    if scorer.name in PAPER_1:
        items += tuning_pairs(workspace.resources, corpus)
    return [item.pair for item in items]


def predict(
    workspace: Workspace, scorers: Sequence[Judge], corpora: Sequence[str], *, fresh: bool
) -> dict[str, dict[str, float]]:
    """Each scorer's scores by pair key."""
    scores: dict[str, dict[str, float]] = {scorer.name: {} for scorer in scorers}
    with progress_bar() as progress:
        for corpus in corpora:
            wanted = {scorer.name: pairs_of(workspace, corpus, scorer) for scorer in scorers}
            size = max(map(len, wanted.values()), default=0)
            for start in range(0, size, CHUNK):
                for scorer in scorers:
                    progress(f"{corpus}, {scorer.name}", start, size)
                    chunk = wanted[scorer.name][start : start + CHUNK]
                    computed = workspace.predictions.complete(scorer, chunk, fresh=fresh)
                    scores[scorer.name].update(zip(map(Pair.key, chunk), computed, strict=True))
    return scores


def commit(workspace: Workspace, scorer: Judge, scores: dict[str, float], corpora: Sequence[str]) -> None:
    """Write the new scores, with those of other corpora that are already known under the same signature."""
    keys = [pair.key() for corpus in corpora for pair in pairs_of(workspace, corpus, scorer)]
    known = workspace.predictions.by_key(scorer.signature, keys)
    merged = {key: score for key, score in zip(keys, known, strict=True) if not np.isnan(score)} | scores
    if merged:
        Shipped().put(scorer, list(merged), np.array(list(merged.values())))


def regenerate(
    workspace: Workspace, offline: Workspace, names: Sequence[str], corpora: Sequence[str], *, fresh: bool
) -> None:
    scorers = [workspace.scorers.get(name) for name in names]
    if "entities" in names:
        scorers.append(PlainJudge(EntityCoverage(workspace.analyser), lambda: 1.0))
    current = {scorer.signature for scorer in scorers}
    # Without CatVar or int8 the signatures differ, and the built-in corpora must still open without a wait.
    fallbacks = [scorer for scorer in map(offline.scorers.get, names) if scorer.signature not in current]
    current |= {scorer.signature for scorer in fallbacks}
    for place, its_scorers, its_corpora in ((workspace, scorers, list(POINT_CORPORA)), (offline, fallbacks, BUILT_IN)):
        scores = predict(place, its_scorers, [name for name in corpora if name in its_corpora], fresh=fresh)
        for scorer in its_scorers:
            commit(place, scorer, scores[scorer.name], its_corpora)
    for scorer in scorers:
        for path, signature in Shipped().signatures(scorer.name).items():
            if signature not in current:
                remark(f"Dropped the stale predictions of {signature}")
                path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scorer", action="append", choices=SHIPPED_SCORERS, help="score with these only")
    parser.add_argument("--corpus", action="append", choices=POINT_CORPORA, help="score these only")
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
        offline = Workspace(Settings(home=empty, mirror=empty, database_url=None, wiki_contact=None, precision="fp32"))
        if workspace.scorers.neural().name != offline.scorers.neural().name:
            parser.error("A retrained model is active. Roll it back, or set PARAPHRASE_HOME to an empty folder.")
        if not options.tables_only:
            names, corpora = options.scorer or SHIPPED_SCORERS, options.corpus or list(POINT_CORPORA)
            regenerate(workspace, offline, names, corpora, fresh=options.fresh)
        summary = summarise(workspace, {name: offline.scorers.get(name).threshold for name in offline.scorers.names()})
    summary.save()
    rewrite(app_root() / "docs" / "figures.md", Summary.load(), experiments())  # as rounded in the file
    print(f"{len(summary.results)} rows are in docs/figures.md.")


if __name__ == "__main__":
    main()
