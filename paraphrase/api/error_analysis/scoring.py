"""Committed and cached scores at once, the missing ones in the background, and scorers ranked by them."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import QUESTION_SCORERS, QUESTION_TITLES
from paraphrase.core.jobs import Job
from paraphrase.core.progress import Progress
from paraphrase.evaluation import papers
from paraphrase.evaluation.metrics import Figures
from paraphrase.evaluation.significance import PairedTest
from paraphrase.evaluation.slices import SliceErrors, Slices
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.scorers import Scores

MOST_UNASKED = 500  # missing scores of a corpus that are computed without asking
SMALLEST_SAMPLE = 100  # pairs that a figure may rest on, where not all are scored

_KINDS = (
    {name: QUESTION_TITLES[question] for question, name in QUESTION_SCORERS.items()}
    | {f"{name}-fast": "small" for name in QUESTION_SCORERS.values()}
    | {"multilingual": QUESTION_TITLES["facts"]}
    | dict.fromkeys(papers.PAPER_1, "paper 1")
    | dict.fromkeys(papers.PAPER_2, "paper 2")
)

_watchers: WeakKeyDictionary[Job[None], set[str]] = WeakKeyDictionary()
_watchers_lock = threading.Lock()


@dataclass(frozen=True)
class RankedScorer:
    verdicts: Verdicts
    figures: Figures
    behind_best: PairedTest | None  # None for the best
    weakest: SliceErrors | None  # the slice that most surely goes wrong more often than the pairs as a whole


def titles(workspace: Workspace) -> dict[str, str]:
    """Every scorer's name, with a word on what it is."""
    return {name: f"{name} · {_KINDS[name]}" if name in _KINDS else name for name in workspace.scorers.names()}


def add(workspace: Workspace, name: str, progress: Progress) -> None:
    """Make a model named `hf:NAME_OR_FOLDER` one of the scorers."""
    progress(f"Fetching and checking {name}")
    workspace.scorers.add(name)


def known(workspace: Workspace, pairs: PairSet, name: str) -> Verdicts:
    """The verdicts on all the pairs or on a random sample, at the threshold that applies. Never runs a model."""
    project = pairs.project.name if pairs.project else None
    applied = workspace.scorers.threshold(name, project)
    scorer = workspace.scorers.get(name, project)
    scores = _random_part(pairs, workspace.predictions.by_key(signature := scorer.signature, pairs.keys))
    overrides = workspace.predictions.overrides(scorer, pairs.keys)
    return Verdicts(pairs, name, scorer, signature, scores, overrides, applied, applied.value)


def _random_part(pairs: PairSet, scores: Scores) -> Scores:
    """Drop the scores after the first gap in the sample order.

    They were cached for some other reason, such as being short or hard, so a figure from them would be biased.
    """
    if not np.isnan(scores).any():
        return scores
    order = pairs.sample_order
    gap = int(np.isnan(scores[order]).argmax())
    sample = order[: gap if gap >= SMALLEST_SAMPLE else 0]
    kept = np.full(len(scores), np.nan)
    kept[sample] = scores[sample]
    return kept


def needs_asking(verdicts: Verdicts) -> bool:
    """Opening a corpus must not start minutes of work. One's own pairs are opened in order to be scored."""
    return verdicts.pairs.corpus is not None and int((~verdicts.scored).sum()) > MOST_UNASKED


def job_key(verdicts: Verdicts) -> Hashable:
    return "scores", verdicts.signature, verdicts.pairs.digest


def join(workspace: Workspace, verdicts: Verdicts, watcher: str) -> Job[None]:
    """The job that computes the missing scores. All who want them share it, and it runs until the last one leaves."""

    def work(progress: Progress) -> None:
        shuffled = [verdicts.pairs.texts[n] for n in verdicts.pairs.sample_order]
        for pairs in shuffled[:SMALLEST_SAMPLE], shuffled:  # so that the first figures come soon
            workspace.predictions.complete(verdicts.scorer, pairs, progress)

    with _watchers_lock:
        last = workspace.jobs.get(key := job_key(verdicts))
        has_seen_it_fail = last is not None and last.state == "failed" and watcher in _watchers.get(last, ())
        job = workspace.jobs.start(key, work, again=not has_seen_it_fail)
        _watchers.setdefault(job, set()).add(watcher)
        return job


def leave(workspace: Workspace, key: Hashable, watcher: str) -> None:
    """Scores are cached as far as the job got, so it resumes for whoever joins next."""
    with _watchers_lock:
        if job := workspace.jobs.get(key):
            watchers = _watchers.get(job, set())
            watchers.discard(watcher)
            if not watchers:
                job.cancel()


def rank(everyone: Sequence[Verdicts], traits: Slices | None) -> list[RankedScorer]:
    """Those that have scored enough, best first by the headline figure on the pairs that they have all scored."""
    ready = [verdicts for verdicts in everyone if verdicts.scored.all() or verdicts.scored.sum() >= SMALLEST_SAMPLE]
    shared = np.all([verdicts.scored for verdicts in ready], axis=0)
    alike = [replace(verdicts, scores=np.where(shared, verdicts.scores, np.nan)) for verdicts in ready]
    measured = [(verdicts, verdicts.figures()) for verdicts in alike if shared.any()]
    measured.sort(key=lambda row: (-(getattr(row[1], row[0].pairs.headline) or 0), row[0].name))
    return [
        RankedScorer(
            verdicts, figures, measured[0][0].minus(verdicts) if place else None, _weakest(verdicts, traits or {})
        )
        for place, (verdicts, figures) in enumerate(measured)
    ]


def _weakest(verdicts: Verdicts, traits: Slices) -> SliceErrors | None:
    worse = [row for row in verdicts.error_rates(traits) if row.error_rate > verdicts.wrong[verdicts.scored].mean()]
    return max(worse, key=lambda row: row.interval.low, default=None)
