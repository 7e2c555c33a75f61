"""Train a model, and watch the run."""

from paraphrase.services.workspace import Workspace
from paraphrase.store.records import Project
from paraphrase.training.holdout import frozen_holdout, sentences


def holdout_keys(workspace: Workspace, project: str | Project) -> set[str]:
    """The keys of the project's pairs that are held out of training, or would be once labelled."""
    rows = workspace.store.labels.final(project)
    held = frozen_holdout([row.pair for row in rows], workspace.versions)
    return {row.id for row in rows if sentences(row.pair) <= held}
