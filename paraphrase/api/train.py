"""Train a model, in this process or in one of its own, and watch the run."""

from dataclasses import dataclass
from pathlib import Path

from paraphrase.api import models
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.messages import explain
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError, ParaphraseError, Remedy
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer.hub import PREFIX
from paraphrase.store.records import Project
from paraphrase.training.holdout import sentences
from paraphrase.training.plan import Plan, choose_holdout, learnable, plan_project, weights_of
from paraphrase.training.report import TrainingReport
from paraphrase.training.runs import Run


@dataclass(frozen=True)
class Readiness:
    same: int
    different: int
    held_out: int
    lack: str | None  # what is needed before training can start
    notes: list[str]  # on labels that do not count


def train(
    project: str | None = None,
    *,
    base: str | None = None,
    from_base: bool = False,
    recipe: str | None = None,
    vectors: str | Path | None = None,
    resume: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainingReport:
    """Train a new model, and set it against the active one. It is not promoted.

    The result's `model` is the new scorer's name, and `figures` is what `paraphrase train --json` prints.

    Args:
        project: Learn this project's labels and the corrections. Import a file into a project first.
        base: Start from this model, or from hf:NAME_OR_FOLDER. By default, the active one for the project's question.
        from_base: Start from the bare base model, without MSRPC and its licence.
        recipe: Train on public corpora instead of a project: augdeep, general, ...
        vectors: A file of GloVe or word2vec vectors, for paper 2's recipes.
        resume: Take up the run that was interrupted.
        seed: For everything that is random in the run.
    """
    workspace, file = current_workspace(), Path(vectors) if vectors else None
    planned = plan(
        workspace, project, recipe=recipe, resume=resume, base=base, from_base=from_base, seed=seed, vectors=file
    )
    return run(workspace, planned, progress)


def readiness(workspace: Workspace, project: Project) -> Readiness:
    """What training from the active model would have to work with."""
    store, models, resources = workspace.store, workspace.models, workspace.resources
    labelled, notes = learnable(store, resources, project)
    same = sum(row.label == 1 for row in labelled)
    different = len(labelled) - same
    try:
        planned = plan_project(store, models, resources, project, _first_parent(workspace, project))
    except InputError as error:
        return Readiness(same, different, 0, explain(error), notes)
    return Readiness(same, different, len(planned.part("holdout")), None, planned.notes)


def starting_points(workspace: Workspace, project: Project) -> list[str]:
    """The models that training can start from, with the active one for the project's question first."""
    models = workspace.models
    ours = [name for name in models.intact() if models.get(name).record.kind != "deep"]
    added = [name for name in workspace.scorers.names() if name.startswith(PREFIX)]
    return list(dict.fromkeys([models.promotions(project.question)[-1], *ours, *added]))


def holdout_keys(workspace: Workspace, project: str | Project) -> set[str]:
    """The keys of the project's pairs that are held out of training, or would be once labelled."""
    rows = workspace.store.labels.final(project)
    labelled, _ = learnable(workspace.store, workspace.resources, project)
    held, _ = choose_holdout(workspace.store, workspace.models, project, labelled)
    return {row.id for row in rows if sentences(row.pair) <= held}


def plan(
    workspace: Workspace,
    project: str | Project | None = None,
    *,
    recipe: str | None = None,
    resume: bool = False,
    base: str | None = None,
    from_base: bool = False,
    seed: int = 0,
    vectors: Path | None = None,
) -> Plan:
    """Fix what a run will do. `base` is the model to start from: by default the active one for the project."""
    if [project is not None, recipe is not None, resume].count(True) != 1:
        raise InputError(
            "Say one thing to train.",
            Remedy("name a project", ("project",)),
            Remedy("a recipe", ("recipe",)),
            Remedy("take up the last run", ("resume",)),
        )
    if (base is not None or from_base) and project is None:
        raise InputError("Only a project's training takes a model to start from.", Remedy("name one", ("project",)))
    if base is not None and from_base:
        raise InputError(f"Training cannot start both from {base} and from the bare base model. Choose one.")
    if vectors and recipe is None:
        raise InputError("Only paper 2's recipes take vectors.", Remedy("name one", ("recipe",)))
    if not 0 <= seed <= 2**31:
        raise InputError(f"A seed lies between 0 and {2**31}, and {seed} does not.")

    if recipe is not None:
        from paraphrase.training.trainer import plan_recipe

        return plan_recipe(recipe, seed, vectors)
    if project is None:
        return _unfinished(workspace)
    chosen, parent = workspace.store.projects.get(project), None
    if not from_base:
        parent = workspace.models.active(chosen.question) if base is None else models.find(workspace, base)
        if parent.verified().record.kind == "deep":
            raise InputError(f"{base} is one of paper 2's networks, which only a recipe trains. Choose a transformer.")
    return plan_project(workspace.store, workspace.models, workspace.resources, chosen, parent, seed)


def run(workspace: Workspace, planned: Plan, progress: Progress = silent) -> TrainingReport:
    """Train in this process. Pages see the run as they see one that they launched."""
    with workspace.runs.running(planned, progress) as reporter:
        model = workspace.trainer.run(planned, reporter)
    report = models.report_of(workspace, model)
    assert report
    return report


def launch(workspace: Workspace, project: Project, base: str | None) -> None:
    """Train in a process of its own, from `base` or, with None, from the bare base model."""
    workspace.runs.launch(plan(workspace, project, base=base, from_base=base is None))


def why_not_resumable(workspace: Workspace) -> str | None:
    try:
        _unfinished(workspace)
    except ParaphraseError as error:
        return error.cause
    return None


def resume(workspace: Workspace, seen: Run) -> None:
    workspace.runs.expect(seen)
    workspace.runs.launch(_unfinished(workspace))


def _first_parent(workspace: Workspace, project: Project) -> Model | None:
    """None if the active model is damaged: the page must still open, to roll it back."""
    name = workspace.models.promotions(project.question)[-1]
    return workspace.models.get(name) if name in workspace.models.intact() else None


def _unfinished(workspace: Workspace) -> Plan:
    unfinished = workspace.runs.unfinished()
    if unfinished.parent is None:
        return unfinished
    try:
        is_there = unfinished.parent_weights in (None, weights_of(models.find(workspace, unfinished.parent).verified()))
    except ParaphraseError:
        is_there = False
    if not is_there:
        cause = f"The run cannot be resumed: {unfinished.parent}, from which it started, is gone or has changed."
        raise InputError(cause, Remedy("train afresh", ("project",), unfinished.project))
    return unfinished
