"""List the models, choose the active one for each question, and export one."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import QUESTION_SCORERS, Question, Threshold
from paraphrase.errors import InputError, StaleError, UnavailableError
from paraphrase.evaluation.papers import PAPER_2
from paraphrase.scorers.models import Model, ModelRecord
from paraphrase.scorers.transformer.hub import PREFIX
from paraphrase.training.report import TrainingReport
from paraphrase.training.terms import licence

_PROMOTED = "promoted questions"  # in the order of the promotions that still stand


@dataclass(frozen=True)
class ListedModel:
    name: str
    active_for: Question | None
    record: ModelRecord | None = None  # None if it is damaged
    report: TrainingReport | None = None
    licence: str = ""
    error: str = ""

    def to_json(self) -> dict[str, Any]:
        """`active` is true of the model behind `neural` alone."""
        row = {"name": self.name, "active": self.active_for == "point", "active_for": self.active_for}
        if not self.record:
            return row | {"error": self.error}
        accuracy = self.report.figures["after"]["accuracy"] if self.report else None
        return row | asdict(self.record) | {"accuracy": accuracy, "licence": self.licence}


@dataclass(frozen=True, repr=False)
class Activation:
    """The model that now answers a question, and the thresholds that apply with it."""

    active: str
    question: Question
    threshold: Threshold
    project_thresholds: dict[str, float]
    left_behind: float | None  # a threshold that was saved for the model before it

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"threshold": self.threshold.value, "threshold_source": self.threshold.source}

    def __repr__(self) -> str:
        whose = "its own threshold" if self.threshold.source == "model" else "the threshold saved for it"
        parts = [
            f"{self.active} is now the active model.",
            f"The scorer {QUESTION_SCORERS[self.question]} says “same” from {self.threshold.value:g}, {whose}.",
            *(f"In “{project}” it is {value:g}." for project, value in self.project_thresholds.items()),
        ]
        if self.left_behind is not None:
            parts.append(f"The {self.left_behind:g} that was saved stays with the model before it.")
        return " ".join(parts)


def listed(workspace: Workspace) -> list[ListedModel]:
    """The shipped models that can give a verdict, then the trained ones from the oldest."""
    active = {promotions(workspace, question)[-1]: question for question in QUESTION_SCORERS}
    models = []
    for name in [name for name in workspace.models.names() if name not in PAPER_2]:
        try:
            model = workspace.models.get(name).verified()
            report = report_of(workspace, model)
            models.append(ListedModel(name, active.get(name), model.record, report, licence(model)))
        except UnavailableError as error:
            models.append(ListedModel(name, active.get(name), error=str(error)))
    return models


def promotions(workspace: Workspace, question: Question) -> list[str]:
    """The models that a rollback would return through, ending with the active one."""
    if question not in QUESTION_SCORERS:
        raise InputError(f"There is no question {question!r}. Choose from {', '.join(QUESTION_SCORERS)}.")
    return workspace.models.promotions(question)


def find(workspace: Workspace, name: str) -> Model:
    """By its own name, by that of the scorer for which it is active, or as `hf:NAME_OR_FOLDER`."""
    is_scorer = name in QUESTION_SCORERS.values() or name.startswith(PREFIX)
    return workspace.scorers.model(name) if is_scorer else workspace.models.get(name)


def report_of(workspace: Workspace, model: Model) -> TrainingReport | None:
    record, figures = model.record, model.report()
    active = None if record.kind == "deep" else promotions(workspace, record.question)[-1]
    return TrainingReport(figures, active) if figures else None


def promote(workspace: Workspace, name: str, *, replacing: str | None = None) -> Activation:
    """Make a model active for its own question. Refused if `replacing` is no longer the active one."""
    question = workspace.models.get(name).record.question
    before = promotions(workspace, question)[-1]
    workspace.models.promote(name, replacing=replacing)
    if name != before:
        workspace.store.preferences.update(_PROMOTED, lambda questions: [*(questions or []), question])
    return _activation(workspace, question, before)


def rollback(workspace: Workspace, question: Question | None = None, *, seen: list[str] | None = None) -> Activation:
    """Undo a question's last promotion, or the last of all. Refused if its `promotions` are no longer those `seen`."""
    question = question or (workspace.store.preferences.get(_PROMOTED) or ["point"])[-1]
    now = promotions(workspace, question)
    if seen not in (None, now):
        raise StaleError(f"The models were changed elsewhere, and {now[-1]} is active. Nothing was rolled back.")
    workspace.models.rollback(question, replacing=now[-1])

    def without_it(questions: list[Question] | None) -> list[Question]:
        last = max((place for place, asked in enumerate(questions or []) if asked == question), default=None)
        return [asked for place, asked in enumerate(questions or []) if place != last]

    workspace.store.preferences.update(_PROMOTED, without_it)
    return _activation(workspace, question, now[-1])


def export(workspace: Workspace, name: str, folder: Path) -> None:
    if name.startswith(PREFIX):
        raise InputError(f"{name} was not trained here, so there is nothing to add to what is published.")
    model = find(workspace, name)
    from paraphrase.training.export import export_model

    export_model(model, folder)


def _activation(workspace: Workspace, question: Question, before: str) -> Activation:
    active, threshold = workspace.models.active(question).name, workspace.scorers.threshold
    in_projects = {project.name: threshold(active, project.name) for project in workspace.store.projects.all()}
    left_behind = None
    with suppress(InputError, UnavailableError):  # a rollback is the way out of a damaged or missing model
        if before != active and (old := threshold(before)).source == "saved":
            left_behind = old.value
    own = {project: value for project, (value, source) in in_projects.items() if source == "project"}
    return Activation(active, question, threshold(active), own, left_behind)
