"""Which pairs are listed, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraphrase.evaluation.papers import EXAMPLES
from paraphrase.evaluation.slices import Slices
from paraphrase.evaluation.traits import TRAITS
from paraphrase.evaluation.verdicts import Mask, PairSet, Verdicts
from paraphrase.labelling.queue import margins

ALL_ERRORS = "All errors"
SURE_AND_WRONG = "Sure and wrong"
UNSURE = "Unsure"
RIGHT_UNDER_ANOTHER = "Right under another"
PAPER = "Paper 2's examples"
ORDERS = MOST_CONFIDENT, LEAST_CONFIDENT, ORIGINAL = "Most confident first", "Least confident first", "Original order"
TOPIC = "Topic: "


@dataclass(frozen=True)
class View:
    name: str = ALL_ERRORS
    slice: str | None = None
    search: str = ""
    order: str = MOST_CONFIDENT


def slice_names(pairs: PairSet) -> list[str]:
    return [*TRAITS, *(TOPIC + topic for topic in pairs.topics)]


def offered(verdicts: Verdicts, rivals: Sequence[Verdicts]) -> dict[str, Mask]:
    """Each view's name, and which pairs it holds."""
    pairs, wrong = verdicts.pairs, verdicts.wrong
    masks = {
        ALL_ERRORS: wrong,
        "False positives": wrong & verdicts.same,
        "False negatives": wrong & ~verdicts.same,
        "All pairs": verdicts.scored,
    }
    if verdicts.scorer.unsure:
        masks[SURE_AND_WRONG] = wrong & verdicts.sure
        masks[UNSURE] = verdicts.scored & ~verdicts.sure
    if rivals:
        masks[RIGHT_UNDER_ANOTHER] = wrong & np.any([rival.right for rival in rivals], axis=0)
    if pairs.corpus and pairs.corpus.name in EXAMPLES:
        masks[PAPER] = verdicts.scored & np.isin([item.id for item in pairs.items], list(pairs.papers_verdicts))
    return masks


def listed(view: View, verdicts: Verdicts, rivals: Sequence[Verdicts], traits: Slices) -> list[int]:
    """The positions of a view's pairs, in its order."""
    pairs = verdicts.pairs
    positions: list[int] = np.flatnonzero(offered(verdicts, rivals)[view.name]).tolist()
    if view.slice:
        members = traits.get(view.slice, ()) if view.slice in TRAITS else pairs.topics[view.slice.removeprefix(TOPIC)]
        positions = sorted({*positions} & {*members})
    if words := view.search.casefold().split():
        texts = {n: " ".join((*pairs.texts[n], pairs.items[n].id)).casefold() for n in positions}
        positions = [n for n in positions if all(word in texts[n] for word in words)]
    if view.order != ORIGINAL:
        confidence = np.abs(margins(verdicts.scores, verdicts.threshold)).tolist()
        positions.sort(key=confidence.__getitem__, reverse=view.order == MOST_CONFIDENT)
    return positions
