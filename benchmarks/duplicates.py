"""`dedupe` and `match` beside semhash and plain cosine, all with the same embedder: the tables of docs/duplicates.md.

    python -m benchmarks.duplicates [LIST...] [--only dedupe|match] [--scorer S] [--errors]

Each method's threshold is the one with the best F1 on the development list. Vectors and scores are cached in the home
folder, so a stopped run resumes.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from semhash import SemHash

from benchmarks.duplicate_lists import LISTS, Lists, Meanings
from paraphrase.api.duplicates.dedupe import Deduped, find_duplicates
from paraphrase.api.duplicates.match import find_matches
from paraphrase.api.duplicates.models import models
from paraphrase.api.workspace import Workspace
from paraphrase.core.progress import silent
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.matching import CLOSEST_JUDGED, candidates_of
from paraphrase.text.embeddings import Vectors

Grouper = Callable[[float], Sequence[Hashable]]  # from a threshold to each text's group

COSINES = [step / 100 for step in range(40, 100, 2)]
SCORES = [0.01, 0.02, *(step / 20 for step in range(1, 20))]
SHOWN_ERRORS = 12


class PairFigures(NamedTuple):
    """Over all pairs of texts that share a group."""

    f1: float
    precision: float
    recall: float


def pair_figures(meanings: Meanings, groups: Sequence[Hashable]) -> PairFigures:
    def pairs(keys: Iterable[Hashable]) -> int:
        return sum(comb(size, 2) for size in Counter(keys).values())

    right, found, wanted = pairs(zip(meanings.values(), groups, strict=True)), pairs(groups), pairs(meanings.values())
    return PairFigures(2 * right / (found + wanted), right / max(found, 1), right / wanted)


def best_threshold(meanings: Meanings, grouper: Grouper, thresholds: list[float]) -> float:
    return max(thresholds, key=lambda threshold: pair_figures(meanings, grouper(threshold)).f1)


def by_cosine(texts: list[str], vectors: Vectors) -> Grouper:
    """Every pair at or above the threshold is joined."""
    cosines = vectors @ vectors.T
    return lambda threshold: list(connected_components(cosines >= threshold, directed=False)[1])


def by_semhash(texts: list[str], vectors: Vectors) -> Grouper:
    no_encoder: Any = None  # it is only asked about new texts
    index = SemHash.from_embeddings(vectors, texts, no_encoder)

    def groups(threshold: float) -> list[str]:
        originals = {found.record: found.duplicate_of for found in index.self_deduplicate(threshold).filtered}
        return [originals.get(text, text) for text in texts]

    return groups


def groups_of(deduped: Deduped) -> list[int]:
    return [fate.group for fate in deduped.fates]


def candidate_recall(meanings: Meanings, deduped: Deduped) -> float:
    """Of the texts with a duplicate that ranks before them, the share with one among their candidates."""
    found = deduped.shortlist
    by_rank = [meanings[found.text(rank)] for rank in range(len(found))]
    held = sum(by_rank[rank] in (by_rank[other] for other in near) for rank, near in found.near.items())
    return held / (len(by_rank) - len(set(by_rank)))


class Trial:
    """Measures one scorer, or the default judge, and prints a table's row for each list."""

    def __init__(self, workspace: Workspace, scorer: str | None, *, errors: bool) -> None:
        self._workspace, self._scorer, self._shows_errors = workspace, scorer, errors

    def dedupe(self, name: str, development: Lists, test: Lists) -> None:
        dev, meanings = development.dedupe, test.dedupe

        def cell(groups: Sequence[Hashable], threshold: float) -> str:
            f1, precision, recall = pair_figures(meanings, groups)
            return f"{f1:.3f} ({precision:.2f}, {recall:.2f}) at {threshold:g}"

        cells = []
        for peer in (by_cosine, by_semhash):
            threshold = best_threshold(dev, peer(list(dev), self._vectors(dev)), COSINES)
            cells.append(cell(peer(list(meanings), self._vectors(meanings))(threshold), threshold))
        tried = self._deduped(dev)
        threshold = best_threshold(dev, lambda x: groups_of(tried.regrouped(x, Decisions())), SCORES)
        tuned, default = self._deduped(meanings, threshold), self._deduped(meanings)
        cells += [cell(groups_of(deduped), deduped.threshold) for deduped in (tuned, default)]
        _print_row(name, f"{len(meanings):,}", *cells, f"{candidate_recall(meanings, default):.3f}")
        texts = list(meanings)
        merges = [(texts[fate.line - 1], texts[fate.duplicate_of - 1]) for fate in default.fates if fate.duplicate_of]
        self._errors("merged", [(a, b) for a, b in merges if meanings[a] != meanings[b]])
        judged = (
            default.shortlist.pair(*ranks) for ranks, x in default.grouping.scores.items() if x < default.threshold
        )
        self._errors("kept apart", [(a, b) for a, b in judged if meanings[a] == meanings[b]])

    def match(self, name: str, development: Lists, test: Lists) -> None:
        _, queries, against = test
        wanted, offered = np.array([*queries.values()]), np.array([*against.values()])
        asked, vectors = self._vectors(queries), self._vectors(against)
        matched = find_matches(list(queries), list(against), scorer=self._scorer)
        firsts = np.array([matched.hits.by_line[line][0].line - 1 for line in matched.listing.rows])
        peer, ours = offered[(asked @ vectors.T).argmax(axis=1)] != wanted, offered[firsts] != wanted
        candidates = candidates_of(asked, vectors, CLOSEST_JUDGED)
        held = np.mean([meaning in offered[[*rows]] for meaning, rows in zip(wanted, candidates, strict=True)])
        sizes, fewer = f"{len(queries):,} in {len(against):,}", f"{1 - ours.sum() / max(peer.sum(), 1):.0%}"
        _print_row(name, sizes, peer.sum(), ours.sum(), fewer, f"{held:.3f}")
        self._errors("matched", [([*queries][n], [*against][firsts[n]]) for n in np.flatnonzero(ours)])

    def _deduped(self, meanings: Meanings, threshold: float | None = None) -> Deduped:
        return find_duplicates(list(meanings), scorer=self._scorer, threshold=threshold)

    def _vectors(self, meanings: Meanings) -> Vectors:
        with models(self._workspace, self._scorer) as run:
            return run.embed(list(meanings), silent)

    def _errors(self, kind: str, pairs: list[tuple[str, str]]) -> None:
        for a, b in pairs[: SHOWN_ERRORS * self._shows_errors]:
            print(f"    wrongly {kind}: {a!r} and {b!r}")


def _print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lists", nargs="*", default=list(LISTS), help=", ".join(LISTS))
    parser.add_argument("--only", choices=("dedupe", "match"))
    parser.add_argument("--scorer", help="instead of the default judge")
    parser.add_argument("--errors", action="store_true", help="also print some of the errors")
    options, workspace = parser.parse_args(), Workspace()
    trial = Trial(workspace, options.scorer, errors=options.errors)
    tables = {
        "dedupe": (trial.dedupe, "List | Rows | Cosine | semhash | `dedupe` | `dedupe`, untuned | Candidates"),
        "match": (trial.match, "List | Rows | Cosine's errors | `match`'s errors | Fewer by | Candidates"),
    }
    for task in [options.only] if options.only else tables:
        measure, heading = tables[task]
        print(f"\n| {heading} |\n{'|---' * (heading.count('|') + 1)}|")
        for name in options.lists:
            measure(name, *(LISTS[name](workspace.resources, split) for split in ("dev", "test")))


if __name__ == "__main__":
    main()
