"""With no scorer named, a pair that is not in English goes to `multilingual`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paraphrase.catalogue import MULTILINGUAL_BASE
from paraphrase.core.decision import MULTILINGUAL, Verdict
from paraphrase.core.pair import Pair
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.errors import UnavailableError
from paraphrase.scorers import Judge, Scores, TextVectors
from paraphrase.scorers.checks import other_languages


def switch_note(languages: str) -> str:
    return f"This looks like {languages}, so {MULTILINGUAL} judged it (licence: {MULTILINGUAL_BASE.licence})."


class ByLanguage:
    """It goes by the English judge's name. A verdict that is the other's says so in its last reason."""

    checks = ()  # each judge applies its own

    def __init__(self, english: Judge, multilingual: Judge) -> None:
        self._english, self._multilingual = english, multilingual
        self.name, self.threshold, self.signature = english.name, english.threshold, english.signature
        self.question, self.unsure, self.embedder = english.question, english.unsure, english.embedder
        self._failure = ""  # why `multilingual` cannot be had. It is sought once.

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]:
        foreign = {pair: languages for pair in pairs if (languages := other_languages(pair))}
        verdicts = self._switched(foreign)
        rest = [pair for pair in pairs if pair not in verdicts]
        for pair, verdict in zip(rest, judge_pairs(self._english, rest, vectors), strict=True):
            verdicts[pair] = _with_reason(verdict, self._failure) if pair in foreign else verdict
        return [verdicts[pair] for pair in pairs]

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        return np.array([verdict.score for verdict in self.judge(pairs, vectors)], dtype=np.float64)

    def _switched(self, foreign: dict[Pair, str]) -> dict[Pair, Verdict]:
        if self._failure:
            return {}
        try:
            verdicts = judge_pairs(self._multilingual, list(foreign))
        except UnavailableError as error:
            self._failure = f"{MULTILINGUAL} could not be loaded. {error}"
            return {}
        return {
            pair: _with_reason(verdict, switch_note(foreign[pair]))
            for pair, verdict in zip(foreign, verdicts, strict=True)
        }

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        return self.judge(pairs)


def _with_reason(verdict: Verdict, reason: str) -> Verdict:
    return replace(verdict, reasons=(*verdict.reasons, reason))
