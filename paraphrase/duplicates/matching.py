"""Each text of one table against the texts of another."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from paraphrase.core.decision import Verdict
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.candidates import Embed, embed_texts, side_by_side
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.judging import SAME, RowJudge
from paraphrase.duplicates.neighbours import nearest
from paraphrase.duplicates.repeats import Repeats
from paraphrase.text.embeddings import Vectors

CHOSEN = replace(SAME, reasons=("A person chose this match.",))
REJECTED = Verdict(0.0, same=False, sure=True, reasons=("A person rejected this match.",))
AFTER_REJECTION = "A person rejected another match for this row."


class Hit(NamedTuple):
    target: int
    verdict: Verdict
    is_exact: bool = False


@dataclass(frozen=True)
class MatchCandidates:
    """Texts are known by their numbers among the repeats."""

    queries: Repeats
    targets: Repeats
    exact: list[int | None]  # by query
    closest: list[dict[int, float]]  # by query, the other targets with their cosines, closest first


def find_match_candidates(
    queries: Repeats,
    targets: Repeats,
    target_vectors: Callable[[], Vectors],
    embed: Embed,
    *,
    top: int,
    count: int,
    progress: Progress = silent,
) -> MatchCandidates:
    """A query whose exact repeats fill its `top` places needs no others, and is not embedded."""
    exact = [targets.find(text) for text in queries.texts]
    closest: list[dict[int, float]] = [{} for _ in exact]
    if asked := [query for query, target in enumerate(exact) if target is None or len(targets.lines[target]) < top]:
        vectors = embed_texts([queries.texts[query] for query in asked], embed, progress)
        rows, cosines = nearest(side_by_side(vectors), side_by_side(target_vectors()), max(top, count), progress)
        for query, near, how_near in zip(asked, rows.tolist(), cosines.tolist(), strict=True):
            found = zip(near, how_near, strict=True)
            closest[query] = {target: x for target, x in found if np.isfinite(x) and target != exact[query]}
    return MatchCandidates(queries, targets, exact, closest)


def best_hits(
    found: MatchCandidates,
    judge: RowJudge,
    decisions: Decisions,
    *,
    top: int,
    margin: float,
    progress: Progress = silent,
) -> list[list[Hit]]:
    """By query, best first. Its `top` closest candidates are judged, and any within a `margin` of their cosines."""
    labelled = _labelled(found, decisions)
    hits, wanted = [], []
    for query, exact in enumerate(found.exact):
        said = labelled.get(query, {})
        hits.append([Hit(target, verdict, target == exact and verdict.same) for target, verdict in said.items()])
        if exact is not None and exact not in said:
            hits[query].append(Hit(exact, SAME, is_exact=True))
        places = top - sum(len(found.targets.lines[hit.target]) for hit in hits[query] if hit.verdict.same)
        cosines = {target: cosine for target, cosine in found.closest[query].items() if target not in said}
        wanted += [(query, target) for target in _worth_judging(found, judge, query, cosines, places, margin)]

    rows = [(found.queries.texts[query], found.targets.texts[target]) for query, target in wanted]
    for (query, target), verdict in zip(wanted, judge.judge(rows, progress), strict=True):
        if verdict.same and REJECTED in labelled.get(query, {}).values():
            verdict = replace(verdict, sure=False, reasons=(*verdict.reasons, AFTER_REJECTION))
        hits[query].append(Hit(target, verdict))
    return [sorted(own, key=_merit, reverse=True) for own in hits]


def _worth_judging(
    found: MatchCandidates, judge: RowJudge, query: int, cosines: dict[int, float], places: int, margin: float
) -> list[int]:
    """A candidate with another order number, say, takes no place from one that may be right."""
    worth: list[int] = []
    least = -np.inf
    for target, cosine in cosines.items():
        if cosine < least or (places <= 0 and not worth):
            break
        worth.append(target)
        if places > 0 and not judge.conflict((found.queries.texts[query], found.targets.texts[target])):
            places -= 1
            least = least if places else cosine - margin
    return worth


def _merit(hit: Hit) -> tuple[bool, float, bool]:
    return hit.verdict == CHOSEN, hit.verdict.score, hit.is_exact


def _labelled(found: MatchCandidates, decisions: Decisions) -> dict[int, dict[int, Verdict]]:
    """By query and target."""
    verdicts: defaultdict[int, dict[int, Verdict]] = defaultdict(dict)
    for pair, label in decisions.labels:
        for a, b in pair, pair.swapped():
            query, target = found.queries.find_labelled(a), found.targets.find_labelled(b)
            if query is not None and target is not None:
                verdicts[query][target] = CHOSEN if label else REJECTED
    return verdicts
