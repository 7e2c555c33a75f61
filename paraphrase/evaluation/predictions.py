"""Scores that need not be computed twice: the committed ones first, then the cache's, by signature and pair."""

from __future__ import annotations

import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from paraphrase.cache import Cache
from paraphrase.core.decision import Band, Verdict, is_clear, is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, in_chunks, silent
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.evaluation.shipped import Shipped
from paraphrase.scorers import Judge, Scorer, Scores, TextVectors

CHUNK_SECONDS = 1.0
SMALLEST_CHUNK = 16
LARGEST_CHUNK = 512
MADE_SURE, MADE_UNSURE = 1, -1  # overrides: what a check did to a verdict

_ENTRY = struct.Struct("<db")  # one entry, so that a score is never found without its override
_SCORE, _OVERRIDE = 0, 1


class Predictions:
    def __init__(self, cache: Cache, shipped: Shipped | None = None) -> None:
        self._cache = cache
        self._shipped = shipped or Shipped()

    def known(self, scorer: Scorer, pairs: Sequence[Pair]) -> Scores:
        """The scores at hand under the scorer's present signature, NaN where missing. Never runs a model."""
        return self.by_key(scorer.signature, [pair.key() for pair in pairs])

    def by_key(self, signature: str, keys: Sequence[str]) -> Scores:
        """As `known`, for a caller that keeps its pairs' keys."""
        return self._with_cached(self._shipped.get(signature, keys), _SCORE, signature, keys)

    def overrides(self, scorer: Judge, keys: Sequence[str]) -> Scores:
        """For each pair MADE_SURE, MADE_UNSURE, or 0 where the score alone tells whether its verdict was sure."""
        committed = self._shipped.overrides(scorer.signature, keys)
        return np.nan_to_num(self._with_cached(committed, _OVERRIDE, scorer.signature, keys))

    def sure(self, scorer: Judge, pairs: Sequence[Pair], scores: Scores) -> NDArray[np.bool_]:
        """Whether each of these known scores gave a sure verdict. Never runs a model."""
        overrides = self.overrides(scorer, [pair.key() for pair in pairs])
        return are_sure(scores, overrides, scorer.threshold, scorer.unsure)

    def keep(self, signature: str, scores: Mapping[str, float], overrides: Mapping[str, int] | None = None) -> None:
        overrides = overrides or {}
        self._cache.put(signature, {key: _ENTRY.pack(score, overrides.get(key, 0)) for key, score in scores.items()})

    def complete(
        self,
        scorer: Judge,
        pairs: Sequence[Pair],
        progress: Progress = silent,
        *,
        fresh: bool = False,
        vectors: TextVectors | None = None,
    ) -> Scores:
        """Every pair's score. Missing ones, or all if `fresh`, are computed and cached a chunk at a time."""
        signature, keys = scorer.signature, [pair.key() for pair in pairs]
        scores = np.full(len(keys), np.nan) if fresh else self.by_key(signature, keys)
        missing = {keys[index]: pairs[index] for index in np.flatnonzero(np.isnan(scores)).tolist()}
        computed: dict[str, float] = {}
        for chunk in _chunks(missing):
            progress(f"Scoring {len(missing):,} pairs with {scorer.name}", len(computed), len(missing))
            verdicts = judge_pairs(scorer, [missing[key] for key in chunk], vectors)
            batch = {key: verdict.score for key, verdict in zip(chunk, verdicts, strict=True)}
            if scorer.signature != signature:  # a source arrived or went: never mix its scores with the others
                return self.complete(scorer, pairs, progress, fresh=fresh, vectors=vectors)
            if signature:
                overrides = {key: _override(scorer, verdict) for key, verdict in zip(chunk, verdicts, strict=True)}
                self.keep(signature, batch, overrides)
            computed |= batch
        return np.array([computed.get(key, score) for key, score in zip(keys, scores, strict=True)], dtype=np.float64)

    def judge(
        self, scorer: Judge, pairs: Sequence[Pair], progress: Progress = silent, vectors: TextVectors | None = None
    ) -> list[Verdict]:
        """Every pair's verdict, from its cached score where there is one."""
        verdicts = scorer.verdicts(pairs, self.complete(scorer, pairs, progress, vectors=vectors))
        # Checking a long pair whole does not find again what was doubted in one of its sentences.
        doubted = self.overrides(scorer, [pair.key() for pair in pairs]) == MADE_UNSURE
        return [replace(each, sure=False) if doubt else each for each, doubt in zip(verdicts, doubted, strict=True)]

    def commit(self, scorer: Judge, keys: Sequence[str]) -> None:
        """Write what is known of these pairs into the package, in place of its file for this signature."""
        scores, overrides = self.by_key(scorer.signature, keys), self.overrides(scorer, keys)
        cached = self._cache.get(scorer.signature, keys)
        for index, key in enumerate(keys):
            if key in cached:  # it may have been computed afresh
                scores[index], overrides[index] = _ENTRY.unpack(cached[key])
        if (known := ~np.isnan(scores)).any():
            self._shipped.put(scorer, list(compress(keys, known)), scores[known], overrides[known])

    def _with_cached(self, values: Scores, part: int, signature: str, keys: Sequence[str]) -> Scores:
        missing = np.flatnonzero(np.isnan(values)).tolist()
        if signature and missing:
            cached = self._cache.get(signature, [keys[index] for index in missing])
            for index in missing:
                if keys[index] in cached:
                    values[index] = _ENTRY.unpack(cached[keys[index]])[part]
        return values


def are_sure(scores: Scores, overrides: Scores, threshold: float, unsure: Band | None) -> NDArray[np.bool_]:
    found_different = (overrides == MADE_SURE) & ~is_same(scores, threshold)
    return np.asarray(found_different | (is_clear(scores, threshold, unsure) & (overrides != MADE_UNSURE)))


def _override(scorer: Judge, verdict: Verdict) -> int:
    clear = is_clear(verdict.score, scorer.threshold, scorer.unsure)
    if verdict.sure and (verdict.capped or not clear):
        return MADE_SURE
    if clear and not verdict.sure:
        return MADE_UNSURE
    return 0


def _chunks(pairs: dict[str, Pair]) -> Iterator[list[str]]:
    """Keys in chunks that take the caller about a second, of like length so that a network pads little."""
    size = SMALLEST_CHUNK
    for keys in in_chunks(list(pairs), LARGEST_CHUNK):
        window = sorted(keys, key=lambda key: len(pairs[key].a) + len(pairs[key].b))
        while window:
            began = time.monotonic()
            yield window[:size]
            window = window[size:]
            quick = time.monotonic() - began < CHUNK_SECONDS
            size = min(2 * size, LARGEST_CHUNK) if quick else max(size // 2, SMALLEST_CHUNK)
