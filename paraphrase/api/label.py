"""Deal pairs to an annotator and record their answers. Nothing here waits for a model."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import is_same
from paraphrase.core.messages import explain
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, ParaphraseError, StaleError
from paraphrase.labelling import agreement, queue
from paraphrase.scorers import Judge
from paraphrase.store.queue import Counts
from paraphrase.store.records import Answer, Event, Item, Project

HAND = 30  # pairs held in the browser: enough to label through a server's restart
HISTORY_PAGE = 20


class PendingAnswer(BaseModel):
    """An answer on its way from a browser, with what was on screen when it was given."""

    token: str = Field(pattern=r"^[\d-]{7,50}$")
    project: str | int  # its uid, or its id in an answer that has waited since before the upgrade
    question: str = "point"
    pair_key: str = Field(pattern=r"^[0-9a-f]{32}$")
    replacing: Answer | None = None  # this person's answer until now
    answer: Answer
    note: str | None = None
    reason: str | None = None
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    model: str | None = Field(None, pattern=r"^[^\x00]{1,200}$")
    probability: float | None = Field(None, ge=0, le=1)
    chosen_by_model: bool = False


@dataclass(frozen=True)
class ShownVerdict:
    model: str
    probability: float
    same: bool
    sure: bool


@dataclass(frozen=True)
class CardPair:
    """A pair as one annotator may see it. What the project hides is left out, so it never reaches the browser."""

    pair: Pair
    chosen_by_model: bool
    own: Event | None = None
    former: Event | None = None  # the answer that `own` replaced
    verdict: ShownVerdict | None = None
    others: Sequence[Event] = ()
    ruling: Event | None = None


@dataclass
class Scoring:
    verdicts: dict[Pair, ShownVerdict] = field(default_factory=dict)
    note: str = ""
    busy: bool = False


@dataclass(frozen=True)
class Work:
    hand: list[CardPair]
    history: list[CardPair]  # newest first
    found: list[CardPair] | None  # the answers that hold the text searched for
    has_earlier: bool
    counts: Counts
    pace: float | None
    scoring: Scoring


def record(workspace: Workspace, annotator: str, answers: Iterable[Mapping[str, Any]]) -> str:
    """Commit answers in order, each once. Returns why any were refused: one never holds up those behind it."""
    causes = []
    for fields in answers:
        try:
            _record(workspace, annotator, PendingAnswer.model_validate(fields))
        except StaleError as error:
            causes.append(error.cause)
        except (ValidationError, InputError):
            causes.append("It arrived damaged.")
    if not causes:
        return ""
    which = "An answer was not saved." if len(causes) == 1 else f"{len(causes)} answers were not saved. The first:"
    return f"{which} {causes[0]}"


def work(
    workspace: Workspace,
    project: Project,
    annotator: str,
    *,
    earlier: int = HISTORY_PAGE,
    search: str = "",
    retry: bool = False,
) -> Work:
    """This person's next pairs, and their `earlier` latest answers. With `retry`, scoring that failed starts again."""
    store = workspace.store
    hand = store.queue.deal(project, annotator, HAND)
    counts = store.queue.counts(project, annotator)
    history = store.labels.history(project, annotator, earlier + 1)
    search = search.replace("\0", "")
    found = store.labels.history(project, annotator, earlier + 1, containing=search) if search else []
    has_earlier = len(found if search else history) > earlier
    history, found = history[:earlier], found[:earlier]

    # A skip reveals nothing, as its pair may yet be answered.
    revealed = {own.pair_key: pair for pair, own in history + found if own.answer != "skip" or not project.blind}
    revealed |= {} if project.blind else {dealt.key: dealt.pair for dealt in hand}
    items = {item.key: item for item in store.labels.items(project, list(revealed))}
    steps = store.labels.steps(project, annotator, [own.pair_key for _, own in history])
    former = {key: given[-2] for key, given in steps.items() if len(given) > 1}
    since = {key: given[-1].created_at for key, given in steps.items() if given}  # a restored answer keeps its place
    history.sort(key=lambda answer: since.get(answer[1].pair_key) or datetime.now(UTC), reverse=True)
    scoring = _scoring(workspace, project, list(revealed.values()), counts.pairs - counts.finished, retry)

    def entry(key: str, pair: Pair, chosen_by_model: bool, own: Event | None = None) -> CardPair:
        item = items.get(key) or Item(key, pair)
        others = [vote for vote in item.votes if vote.annotator != annotator]
        return CardPair(pair, chosen_by_model, own, former.get(key), scoring.verdicts.get(pair), others, item.ruling)

    def entries(answers: list[tuple[Pair, Event]]) -> list[CardPair]:
        return [entry(own.pair_key, pair, own.chosen_by_model, own) for pair, own in answers]

    return Work(
        hand=[entry(*dealt) for dealt in hand],
        history=entries(history),
        found=entries(found) if search else None,
        has_earlier=has_earlier,
        counts=counts,
        pace=agreement.pace(own for _, own in history),
        scoring=scoring,
    )


