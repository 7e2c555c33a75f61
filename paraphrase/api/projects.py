"""Find projects, and look after one. A change names the `Project` that was seen, and is refused if that is stale."""

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import Question
from paraphrase.store.records import CORRECTIONS, Project

GUIDELINES: dict[Question, str] = {
    "point": "Same if a reader would take both as reporting the same thing. One may add a minor detail.",
    "facts": "Same only if each follows from the other: nothing is added, dropped or changed.",
    "request": "Same if one answer or action would serve both, however they are worded.",
}
IN_EVERY_GUIDELINE = "A conflicting figure, date, name, role or negation makes them different."


def listed(workspace: Workspace, *, built_in: bool = True) -> list[Project]:
    """Newest first, and last the built-in `corrections`."""
    return [project for project in workspace.store.projects.all() if built_in or project.name != CORRECTIONS]


def as_it_is_now(workspace: Workspace, seen: Project) -> Project:
    """The same project under whatever name it has now. Raises StaleError if it has been deleted."""
    projects = workspace.store.projects
    return projects.get(next((project for project in projects.all() if project.uid == seen.uid), seen))


def guideline(project: Project) -> str:
    """The project's own or, if it has none, its question's."""
    return project.guideline.strip() or f"{GUIDELINES[project.question]} {IN_EVERY_GUIDELINE}"


def rename(workspace: Workspace, seen: Project, name: str) -> Project:
    return workspace.store.projects.rename(seen, " ".join(name.split()))
