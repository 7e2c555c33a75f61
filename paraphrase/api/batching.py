"""Score for many callers at once: their pairs share batches, and nobody waits for the whole of a large request."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from time import monotonic

from paraphrase.api.score import Answer, BadRows, answers, as_verdicts, chosen_scorer, usable_pairs
from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import UnavailableError
from paraphrase.scorers import Judge

LookUp = Callable[[], Judge]
Queue = tuple[LookUp, bool]  # a scorer, and whether the requests hold long pairs

BATCH_SECONDS = 0.4  # what a batch should take, and so about what a newcomer waits
FIRST_SHARE = 4
LARGEST_SHARE = 256
REPORT_SECONDS = 0.2
FEW_SENTENCES = 6  # in the two texts together. A pair with more may cost as much as many pairs.

_SENTENCE_BREAK = re.compile(r"[.!?;]\s|[。！？\n]")


@dataclass
class _Request:
    pairs: Sequence[Pair]
    scorer: Judge = field(init=False)  # kept to the end, so that a promotion never splits a request between models
    signature: str = field(init=False)
    answers: list[Answer] = field(default_factory=list)
    share: int = FIRST_SHARE  # how many of its pairs go into the next batch
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def next_pairs(self) -> Sequence[Pair]:
        return self.pairs[len(self.answers) : len(self.answers) + self.share]

    def fail(self, error: Exception) -> None:
        self.error = error
        self.ended.set()


class Batcher:
    """A batch holds a share of each waiting request.

    Each scorer has a thread, so a slow one delays no other, and a second thread for the requests with long pairs.
    """

    def __init__(self) -> None:
        self._arrived: dict[Queue, list[_Request]] = {}  # a key is here for as long as its thread runs
        self._lock = threading.Lock()

    def judge(self, look_up: LookUp, pairs: Sequence[Pair], progress: Progress = silent) -> tuple[Judge, list[Answer]]:
        """The scorer and its verdicts. Equal look-ups share batches. If `progress` raises, the rest is never scored."""
        if not pairs:
            return look_up(), []
        request = _Request(pairs)
        queue = look_up, any(len(_SENTENCE_BREAK.split("\n".join(pair))) > FEW_SENTENCES for pair in pairs)
        with self._lock:
            if queue not in self._arrived:
                threading.Thread(target=self._serve, args=(queue,), daemon=True).start()
            self._arrived.setdefault(queue, []).append(request)
        try:
            progress("Scoring", 0, len(pairs))
            while not request.ended.wait(REPORT_SECONDS):
                progress("Scoring", len(request.answers), len(pairs))
        finally:
            request.ended.set()
        if request.error:
            raise request.error
        return request.scorer, request.answers

    def _serve(self, queue: Queue) -> None:
        running: list[_Request] = []
        while True:
            with self._lock:
                arrived = self._arrived.pop(queue)
                if not (arrived or running):
                    return
                self._arrived[queue] = []
            if arrived:
                _give_scorer(arrived, queue[0])
            running = [request for request in running + arrived if not request.ended.is_set()]
            for _, requests in groupby(running, key=lambda request: request.signature):
                _score_batch(list(requests))


def _give_scorer(requests: list[_Request], look_up: LookUp) -> None:
    """Finding the active model and its threshold reads the database and the disk, so one look-up serves them all."""
    try:
        scorer = look_up()
        signature = scorer.signature
    except Exception as error:
        for request in requests:
            request.fail(error)
    else:
        for request in requests:
            request.scorer, request.signature = scorer, signature


def _score_batch(requests: list[_Request]) -> None:
    def stop_if_abandoned(note: str, done: float = 0, total: float | None = None) -> None:
        if all(request.ended.is_set() for request in requests):
            raise UnavailableError("Nobody is waiting for these scores.")

    began = monotonic()
    batch = [(request, pair) for request in requests for pair in request.next_pairs()]
    try:
        found = answers(requests[0].scorer, [pair for _, pair in batch], progress=stop_if_abandoned)
        scored = list(zip(batch, found, strict=True))
    except Exception as error:
        if len(requests) == 1:
            requests[0].fail(error)
        else:
            for request in requests:  # so that only the one at fault fails
                _score_batch([request])
        return
    growth = min(2, BATCH_SECONDS / max(monotonic() - began, 1e-6))
    for (request, _), answer in scored:
        request.answers.append(answer)
    for request in requests:
        request.share = max(1, min(round(request.share * growth), LARGEST_SHARE))
        if len(request.answers) == len(request.pairs):
            request.ended.set()


@dataclass(frozen=True)
class ScoredPairs:
    """The lists follow the order of the pairs. A pair that was not scored has null in the first three, and a cause."""

    scores: list[float | None]
    paraphrase: list[bool | None]
    sure: list[bool | None]
    reasons: list[list[str]]
    causes: list[str | None]
    warnings: list[str]
    scorer: str
    threshold: float
    signature: str


@dataclass(frozen=True)
class _NamedScorer:
    workspace: Workspace
    name: str | None
    project: str | None
    threshold: float | None

    def __call__(self) -> Judge:
        return chosen_scorer(self.workspace, self.name, self.project, self.threshold)


def score_batched(
    workspace: Workspace,
    batcher: Batcher,
    pairs: Sequence[Sequence[str]],
    scorer: str | None = None,
    *,
    threshold: float | None = None,
    project: str | None = None,
    bad_rows: BadRows = "raise",
    progress: Progress = silent,
) -> ScoredPairs:
    usable = usable_pairs(pairs, bad_rows)
    found, judged = batcher.judge(_NamedScorer(workspace, scorer, project, threshold), list(usable.values()), progress)
    by_index = dict(zip(usable, judged, strict=True))
    answered = [by_index.get(index) or Pair(*texts).fault() for index, texts in enumerate(pairs)]
    verdicts = as_verdicts(answered, bad_rows)
    return ScoredPairs(
        scores=[verdict.score if verdict else None for verdict in verdicts],
        paraphrase=[verdict.same if verdict else None for verdict in verdicts],
        sure=[verdict.sure if verdict else None for verdict in verdicts],
        reasons=[list(verdict.reasons) if verdict else [] for verdict in verdicts],
        causes=[answer if isinstance(answer, str) else None for answer in answered],
        warnings=[
            f"pairs[{index}]: {' '.join(verdict.reasons)}"
            for index, verdict in enumerate(verdicts)
            if verdict and (verdict.capped or (verdict.reasons and not found.unsure))
        ],
        scorer=found.name,
        threshold=found.threshold,
        signature=found.signature,
    )
