"""A scorer with no checks and no unsure scores, as a judge: the papers' scorers, and functions."""

from collections.abc import Callable, Sequence

from paraphrase.core.decision import Question, Verdict, is_same
from paraphrase.core.lazy import once
from paraphrase.core.pair import Pair
from paraphrase.scorers import Scorer, Scores, TextVectors


class PlainJudge:
    """The threshold alone decides. It is looked up only for a verdict, so that plain scores need no database."""

    question: Question = "point"
    unsure = None
    checks = ()
    embedder = None

    def __init__(self, scorer: Scorer, look_up_threshold: Callable[[], float]) -> None:
        self.name = scorer.name
        self._scorer, self._look_up_threshold = scorer, look_up_threshold

    @once
    def threshold(self) -> float:
        return self._look_up_threshold()

    @property
    def signature(self) -> str:
        return self._scorer.signature

    def score(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> Scores:
        return self._scorer.score(pairs)

    def judge(self, pairs: Sequence[Pair], vectors: TextVectors | None = None) -> list[Verdict]:
        return self.verdicts(pairs, self.score(pairs)) if pairs else []

    def verdicts(self, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
        return [Verdict(score, is_same(score, self.threshold), sure=True) for score in scores.tolist()]
