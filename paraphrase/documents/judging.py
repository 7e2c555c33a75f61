"""Score each aligned group of sentences, with a second look at those in doubt."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.alignment import AlignedGroup, Alignment
from paraphrase.text.values import conflicts

IN_DOUBT = 0.8  # below this, whatever the threshold, so that a score does not depend on it
BORNE_OUT = 0.75  # above one half, since the best of several premises may scrape through by chance
PAIRS_A_STEP = 8
REMEMBERED_PAIRS = 5_000  # so that a document is checked again, after an edit, at the cost of that edit

_remembered: LRUCache[tuple[str, str, Pair], float] = LRUCache(REMEMBERED_PAIRS)
_lock = threading.Lock()


class PieceJudge(Protocol):
    """A model that asks whether two short texts state the same facts."""

    @property
    def name(self) -> str: ...

    @property
    def threshold(self) -> float: ...

    @property
    def signature(self) -> str: ...

    def score(self, pairs: Sequence[Pair]) -> NDArray[np.float64]: ...

    def follows(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The chance that each pair's second text follows from its first."""


def judge(alignment: Alignment, model: PieceJudge, progress: Progress = silent) -> dict[AlignedGroup, float]:
    """Each group's score, to be set against the model's own threshold. The documents' score is the least of them."""
    reworded = [group for group in alignment.groups if group not in alignment.identical]
    pairs = {group: _pair(alignment, *group) for group in reworded if group.a and group.b}
    first = _asked(model, model.score, list(pairs.values()), "Comparing sentences", progress)
    scores = dict.fromkeys(alignment.groups, 1.0)

    doubts: dict[AlignedGroup, list[list[Pair]]] = {}
    for group in reworded:
        scores[group] = first[pairs[group]] if group in pairs else 0.0
        if group in pairs and conflicts(pairs[group]):
            continue
        if scores[group] < IN_DOUBT and len(alignment.groups) > 1:
            doubts[group] = list(_claims(alignment, group))

    asked = [pair for claims in doubts.values() for claim in claims for pair in claim]
    second = _asked(model, model.follows, asked, "Taking a second look", progress)
    for group, claims in doubts.items():
        borne_out = min(max(second[pair] for pair in claim) for claim in claims)
        if borne_out >= BORNE_OUT:
            scores[group] = borne_out
    return scores


def _claims(alignment: Alignment, group: AlignedGroup) -> Iterator[list[Pair]]:
    """For each sentence, the ways in which it might follow from the other document. One is enough."""
    for own, counterparts in (group, group[::-1]):
        for sentence in own:
            yield [_pair(alignment, premise, [sentence]) for premise in alignment.premises(sentence, counterparts)]


def _pair(alignment: Alignment, a: Sequence[int], b: Sequence[int]) -> Pair:
    return Pair(alignment.excerpt(a).text, alignment.excerpt(b).text)


def _asked(
    model: PieceJudge,
    ask: Callable[[list[Pair]], NDArray[np.float64]],
    pairs: list[Pair],
    note: str,
    progress: Progress,
) -> dict[Pair, float]:
    question = model.signature, note
    with _lock:
        answers = {pair: _remembered[*question, pair] for pair in pairs if (*question, pair) in _remembered}
    new = [pair for pair in dict.fromkeys(pairs) if pair not in answers]
    for start in range(0, len(new), PAIRS_A_STEP):
        progress(note, start, len(new))
        step = new[start : start + PAIRS_A_STEP]
        answers.update(zip(step, ask(step).tolist(), strict=True))
        with _lock:
            _remembered.update({(*question, pair): answers[pair] for pair in step})
    return answers