def bring_back_skipped(workspace: Workspace, project: Project, annotator: str) -> None:
    skipped = workspace.store.queue.skipped(project, annotator)
    workspace.store.labels.record(project, [Event(key, annotator, "undo") for key in skipped])


def _record(workspace: Workspace, annotator: str, pending: PendingAnswer) -> None:
    project = next((each for each in workspace.store.projects.all() if pending.project in (each.uid, each.id)), None)
    if project is None:
        raise StaleError("Its project has been deleted.")

    def check(item: Item) -> None:
        if pending.question != project.question:
            raise StaleError("The project asks another question now.")
        own = item.vote_of(annotator)
        if own and "replacing" in pending.model_fields_set and own.answer not in (pending.replacing, pending.answer):
            raise StaleError(f"You had answered “{own.answer}” to that pair elsewhere, and that stands.")

    event = Event(annotator=annotator, **pending.model_dump(exclude={"project", "question", "replacing"}))
    if workspace.store.labels.record(project, [event], check=check):
        raise StaleError("Its pair has been removed from the project.")


def _scoring(workspace: Workspace, project: Project, pairs: Sequence[Pair], unfinished: int, retry: bool) -> Scoring:
    """The verdicts at hand for `pairs`. Starts work on the others, and on the queue's order if it needs a model."""
    jobs, result, missing = workspace.jobs, Scoring(), []
    try:
        model, *others = _scorers(workspace, project)
        signature, scores = model.signature, workspace.predictions.known(model, pairs)
    except ParaphraseError as error:
        return Scoring(note=f"There are no verdicts, and no order by a model. {explain(error)}")
    are_sure = workspace.predictions.sure(model, pairs, scores).tolist()
    for pair, score, sure in zip(pairs, scores.tolist(), are_sure, strict=True):
        if math.isnan(score):
            missing.append(pair)
        else:
            result.verdicts[pair] = ShownVerdict(model.name, score, is_same(score, model.threshold), sure)

    def may_restart(key: tuple[str, ...]) -> bool:
        job = jobs.get(key)
        return retry or job is None or job.state == "done"

    if missing:
        key: tuple[str, ...] = ("verdicts for the card", project.uid, signature)
        job = jobs.start(key, partial(workspace.predictions.complete, model, missing), again=may_restart(key))
        result.busy = job.state != "failed"
        result.note = job.error and f"There are no verdicts. {job.error}"
    if project.queue_order in queue.BY_MODEL and unfinished:
        key = ("queue order", project.uid)
        ranked, last = workspace.store.queue.ranked(project), jobs.get(key)
        is_behind = ranked < unfinished or not last or last.result != queue.basis(project, [model, *others])
        rank = partial(queue.rank, workspace.store, workspace.predictions, partial(_scorers, workspace), project)
        ranking = jobs.start(key, rank, again=is_behind and may_restart(key))
        if ranked < unfinished:
            result.busy |= ranking.state != "failed"
            result.note = (
                f"{ranked:,} of {unfinished:,} waiting pairs are scored for this order. The rest come at random"
                + (f". {ranking.error}" if ranking.error else " until their scores arrive.")
            )
    return result


def _scorers(workspace: Workspace, project: Project) -> list[Judge]:
    """The one for the project's question, and the one to disagree with it, at the project's thresholds."""
    model = workspace.scorers.for_question(project.question, project.name)
    if project.queue_order == "disagreement":
        return [model, workspace.scorers.get(queue.SECOND_OPINION, project.name)]
    return [model]
