"""Train, list, promote and export models."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase import api
from paraphrase.core.decision import Question
from paraphrase.core.progress import Progress, silent
from paraphrase.library.current import workspace
from paraphrase.training.report import TrainingReport

if TYPE_CHECKING:
    import pandas as pd


def train(
    project: str | None = None,
    *,
    base: str | None = None,
    from_base: bool = False,
    recipe: str | None = None,
    vectors: str | PathLike[str] | None = None,
    resume: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainingReport:
    """Train a new model on a project's labels, and set it against the active one. It is not promoted.

    Bring a file or frame into a project with `import_pairs` first. Training starts from the active model for the
    project's question, from `base` (a model's name, or `hf:NAME_OR_FOLDER`), or with `from_base` from the bare base
    model. Instead of a project, name a `recipe` over public corpora, or `resume` the run that was interrupted.

    The result's `model` is the new scorer's name, and `figures` is what `paraphrase train --json` prints.
    """
    space, file = workspace(), Path(vectors) if vectors else None
    plan = api.train.plan(
        space, project, recipe=recipe, resume=resume, base=base, from_base=from_base, seed=seed, vectors=file
    )
    return api.train.train(space, plan, progress)


def models() -> pd.DataFrame:
    """A row for each model, with its parent, its accuracy on its holdout, and the question that it is `active_for`."""
    import pandas as pd

    return pd.DataFrame([model.to_json() for model in api.models.listed(workspace())])


def promote(name: str) -> api.models.Activation:
    """Let a model give the verdict on its question from now on. The result says which threshold then applies."""
    return api.models.promote(workspace(), name)


def rollback(question: Question | None = None) -> api.models.Activation:
    """Undo the last promotion, or the last for one question: "point", "facts" or "request"."""
    return api.models.rollback(workspace(), question)


def export_model(name: str, folder: str | PathLike[str]) -> Path:
    """Write a model into a new folder that transformers and sentence-transformers load, and return the folder."""
    api.models.export(workspace(), name, Path(folder))
    return Path(folder)
