"""Every step between a pair and its verdict: read, network, calibrate, check, decide.

A model's record lists the checks that apply to it. Importing this file and reading a signature load no model.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from paraphrase.core.decision import Band, Question, Verdict, is_clear, is_same
from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity
from paraphrase.scorers import Scores, TextVectors, checks, passages, probabilities
from paraphrase.scorers.checks import Objection
from paraphrase.scorers.edits import is_telling, small_edits
from paraphrase.scorers.models import Check, Model, ModelRecord
from paraphrase.scorers.transformer.scorer import Memory, Relation, Transformer, cosines
from paraphrase.text import values
from paraphrase.text.values.matching import in_one_spelling

REVISION = 4  # raise it when a change to any step, or to how long pairs are aligned, changes a verdict
HIGHEST = 0.9999  # 1 is kept for identical texts


@dataclass(frozen=True)
class NeuralScorer:
    model: Model
    precision: str | None = None
    saved_threshold: float | None = None  # moves the line between same and different
    given_threshold: float | None = None  # does so too, and leaves no score unsure
    memory: Memory | None = None  # where the network's answers are kept, if they may be wanted again

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]:
        read = [self.read(pair) for pair in pairs]
        log_odds = self.network(read, vectors)
        scores = self.calibrate(log_odds)
        return self.verdicts(pairs, scores)

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        objections = self.check(pairs, scores)
        return [self.decide(*each) for each in zip(pairs, scores.tolist(), objections, strict=True)]

    # 1. Read

    def read(self, pair: Pair) -> Pair:
        """The two texts as the network will see them."""
        pair = self._without_shared(pair)
        return in_one_spelling(pair) if "literals" in self.checks else pair

    def _without_shared(self, pair: Pair) -> Pair:
        """What both texts have would drown out what they do not."""
        if "shared sentences" in self.checks:
            return passages.without_shared_sentences(pair)
        if "shared passages" in self.checks:
            return passages.without_shared_passages(pair)
        return pair

    # 2. Network

    def network(self, read: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        """The log-odds of "same": the transformer's, plus a multiple of the texts' cosine."""
        record = self.record
        cosine = cosines(read, record.embedder, vectors) if self.embedder else np.zeros(len(read))
        cosine_term = record.cosine_weight * cosine

        # The first order is the sorted one, so swapping the texts changes nothing.
        firsts = [Pair(*sorted(pair, key=identity)) for pair in read]
        # A low cosine can settle a pair. A high one cannot: "A to B" and "B to A" have nearly the same vector.
        needed = cosine >= (record.network_from or -np.inf)
        log_odds = np.full(len(read), record.typical_log_odds)
        log_odds[needed] = self.transformer.log_odds([firsts[n] for n in np.flatnonzero(needed)])

        if record.orders != "one":
            low, high = record.both_orders or (0, 1)
            first_scores = self.calibrate(log_odds + cosine_term)
            needed &= (low <= first_scores) & (first_scores <= high)
            both = [log_odds[needed], self.transformer.log_odds([firsts[n].swapped() for n in np.flatnonzero(needed)])]
            log_odds[needed] = np.min(both, axis=0) if record.orders == "least" else np.mean(both, axis=0)
        return np.asarray(log_odds + cosine_term)

    # 3. Calibrate

    def calibrate(self, log_odds: Scores) -> Scores:
        return probabilities(log_odds, self.record.scale, self.record.offset)

    # 4. Check

    def check(self, pairs: Sequence[Pair], scores: Scores) -> list[list[Objection]]:
        """For each pair, what the network may have missed. An objection lowers the score, or withdraws `sure`."""
        found = [self._check_texts(self._without_shared(pair)) for pair in pairs]
        if "small edits" in self.checks and self.record.unsure:
            # No network is asked again about a pair that is surely different, or that it cannot judge.
            still_open = [
                index
                for index, objections in enumerate(found)
                if scores[index] >= self.record.unsure[0] and all(each.kind == "doubt" for each in objections)
            ]
            of_edits = self._check_edits(
                [self.read(pairs[n]) for n in still_open], scores[still_open], self.record.unsure
            )
            for index, objections in zip(still_open, of_edits, strict=True):
                found[index] += objections
        return found

    def _check_texts(self, pair: Pair) -> list[Objection]:
        found = []
        if "literals" in self.checks:
            found += checks.literals(pair, self.question)
        if "shared sentences" in self.checks:
            found += checks.length(pair)
        if "shared passages" in self.checks:
            found += checks.shared_passage(pair)
        if "english" in self.checks:
            found += checks.english(pair) + checks.no_words(pair)
        return found + checks.unread(self.transformer.is_cut(pair), self.transformer.unknown(pair))

    def _check_edits(self, read: Sequence[Pair], scores: Scores, unsure: Band) -> list[list[Objection]]:
        """Where two texts are nearly identical, each edit is also scored alone, with a few words either side."""
        edits = [small_edits(pair) for pair in read]
        windows = [edit.window for its_edits in edits for edit in its_edits]
        scores_alone = iter(self.calibrate(self.network(windows)).tolist())
        found = []
        for pair, its_edits, same in zip(read, edits, is_same(scores, self.record.threshold), strict=True):
            is_english = not checks.other_languages(pair)  # the rules know no other language's words
            objections = checks.one_sided(pair) if is_english else []
            for edit in its_edits:
                alone = next(scores_alone)
                objections += checks.small_edit(
                    edit,
                    is_telling=is_english and is_telling(edit),
                    same_alone=is_same(alone, self.record.threshold),
                    surely_differs_alone=alone < unsure[0],
                    same_in_whole=same,
                )
            found.append(objections)
        return found

    # 5. Decide

    def decide(self, pair: Pair, score: float, objections: Sequence[Objection]) -> Verdict:
        if identity(pair.a) == identity(pair.b):
            return Verdict(1.0, same=True, sure=True)
        cap = min((objection.cap for objection in objections), default=1.0)
        capped = cap < 1 and score >= cap
        score = min(score, cap, HIGHEST)
        same = is_same(score, self.threshold)

        kinds = {objection.kind for objection in objections}
        clear = is_clear(score, self.threshold, self.unsure)
        surely_same = same and clear and not objections
        surely_different = not same and ("different" in kinds or (clear and "unreliable" not in kinds))
        sure = surely_same or surely_different

        if surely_different:  # so doubts about "same" are beside the point
            objections = [objection for objection in objections if objection.kind == "different" or objection.cap < 1]
        reasons = tuple(dict.fromkeys(objection.reason for objection in sorted(objections, key=lambda each: each.cap)))
        if self.unsure and not sure and not reasons:
            reasons = (self._too_close(score, *self.unsure),)
        return Verdict(score, same, sure, reasons, capped)

    def _too_close(self, score: float, low: float, high: float) -> str:
        low, high = min(low, self.threshold), max(high, self.threshold)
        return f"The score, {score:.2f}, lies between {low:.2f} and {high:.2f}, where the model is often wrong."

    # Parts of the pipeline, for callers that want less than a verdict

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        return np.array([verdict.score for verdict in self.judge(pairs, vectors)], dtype=np.float64)

    def log_odds(self, pairs: Sequence[Pair]) -> Scores:
        """What calibration is fitted on."""
        return self.network([self.read(pair) for pair in pairs])

    def relation(self, pair: Pair) -> Relation | None:
        return self.transformer.relation(self.read(pair)) if self.record.orders == "least" else None

    def remembering(self, memory: Memory | None) -> NeuralScorer:
        return replace(self, memory=memory)

    # What applies to this model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def record(self) -> ModelRecord:
        return self.model.record

    @property
    def question(self) -> Question:
        return self.record.question

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.record.checks or ()

    @property
    def embedder(self) -> str | None:
        return self.record.embedder if self.record.cosine_weight else None

    @property
    def threshold(self) -> float:
        thresholds = self.given_threshold, self.saved_threshold, self.record.threshold
        return next(threshold for threshold in thresholds if threshold is not None)

    @property
    def unsure(self) -> Band | None:
        return self.record.unsure if self.given_threshold is None else None

    @cached_property
    def transformer(self) -> Transformer:
        return Transformer(self.model, self.precision, self.memory)

    @property
    def signature(self) -> str:
        record = self.record
        parts = {
            "code": REVISION,
            "reads": f"{record.head},{record.orders}",
            "both orders": record.both_orders,
            "cosine": self.embedder and f"{record.cosine_weight},{record.embedder}",
            "network": record.network_from and (record.network_from, record.typical_log_odds),
            "calibration": f"{record.scale:.4f}{record.offset:+.4f}",
            "checks": self.checks and ",".join([record.question, *self.checks]),
            "values": "literals" in self.checks and values.REVISION,
            "unsure": record.unsure,
        }
        own = (f"{key}:{value}" for key, value in parts.items() if value)
        return "|".join(["neural", *own, self.transformer.signature])
