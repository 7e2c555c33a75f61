"""Scores for the Label page, computed behind it. Nothing here waits for a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypedDict

from paraphrase.core.pair import Pair
from paraphrase.errors import ParaphraseError
from paraphrase.labelling import queue
from paraphrase.services.workspace import Workspace
from paraphrase.store.records import Project


class Verdict(TypedDict):
    model: str
    probability: float
    same: bool


@dataclass
class Scoring:
    verdicts: dict[Pair, Verdict] = field(default_factory=dict)
    note: str = ""
    busy: bool = False


def scoring(workspace: Workspace, project: Project, pairs: Sequence[Pair], unfinished: int, *, retry: bool) -> Scoring:
    """The verdicts at hand for `pairs`. Starts work on the others, and on the queue's order if it needs a model."""
    try:
        model = workspace.scorers.get("neural")
        scores = dict(zip(pairs, workspace.predictions.known(model, pairs).tolist(), strict=True))
        signature = model.signature
    except ParaphraseError as error:
        return Scoring(note=f"There are no verdicts, and no order by a model. {error}")
    missing = [pair for pair, score in scores.items() if math.isnan(score)]
    result = Scoring(
        {
            pair: Verdict(model=model.name, probability=score, same=score >= model.threshold)
            for pair, score in scores.items()
            if not math.isnan(score)
        }
    )

    def may_restart(key: tuple[object, ...]) -> bool:
        job = workspace.jobs.get(key)
        return retry or job is None or job.state == "done"

    if missing:
        key: tuple[object, ...] = ("verdicts for the card", project.id, signature)
        job = workspace.jobs.start(key, partial(workspace.predictions.complete, model, missing), again=may_restart(key))
        result.busy = job.state != "failed"
        result.note = job.error and f"There are no verdicts. {job.error}"
    if project.queue_order in queue.SCORERS and unfinished:
        ranked = workspace.store.queue.ranked(project.name)
        key = ("queue order", project.id, project.queue_order, signature, model.threshold)
        work = partial(queue.rank, workspace.store, workspace.predictions, workspace.scorers.get, project)
        ranking = workspace.jobs.start(key, work, again=ranked < unfinished and may_restart(key))
        if ranked < unfinished:
            result.busy |= ranking.state != "failed"
            result.note = (
                f"{ranked:,} of {unfinished:,} waiting pairs are scored for this order. The rest come at random"
                + (f". {ranking.error}" if ranking.error else " until their scores arrive.")
            )
    return result
