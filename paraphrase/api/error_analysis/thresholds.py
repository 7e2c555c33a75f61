"""Save a threshold that was fitted on some pairs: a project's for that project alone, any other for the model."""

from dataclasses import replace

import numpy as np

from paraphrase.api import projects
from paraphrase.api.error_analysis import sources
from paraphrase.api.workspace import Workspace
from paraphrase.errors import InputError, Remedy, StaleError
from paraphrase.evaluation.verdicts import Mask, PairSet, Verdicts
from paraphrase.training.holdout import sentences
from paraphrase.training.provenance import benchmark_tests


def trying(verdicts: Verdicts, threshold: float, held: Mask) -> Verdicts:
    """The verdicts at a threshold that may be saved, so without the `held` pairs, unless there are no others."""
    has_others = (verdicts.scored & ~held).any()
    scores = np.where(held, np.nan, verdicts.scores) if has_others else verdicts.scores
    return replace(verdicts, scores=scores, threshold=threshold)


def save(workspace: Workspace, seen: Verdicts) -> None:
    """Keep `seen.threshold`. Refused if it was chosen on the verdict of any pair that is kept for testing."""
    project = _unchanged_project(workspace, seen)
    held = held_out(workspace, seen.pairs)
    if held.all():
        raise InputError(
            "These pairs are kept for testing. A threshold chosen on them would flatter the test figures, so it cannot "
            "be saved from here.",
            Remedy("choose it on a development split"),
        )
    if (held & seen.scored).any():
        cause = "Some of these pairs are kept for testing, and the figures that you saw included them."
        raise StaleError(cause, Remedy("check the figures without them, and save again"))
    workspace.scorers.save_threshold(seen.name, seen.threshold, project)


def can_forget(seen: Verdicts) -> bool:
    """From a project only its own threshold can be changed, never the one that other projects share."""
    return seen.applied.source == ("project" if seen.pairs.project else "saved")


def forget(workspace: Workspace, seen: Verdicts) -> None:
    if can_forget(seen):
        workspace.scorers.save_threshold(seen.name, None, _unchanged_project(workspace, seen))


def _unchanged_project(workspace: Workspace, seen: Verdicts) -> str | None:
    project = workspace.store.projects.get(seen.pairs.project).name if seen.pairs.project else None
    if (model := workspace.scorers.get(seen.name).name) != seen.scorer.name:
        raise StaleError(f"{seen.name} is now the model {model}, not {seen.scorer.name}, so nothing was saved.")
    if (applied := workspace.scorers.threshold(seen.name, project)) != seen.applied:
        raise StaleError(f"The threshold was changed to {applied.value:.2f} elsewhere, so nothing was saved.")
    return project


def held_out(workspace: Workspace, pairs: PairSet) -> Mask:
    """Which of the pairs are kept for testing."""
    if pairs.corpus:
        return np.full(len(pairs.keys), pairs.is_test_split)
    # A file may be a copy of a test split, or a project's export.
    owners = [pairs.project] if pairs.project else projects.listed(workspace)
    held = set[str]().union(*(sources.held_out(workspace, project) for project in owners))
    tests = benchmark_tests(workspace.resources)
    return np.array([pair.key() in held or sentences(pair) in tests for pair in pairs.texts], dtype=bool)
