"""Score each aligned group of sentences, with a second look at those in doubt."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.alignment import AlignedGroup, Alignment
from paraphrase.text.differences import differences

MOST_BENEFIT = 4  # of the doubt, as a factor on a group's odds
PAIRS_A_STEP = 8


class Judge(Protocol):
    """A model that asks whether two short texts state the same facts."""

    @property
    def threshold(self) -> float: ...

    def score_whole(self, pairs: Sequence[Pair]) -> NDArray[np.float64]: ...

    def follows(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The chance that each pair's second text follows from its first."""


def judge(alignment: Alignment, model: Judge, progress: Progress = silent) -> dict[AlignedGroup, float]:
    """Each group's score, to be set against the model's own threshold. The documents' score is the least of them."""
    reworded = [group for group in alignment.groups if group not in alignment.identical]
    pairs = {group: _pair(alignment, *group) for group in reworded if group.a and group.b}
    first = _asked(model.score_whole, list(pairs.values()), "Comparing sentences", progress)
    scores = dict.fromkeys(alignment.groups, 1.0)
    benefit = min(len(reworded), MOST_BENEFIT)

    doubts: dict[AlignedGroup, list[list[Pair]]] = {}
    for group in reworded:
        score = scores[group] = first[pairs[group]] if group in pairs else 0.0
        if group in pairs and not is_same(score, model.threshold) and _has_conflict(pairs[group]):
            continue
        scores[group] = _with_benefit(score, benefit)
        if not is_same(scores[group], model.threshold) and len(alignment.groups) > 1:
            doubts[group] = list(_claims(alignment, group))

    asked = [pair for claims in doubts.values() for claim in claims for pair in claim]
    second = _asked(model.follows, asked, "Taking a second look", progress)
    for group, claims in doubts.items():
        borne_out = min(max(second[pair] for pair in claim) for claim in claims)
        scores[group] = max(scores[group], _with_benefit(borne_out, benefit))
    return scores


def _claims(alignment: Alignment, group: AlignedGroup) -> Iterator[list[Pair]]:
    """For each sentence, the ways in which it might follow from the other document. One is enough."""
    for own, counterparts in (group, group[::-1]):
        for sentence in own:
            premises = counterparts, alignment.context(sentence, counterparts)
            yield [_pair(alignment, premise, [sentence]) for premise in premises if premise]


def _with_benefit(score: float, factor: int) -> float:
    """Among many reworded sentences, one or two score low by chance. A lone one keeps the score that it has alone."""
    return factor * score / (factor * score + 1 - score)


def _has_conflict(pair: Pair) -> bool:
    return any(difference.conflict for difference in differences(pair, same_facts=True))


def _pair(alignment: Alignment, a: Sequence[int], b: Sequence[int]) -> Pair:
    return Pair(alignment.excerpt(a).text, alignment.excerpt(b).text)


def _asked(
    ask: Callable[[Sequence[Pair]], NDArray[np.float64]], pairs: list[Pair], note: str, progress: Progress
) -> dict[Pair, float]:
    pairs, answers = list(dict.fromkeys(pairs)), list[float]()
    for start in range(0, len(pairs), PAIRS_A_STEP):
        progress(note, start, len(pairs))
        answers += ask(pairs[start : start + PAIRS_A_STEP]).tolist()
    return dict(zip(pairs, answers, strict=True))
