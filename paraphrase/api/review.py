"""See how annotators agree, rule on their disagreements, and audit a project's labels."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.core.lazy import once
from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import Remedy, StaleError
from paraphrase.labelling import agreement, audit
from paraphrase.store.records import Answer, Event, Item, Project


@dataclass
class Survey:
    """A project's labels at one moment. Each figure is worked out when it is first asked for."""

    project: Project
    items: list[Item]  # those with an answer or a ruling

    @once
    def decided(self) -> list[LabelledPair]:
        return [LabelledPair(item.pair, item.label, item.key) for item in self.items if item.label is not None]

    @once
    def disagreements(self) -> list[Item]:
        """Those left without a label come first."""
        return sorted(filter(agreement.needs_ruling, self.items), key=lambda item: item.label is not None)

    @once
    def ratings(self) -> list[agreement.Ratings]:
        return agreement.ratings(self.items)

    @once
    def alpha(self) -> float | None:
        return agreement.alpha(self.ratings)

    @once
    def people(self) -> list[agreement.Person]:
        return agreement.people(self.items)

    @once
    def kappas(self) -> list[agreement.Kappa]:
        return agreement.kappas(self.ratings)

    @once
    def contradictions(self) -> list[audit.Contradiction]:
        return audit.contradictions(self.decided)

    def search(self, text: str) -> list[Item]:
        """The last imported first."""
        wanted = text.casefold()
        return [item for item in reversed(self.items) if any(wanted in each.casefold() for each in item.pair)]


class Findings(NamedTuple):
    disputes: list[audit.Dispute]  # not yet ruled on
    judged: dict[str, audit.Opinion]  # by pair key
    left_out: int  # every model at hand has trained on these


def survey(workspace: Workspace, project: Project) -> Survey:
    """Worked out once for each state of the log."""
    return _survey(workspace, project, workspace.store.labels.log_version(project))


def rule(workspace: Workspace, project: Project, seen: Item, answer: Answer, owner: str) -> None:
    """Settle a pair, or with "undo" withdraw its ruling. Refused if its answers or ruling are no longer those seen."""

    def check(now: Item) -> None:
        is_repeat = (now.ruling.answer if now.ruling else "undo") == answer
        if now != seen and not is_repeat:
            cause = "The answers or the ruling on that pair have changed, so your ruling was not saved."
            raise StaleError(cause, Remedy("look at it again"))

    if workspace.store.labels.record(project, [Event(seen.key, owner, answer, adjudication=True)], check=check):
        raise StaleError("That pair has been removed from the project, so your ruling was not saved.")


def auditor(workspace: Workspace, project: Project) -> str:
    """The model that audits a project: the active one for its question."""
    return workspace.models.active(project.question).name


def opinions(workspace: Workspace, labels: Survey, progress: Progress = silent) -> dict[str, audit.Opinion | None]:
    """The slow half of the audit: a model's score for each final label, by pair key."""
    model = auditor(workspace, labels.project)
    scorer_named = partial(workspace.scorers.get, project=labels.project.name)
    return audit.opinions(labels.decided, model, workspace.models, scorer_named, workspace.predictions, progress)


def findings(workspace: Workspace, labels: Survey, opinions: dict[str, audit.Opinion | None]) -> Findings:
    """The labels that `opinions` dispute, as they and the project's thresholds stand now."""
    given = {key: opinion for key, opinion in opinions.items() if opinion}
    ruled = {item.key for item in labels.items if item.ruling}
    examples = [each for each in labels.decided if each.id in given and each.id not in ruled]
    models = {opinion.model for opinion in given.values()}
    by_model = {model: workspace.scorers.threshold(model, labels.project.name).value for model in models}
    scores = np.array([given[each.id].score for each in examples])
    thresholds = [by_model[given[each.id].model] for each in examples]
    return Findings(audit.disputes(examples, scores, thresholds), given, len(opinions) - len(given))


@lru_cache(2)
def _survey(workspace: Workspace, project: Project, log_version: tuple[object, ...]) -> Survey:
    items = workspace.store.labels.items(project, answered=True)
    return Survey(project, [item for item in items if item.votes or item.ruling])
