"""What can be done with listed pairs: export them, send them to a project, or have pairs like them labelled first."""

from collections.abc import Sequence

from paraphrase.api import corrections
from paraphrase.api.exports import Export
from paraphrase.api.workspace import Workspace
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError
from paraphrase.evaluation.similar import most_similar
from paraphrase.evaluation.traits import TRAITS, by_trait
from paraphrase.evaluation.verdicts import PairSet, Verdicts
from paraphrase.files.writer import CellValue, Columns
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Event, Project

COLUMNS: Columns = {"id": str, "a": str, "b": str, "label": int, "correction": int, "score": float, "paraphrase": bool}
SIMILAR_PAIRS = 50
ERRORS_COMPARED = 200


def table(workspace: Workspace, verdicts: Verdicts, rivals: Sequence[Verdicts], positions: Sequence[int]) -> Export:
    """One rival's scores are `score_b`. Those of several go by their names."""
    pairs, corrected, same = verdicts.pairs, corrections.by_key(workspace), verdicts.same
    others = {f"score_{rival.name if len(rivals) > 1 else 'b'}": (rival.scores, rival.scored) for rival in rivals}

    def row(n: int) -> list[CellValue]:
        item, theirs = pairs.items[n], [float(scores[n]) if scored[n] else None for scores, scored in others.values()]
        correction = corrected.get(pairs.keys[n])
        return [item.id, *item.pair, item.label, correction, float(verdicts.scores[n]), bool(same[n]), *theirs]

    return Export({**COLUMNS, **dict.fromkeys(others, float)}, map(row, positions))


def send(
    workspace: Workspace, pairs: PairSet, positions: Sequence[int], to: str | Project, *, view: str, annotator: str
) -> int:
    """Add pairs to a project unlabelled, and say how many were new there. Test pairs are never trained on."""
    items = [pairs.items[n] for n in positions]
    rows = [NewPair(item.pair, extra={"topic": item.topic} if item.topic else None) for item in items]
    added = workspace.store.imports.add(to, rows, source=f"{view} in {pairs.title}", annotator=annotator).added
    if pairs.is_test_split:
        # An undo by nobody carries the mark without answering or withdrawing anything.
        marks = [Event(item.pair.key(), "(test split)", "undo", held_out=True) for item in items]
        workspace.store.labels.record(to, marks)
    return added


def may_steer_labelling(pairs: PairSet) -> bool:
    """Choosing what to label from test errors would flatter the test figures."""
    return pairs.split not in ("test", "holdout", "all")


def label_similar_first(
    workspace: Workspace,
    verdicts: Verdicts,
    positions: Sequence[int],
    project: Project,
    trait: str | None,
    progress: Progress = silent,
) -> int:
    """Move the unlabelled pairs most like these errors to the front. With a trait, only pairs that have it count."""
    if not may_steer_labelling(verdicts.pairs):
        raise InputError("These pairs are kept for testing. Choose what to label from a development split.")
    wrong, candidates = verdicts.wrong, workspace.store.queue.unfinished(project)
    errors = [verdicts.pairs.texts[n] for n in positions if wrong[n]][:ERRORS_COMPARED]
    if trait in TRAITS:
        candidates = [candidates[n] for n in by_trait(candidates, workspace.analyser.wordnet, progress)[trait]]
    similar = most_similar(errors, candidates, workspace.embedder.sentences, SIMILAR_PAIRS, progress)
    return workspace.store.queue.send_to_front(project, [pair.key() for pair in similar])
