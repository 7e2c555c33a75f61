"""Labels worth a second look: those that contradict each other, and those that a model confidently disputes."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress, silent
from paraphrase.evaluation.predictions import Predictions
from paraphrase.scorers import Scorer, Scores
from paraphrase.scorers.versions import Versions

CONFIDENT = 0.8
LONGEST_CHAIN = 4  # meanings drift, so a longer chain of "same" proves nothing about its ends


class Dispute(NamedTuple):
    example: LabelledPair
    doubt: float  # the model's probability for the other label


class Contradiction(NamedTuple):
    """A chain of "same meaning" leads from one sentence of `different` to the other. One of these labels is wrong."""

    different: LabelledPair
    chain: tuple[LabelledPair, ...]


class Opinions(NamedTuple):
    scores: Scores  # NaN where every model at hand has trained on the pair
    models: list[str | None]


def disputes(examples: Sequence[LabelledPair], scores: Scores, *, least: float = CONFIDENT) -> list[Dispute]:
    """The labels whose opposite has a probability of at least `least`, the most doubtful first."""
    doubts = [
        Dispute(example, abs(example.label - score))
        for example, score in zip(examples, scores.tolist(), strict=True)
        if example.label is not None
    ]
    return sorted((dispute for dispute in doubts if dispute.doubt >= least), key=lambda dispute: -dispute.doubt)


def opinions(
    examples: Sequence[LabelledPair],
    versions: Versions,
    scorer_named: Callable[[str], Scorer],
    predictions: Predictions,
    progress: Progress = silent,
) -> Opinions:
    """Score each pair with the active model or, if that has trained on it, the newest ancestor that has not."""
    found = Opinions(np.full(len(examples), np.nan), [None] * len(examples))
    keys = [example.pair.key() for example in examples]
    for name in versions.lineage(versions.active().name):
        seen = versions.trained_on(name)
        places = [place for place, key in enumerate(keys) if found.models[place] is None and key not in seen]
        if places:
            pairs = [examples[place].pair for place in places]
            found.scores[places] = predictions.complete(scorer_named(name), pairs, progress)
        for place in places:
            found.models[place] = name
    return found


def contradictions(examples: Sequence[LabelledPair]) -> list[Contradiction]:
    """Each "different meaning" that a chain of "same meaning" denies, with the shortest chain; short ones first."""
    links: defaultdict[str, dict[str, LabelledPair]] = defaultdict(dict)
    for example in examples:
        if example.label == 1:
            a, b = _sentences(example)
            links[a][b] = links[b][a] = example
    found = [
        Contradiction(example, chain)
        for example in examples
        if example.label == 0 and (chain := _chain(links, *_sentences(example)))
    ]
    return sorted(found, key=lambda contradiction: len(contradiction.chain))


def _sentences(example: LabelledPair) -> list[str]:
    return [" ".join(text.split()) for text in example.pair]


def _chain(links: dict[str, dict[str, LabelledPair]], start: str, end: str) -> tuple[LabelledPair, ...]:
    if start == end or start not in links or end not in links:
        return ()
    start, end = sorted((start, end), key=lambda sentence: len(links[sentence]))  # search from the quieter end
    chains: dict[str, tuple[LabelledPair, ...]] = {start: ()}
    waiting = deque([start])
    while waiting:
        sentence = waiting.popleft()
        if end in links[sentence]:
            return (*chains[sentence], links[sentence][end])
        if len(chains[sentence]) + 1 < LONGEST_CHAIN:
            for neighbour, link in links[sentence].items():
                if neighbour not in chains:
                    chains[neighbour] = (*chains[sentence], link)
                    waiting.append(neighbour)
    return ()
