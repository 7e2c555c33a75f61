"""What a training run will do, fixed before it starts: its parent, and a snapshot of the labels in their parts."""

import json
import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple

from paraphrase.core.pair import LABEL_NAMES, LabelledPair, Pair
from paraphrase.corpora.benchmarks import is_test_pair
from paraphrase.errors import InputError
from paraphrase.resources import Resources
from paraphrase.scorers.versions import Versions
from paraphrase.store import Store
from paraphrase.store.records import CORRECTIONS
from paraphrase.training.holdout import HOLDOUT_SHARE, held_sentences, lot, sentences

Part = Literal["train", "calibrate", "holdout"]

FEWEST_LABELS = 20
FEWEST_OF_A_CLASS = 5
CALIBRATION_SHARE = 0.1
ALL_ANSWERED = 0.95


class Row(NamedTuple):
    a: str
    b: str
    label: int
    part: Part


@dataclass(frozen=True)
class Plan:
    project: str | None = None
    recipe: str | None = None
    parent: str | None = None  # None starts from the bare base model
    seed: int = 0
    vectors: str | None = None  # a GloVe or word2vec file, for paper 2's recipes
    rows: list[Row] = field(default_factory=list)
    corrections: int = 0  # how many of the rows came from Compare and Errors
    left_out: int = 0  # labels that would leak the holdout into training, or bias it

    @property
    def title(self) -> str:
        return str(self.project or self.recipe)

    def part(self, part: Part) -> list[LabelledPair]:
        return [LabelledPair(Pair(row.a, row.b), row.label) for row in self.rows if row.part == part]

    def to_text(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_text(cls, text: str) -> "Plan":
        fields = json.loads(text)
        return cls(**fields | {"rows": [Row(*row) for row in fields["rows"]]})


def plan_project(
    store: Store, versions: Versions, resources: Resources, project: str, *, from_base: bool = False, seed: int = 0
) -> Plan:
    """Share out a project's final labels and the corrections, or raise an InputError that says what is lacking."""
    everything = store.labels.final(project)
    own = store.labels.trainable(project)
    corrections = [item for item in store.labels.trainable(CORRECTIONS) if not is_test_pair(resources, item.pair)]
    if project == CORRECTIONS:
        own, corrections = corrections, []
    if lack := shortfall(project, own):
        raise InputError(lack)

    frozen = {"holdout": set[str](), "train": set[str]()}
    for name in versions.intact():
        for row in versions.get(name).labels():
            frozen["holdout" if row["part"] == "holdout" else "train"] |= sentences(Pair(row["a"], row["b"]))
    held = (held_sentences([item.pair for item in everything]) | frozen["holdout"]) - frozen["train"]

    # Pairs that a model picked are its hardest. They are a fair sample only once all the others are answered too.
    answered = [item.label is not None for item in everything if sentences(item.pair) <= held]
    picked = store.labels.chosen_by_model(project) if sum(answered) < ALL_ANSWERED * len(answered) else set()

    def part_of(item: LabelledPair) -> Part | None:
        texts = sentences(item.pair)
        if texts & held:
            return "holdout" if texts <= held and item.id not in picked else None
        unseen = item.id not in picked and not texts <= frozen["train"]
        return "calibrate" if unseen and lot(item.id) < CALIBRATION_SHARE else "train"

    keys = {item.id for item in own}
    corrections = [item for item in corrections if item.id not in keys]
    rows = [Row(*item.pair, int(bool(item.label)), part) for item in own if (part := part_of(item))]
    extra = [Row(*item.pair, int(bool(item.label)), "train") for item in corrections if not sentences(item.pair) & held]
    _check_parts(project, rows + extra)
    return Plan(
        project=project,
        parent=None if from_base else versions.active().name,
        seed=seed,
        rows=rows + extra,
        corrections=len(extra),
        left_out=len(own) + len(corrections) - len(rows) - len(extra),
    )


def shortfall(project: str, labelled: list[LabelledPair]) -> str | None:
    """How many more labels training needs, if it needs any."""
    counts = Counter(item.label for item in labelled)
    lacking = {name: FEWEST_OF_A_CLASS - counts[c] for c, name in LABEL_NAMES.items() if counts[c] < FEWEST_OF_A_CLASS}
    more = max(FEWEST_LABELS - len(labelled), sum(lacking.values()))
    if more <= 0:
        return None
    among = " and ".join(f"{count} as “{name}”" for name, count in lacking.items())
    return (
        f"Training needs {FEWEST_LABELS} final labels, with {FEWEST_OF_A_CLASS} of each answer, and “{project}” has "
        f"{len(labelled):,}. Label {more} more{f', including {among}' if among else ''}."
    )


def _check_parts(project: str, rows: list[Row]) -> None:
    if not any(row.part == "holdout" for row in rows):
        raise InputError(
            f"No labelled pair of {project} can be held out to test the new model: each shares a sentence with the "
            f"training pairs. Label about {math.ceil(3 / HOLDOUT_SHARE)} more, with sentences of their own."
        )
    for label, name in LABEL_NAMES.items():
        if not any(row.part == "train" and row.label == label for row in rows):
            raise InputError(f"Every “{name}” pair of {project} is held out. Label {FEWEST_OF_A_CLASS} more of them.")
