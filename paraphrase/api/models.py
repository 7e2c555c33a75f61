"""List the models, choose the active one for each question, and export one."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import QUESTION_SCORERS, Question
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

    def row(self) -> dict[str, Any]:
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
    threshold: float
    threshold_source: str  # "model" or "saved"
    project_thresholds: dict[str, float]
    left_behind: float | None  # a threshold that was saved for the model before it

    def __repr__(self) -> str:
        whose = "its own threshold" if self.threshold_source == "model" else "the threshold saved for it"
        parts = [
            f"{self.active} is now the active model.",
            f"The scorer {QUESTION_SCORERS[self.question]} says “same” from {self.threshold:g}, {whose}.",
            *(f"In “{project}” it is {value:g}." for project, value in self.project_thresholds.items()),
        ]
        if self.left_behind is not None:
            parts.append(f"The {self.left_behind:g} that was saved stays with the model before it.")
        return " ".join(parts)


def models() -> Any:
    """A frame with a row for each model: its parent, its accuracy on its holdout, and what it is `active_for`."""
    import pandas as pd

    return pd.DataFrame([model.row() for model in listed(current_workspace())])


def listed(workspace: Workspace) -> list[ListedModel]:
    """The shipped models that can give a verdict, then the trained ones from the oldest."""
    active = {promotions(workspace, question)[-1]: question for question in QUESTION_SCORERS}
    found = []
    for name in [name for name in workspace.models.names() if name not in PAPER_2]:
        try:
            model = workspace.models.get(name).verified()
            report = report_of(workspace, model)
            found.append(ListedModel(name, active.get(name), model.record, report, licence(model)))
        except UnavailableError as error:
            found.append(ListedModel(name, active.get(name), error=str(error)))
    return found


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


def promote(name: str, *, replacing: str | None = None) -> Activation:
    """Let a model give the verdict on its question from now on. The result says which threshold then applies.

    Args:
        replacing: Refuse if this is no longer the active model.
    """
    workspace = current_workspace()
    question = workspace.models.get(name).record.question
    before = promotions(workspace, question)[-1]
    workspace.models.promote(name, replacing=replacing)
    if name != before:
        workspace.store.preferences.update(_PROMOTED, lambda questions: [*(questions or []), question])
    return _activation(workspace, question, before)


def rollback(question: Question | None = None, *, seen: list[str] | None = None) -> Activation:
    """Return to the model that was active before the last promotion.

    Args:
        question: Undo this question's last promotion, instead of the last of all.
        seen: Refuse if these are no longer the question's promoted models.
    """
    workspace = current_workspace()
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


def export_model(name: str, folder: str | Path) -> Path:
    """Write a model into a new folder that transformers and sentence-transformers load, and return the folder."""
    if name.startswith(PREFIX):
        raise InputError(f"{name} was not trained here, so there is nothing to add to what is published.")
    model = find(current_workspace(), name)
    from paraphrase.training import export

    export.export_model(model, Path(folder))
    return Path(folder)


def _activation(workspace: Workspace, question: Question, before: str) -> Activation:
    active, threshold = workspace.models.active(question).name, workspace.scorers.threshold
    in_projects = {project.name: threshold(active, project.name) for project in workspace.store.projects.all()}
    left_behind = None
    with suppress(InputError, UnavailableError):  # a rollback is the way out of a damaged or missing model
        if before != active and (old := threshold(before)).source == "saved":
            left_behind = old.value
    own = {project: value for project, (value, source) in in_projects.items() if source == "project"}
    return Activation(active, question, *threshold(active), own, left_behind)
