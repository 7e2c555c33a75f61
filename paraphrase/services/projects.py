"""Find projects, and look after one. A change names the `Project` that was seen, and is refused if that is stale."""

from typing import Any

from paraphrase.services.workspace import Workspace
from paraphrase.store.projects import Totals
from paraphrase.store.records import CORRECTIONS, MAX_GUIDELINE, MAX_LABELS_PER_PAIR, MAX_NAME, Project, QueueOrder

__all__ = ["CORRECTIONS", "MAX_GUIDELINE", "MAX_LABELS_PER_PAIR", "MAX_NAME", "Project", "QueueOrder", "Totals"]


def listed(workspace: Workspace, *, built_in: bool = True) -> list[Project]:
    """Newest first, and last the built-in `corrections`."""
    return [project for project in workspace.store.projects.all() if built_in or project.name != CORRECTIONS]


def get(workspace: Workspace, project: str | Project) -> Project:
    """A project as it is now. One that was seen earlier raises StaleError if it has been renamed or deleted."""
    return workspace.store.projects.get(project)


def totals(workspace: Workspace, project: str | Project) -> Totals:
    return workspace.store.projects.totals(project)


def save_settings(workspace: Workspace, seen: Project, **settings: Any) -> Project:
    """Refused if anyone has saved other settings since `seen` was read."""
    return workspace.store.projects.change(seen, **settings)


def rename(workspace: Workspace, seen: Project, name: str) -> Project:
    return workspace.store.projects.rename(seen, " ".join(name.split()))


def delete(workspace: Workspace, seen: Project, holding: Totals) -> None:
    """Refused if the project no longer holds what the person agreed to lose."""
    workspace.store.projects.delete(seen, holding)
