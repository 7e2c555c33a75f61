"""Correct a verdict. The correction is an ordinary label in the built-in project, or a ruling in the pair's own."""

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import is_test_pair
from paraphrase.errors import Remedy, StaleError
from paraphrase.store.records import CORRECTIONS, LABELS, Event, Item, Project, answer_for, project_name


def current(workspace: Workspace, pair: Pair, annotator: str, project: str | Project = CORRECTIONS) -> int | None:
    """This person's correction or, in any other project, the pair's ruling: 1, 0, or None if there is none."""
    item = workspace.store.labels.item(project, pair.key())
    return _correction(item, annotator, project) if item else None


def by_key(workspace: Workspace) -> dict[str, int | None]:
    """The final label of each corrected pair, by `Pair.key()`."""
    return {item.key: item.label for item in workspace.store.labels.items(CORRECTIONS)}


def save(
    workspace: Workspace,
    pair: Pair,
    label: int | None,
    annotator: str,
    *,
    replacing: int | None,
    model: str | None = None,
    score: float | None = None,
    held_out: bool = False,
    project: str | Project = CORRECTIONS,
) -> None:
    """Record `label`, or with None withdraw it, beside the `model` and `score` that were on screen.

    `replacing` is what `current` gave when the screen was drawn. A `held_out` pair is never trained on, in any
    project, and a benchmark's test pair is always one.
    """
    is_ruling = project_name(project) != CORRECTIONS
    is_new_label = label is not None and not is_ruling
    event = Event(
        pair.key(),
        annotator,
        "undo" if label is None else answer_for(label),
        adjudication=is_ruling,
        model=model,
        probability=score,
        held_out=held_out or (is_new_label and is_test_pair(workspace.resources, pair)),
    )

    def check(item: Item) -> None:
        if _correction(item, annotator, project) not in (replacing, label):
            cause = "This pair's label was changed elsewhere, so yours was not saved."
            raise StaleError(cause, Remedy("look at it again"))

    if workspace.store.labels.record(project, [event], adding=pair if is_new_label else None, check=check):
        raise StaleError(f"This pair is no longer in {project_name(project)!r}, so nothing was saved.")


def _correction(item: Item, annotator: str, project: str | Project) -> int | None:
    event = item.vote_of(annotator) if project_name(project) == CORRECTIONS else item.ruling
    return LABELS.get(event.answer) if event else None
