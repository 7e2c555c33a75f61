"""A set of labelled pairs, and a scorer's verdicts on them."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.decision import Question, Threshold, is_same
from paraphrase.core.lazy import once
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import Corpus
from paraphrase.evaluation import papers
from paraphrase.evaluation.metrics import Figures, measure
from paraphrase.evaluation.predictions import are_sure
from paraphrase.evaluation.significance import PairedTest, paired_test
from paraphrase.evaluation.slices import SliceErrors, Slices, by_topic, error_rates
from paraphrase.files.reader import Rejection
from paraphrase.scorers import Judge, Scores
from paraphrase.store.records import Project

Mask = NDArray[np.bool_]


class PairSet:
    """The labelled pairs of a corpus's split, of a project's, or of a table, which has none."""

    def __init__(
        self,
        title: str,
        items: Sequence[LabelledPair],
        *,
        corpus: Corpus | None = None,
        project: Project | None = None,
        split: str | None = None,
        rejected: Sequence[Rejection] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self.title, self.corpus, self.project, self.split = title, corpus, project, split
        self.rejected, self.notes = list(rejected), list(notes)
        self.items = [item for item in items if item.label is not None]
        self.unlabelled = [item for item in items if item.label is None]
        self._is_labelled = [item.label is not None for item in items]
        self.texts = [item.pair for item in self.items]
        self.keys = [pair.key() for pair in self.texts]
        self.labels: Mask = np.array([item.label for item in self.items], dtype=bool)
        self.topics: Slices = by_topic(self.items)
        self.digest = hashlib.blake2b(repr(self.texts).encode(), digest_size=8).hexdigest()

    @once
    def sample_order(self) -> list[int]:
        """The positions in a fixed random order. A corpus's committed predictions cover the start of it."""
        count, positions = len(self._is_labelled), (np.cumsum(self._is_labelled) - 1).tolist()
        return [positions[n] for n in random.Random(0).sample(range(count), count) if self._is_labelled[n]]

    @property
    def question(self) -> Question:
        asker = self.corpus or self.project
        return asker.question if asker else "point"

    @property
    def is_test_split(self) -> bool:
        return self.corpus is not None and self.split == "test"

    @property
    def headline(self) -> str:
        """The figure to rank scorers by. Users' labels are seldom even, so theirs is balanced if it can be."""
        if self.corpus:
            return papers.headline(self.corpus)
        return "balanced_accuracy" if 0 < self.labels.sum() < len(self.labels) else "accuracy"

    @property
    def papers_verdicts(self) -> dict[str, int]:
        """Paper 2's verdict on each of its examples among these pairs, by id."""
        return papers.EXAMPLES.get(self.corpus.name, {}) if self.corpus and self.is_test_split else {}


@dataclass(frozen=True)
class Verdicts:
    """A pair that is not scored yet has a score of NaN, and is neither right nor wrong."""

    pairs: PairSet
    name: str  # as it was asked for: `neural` stands for whichever model is active
    scorer: Judge
    signature: str
    scores: Scores
    overrides: Scores  # see `Predictions.overrides`
    applied: Threshold
    threshold: float  # the applied one, or one that is being tried

    @property
    def scored(self) -> Mask:
        return ~np.isnan(self.scores)

    @property
    def same(self) -> Mask:
        return is_same(self.scores, self.threshold)

    @property
    def sure(self) -> Mask:
        return are_sure(self.scores, self.overrides, self.threshold, self.scorer.unsure)

    @property
    def wrong(self) -> Mask:
        return np.asarray(self.scored & (self.same != self.pairs.labels))

    @property
    def right(self) -> Mask:
        return self.scored & ~self.wrong

    def figures(self) -> Figures:
        return measure(self.pairs.labels[self.scored], self.scores[self.scored], self.threshold)

    def error_rates(self, slices: Slices) -> list[SliceErrors]:
        scored = self.scored.tolist()
        return error_rates({name: [n for n in members if scored[n]] for name, members in slices.items()}, self.wrong)

    def minus(self, other: "Verdicts") -> PairedTest:
        both = self.scored & other.scored
        return paired_test(self.pairs.labels[both], before=other.same[both], after=self.same[both])
