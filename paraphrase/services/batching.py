"""Score for many callers at once: their pairs share batches, and nobody waits for the whole of a large request."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isnan
from time import monotonic

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.scorers import Scorer
from paraphrase.services.score import BadRows, score_pairs
from paraphrase.services.workspace import Workspace

BATCH_SECONDS = 0.4  # what a batch should take, and so about what a newcomer waits
FIRST_SHARE = 4
LARGEST_SHARE = 256
REPORT_SECONDS = 0.2


@dataclass
class _Request:
    pairs: Sequence[Pair]
    scores: list[float] = field(default_factory=list)
    share: int = FIRST_SHARE  # how many of its pairs go into the next batch
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def next_pairs(self) -> Sequence[Pair]:
        return self.pairs[len(self.scores) : len(self.scores) + self.share]


class Batcher:
    """A batch holds a share of each waiting request. Each scorer has a thread, so a slow one delays no other."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[_Request]] = {}  # by signature, for as long as its thread runs
        self._lock = threading.Lock()

    def score(self, scorer: Scorer, pairs: Sequence[Pair], progress: Progress = silent) -> list[float]:
        """What `scorer.score` gives. If `progress` raises, the remaining pairs are never scored."""
        if not pairs:
            return []
        request, signature = _Request(pairs), scorer.signature
        with self._lock:
            if signature not in self._waiting:
                threading.Thread(target=self._serve, args=(scorer, signature), daemon=True).start()
            self._waiting.setdefault(signature, []).append(request)
        try:
            progress("Scoring", 0, len(pairs))
            while not request.ended.wait(REPORT_SECONDS):
                progress("Scoring", len(request.scores), len(pairs))
        finally:
            request.ended.set()
        if request.error:
            raise request.error
        return request.scores

    def _serve(self, scorer: Scorer, signature: str) -> None:
        while True:
            with self._lock:
                requests = [request for request in self._waiting.pop(signature) if not request.ended.is_set()]
                if not requests:
                    return
                self._waiting[signature] = requests.copy()
            _score_batch(scorer, requests)


def _score_batch(scorer: Scorer, requests: list[_Request]) -> None:
    began = monotonic()
    batch = [(request, pair) for request in requests for pair in request.next_pairs()]
    try:
        scored = list(zip(batch, scorer.score([pair for _, pair in batch]).tolist(), strict=True))
    except Exception as error:
        if len(requests) == 1:
            requests[0].error = error
            requests[0].ended.set()
            return
        for request in requests:  # so that only the one at fault fails
            _score_batch(scorer, [request])
        return
    growth = min(2, BATCH_SECONDS / max(monotonic() - began, 1e-6))
    for (request, _), score in scored:
        request.scores.append(score)
    for request in requests:
        request.share = max(1, min(round(request.share * growth), LARGEST_SHARE))
        if len(request.scores) == len(request.pairs):
            request.ended.set()


@dataclass(frozen=True)
class ScoredPairs:
    """The lists follow the order of the pairs. A pair that was not scored has null in the first two, and a cause."""

    scores: list[float | None]
    paraphrase: list[bool | None]
    causes: list[str | None]
    scorer: str
    threshold: float
    signature: str


def score_batched(
    workspace: Workspace,
    batcher: Batcher,
    pairs: Sequence[Sequence[str]],
    scorer: str = "neural",
    *,
    threshold: float | None = None,
    project: str | None = None,
    bad_rows: BadRows = "raise",
    progress: Progress = silent,
) -> ScoredPairs:
    found = workspace.scorers.get(scorer, project, threshold)

    def in_batches(usable: Sequence[tuple[str, str]]) -> list[float]:
        return batcher.score(found, [Pair(*texts) for texts in usable], progress)

    numbers = score_pairs(workspace, pairs, in_batches, bad_rows=bad_rows).tolist()
    scores = [None if isnan(score) else score for score in numbers]
    verdicts = [None if score is None else is_same(score, found.threshold) for score in scores]
    causes = [Pair(*texts).fault() if score is None else None for texts, score in zip(pairs, scores, strict=True)]
    return ScoredPairs(scores, verdicts, causes, found.name, found.threshold, found.signature)
