"""Find projects, and look after one. A change names the `Project` that was seen, and is refused if that is stale."""

from typing import Any

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import Question
from paraphrase.store.imports import Import, Undone
from paraphrase.store.projects import Totals
from paraphrase.store.records import CORRECTIONS, MAX_GUIDELINE, MAX_LABELS_PER_PAIR, MAX_NAME, Project, QueueOrder

__all__ = [
    "CORRECTIONS",
    "MAX_GUIDELINE",
    "MAX_LABELS_PER_PAIR",
    "MAX_NAME",
    "Import",
    "Project",
    "QueueOrder",
    "Totals",
]

GUIDELINES: dict[Question, str] = {
    "point": "Same if a reader would take both as reporting the same thing. One may add a minor detail.",
    "facts": "Same only if each follows from the other: nothing is added, dropped or changed.",
    "request": "Same if one answer or action would serve both, however they are worded.",
}
IN_EVERY_GUIDELINE = "A conflicting figure, date, name, role or negation makes them different."


def listed(workspace: Workspace, *, built_in: bool = True) -> list[Project]:
    """Newest first, and last the built-in `corrections`."""
    return [project for project in workspace.store.projects.all() if built_in or project.name != CORRECTIONS]


def get(workspace: Workspace, project: str | Project) -> Project:
    """A project as it is now. One that was seen earlier raises StaleError if it has been renamed or deleted."""
    return workspace.store.projects.get(project)


def guideline(project: Project) -> str:
    """The project's own or, if it has none, its question's."""
    return project.guideline.strip() or f"{GUIDELINES[project.question]} {IN_EVERY_GUIDELINE}"


def totals(workspace: Workspace, project: str | Project) -> Totals:
    return workspace.store.projects.totals(project)


def imports(workspace: Workspace, project: Project) -> list[Import]:
    return workspace.store.imports.all(project)


def undo_import(workspace: Workspace, project: Project, entry: Import) -> Undone:
    return workspace.store.imports.undo(project, entry.id)


def save_settings(workspace: Workspace, seen: Project, **settings: Any) -> Project:
    """Refused if anyone has saved other settings since `seen` was read."""
    return workspace.store.projects.change(seen, **settings)


def rename(workspace: Workspace, seen: Project, name: str) -> Project:
    return workspace.store.projects.rename(seen, " ".join(name.split()))


def delete(workspace: Workspace, seen: Project, holding: Totals) -> None:
    """Refused if the project no longer holds what the person agreed to lose."""
    workspace.store.projects.delete(seen, holding)
