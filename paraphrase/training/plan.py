"""What a training run will do, fixed before it starts: its parent, and a snapshot of the labels in their parts."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from paraphrase.core.decision import Question
from paraphrase.core.messages import counted
from paraphrase.core.pair import LABEL_NAMES, LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, Remedy
from paraphrase.resources import Resources
from paraphrase.scorers.models import Model, Models
from paraphrase.store import Store
from paraphrase.store.records import CORRECTIONS, Project
from paraphrase.training.holdout import FEWEST_HELD_OUT, HOLDOUT_SHARE, enlarged, fraction_of, frozen_holdout, sentences
from paraphrase.training.provenance import Sources, benchmark_tests, restricted_pairs
from paraphrase.training.terms import restricted_by

Part = Literal["train", "calibrate", "holdout"]

FEWEST_LABELS = 20
FEWEST_OF_A_CLASS = 5
CALIBRATION_SHARE = 0.1
ALL_ANSWERED = 0.95


class PlannedLabel(NamedTuple):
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
    rows: list[PlannedLabel] = field(default_factory=list)
    corrections: int = 0  # how many of the rows came from Compare and Errors
    left_out: int = 0  # labels that would leak the holdout into training, or bias it
    question: Question = "point"
    parent_weights: str | None = None  # a restored backup can hold another model of the same name
    restricted_by: list[str] = field(default_factory=list)  # the rows' corpora that bar commercial use
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return str(self.project or self.recipe)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.to_text().encode()).hexdigest()[:16]

    def part(self, part: Part) -> list[LabelledPair]:
        return [LabelledPair(Pair(row.a, row.b), row.label) for row in self.rows if row.part == part]

    def to_text(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_text(cls, text: str) -> "Plan":
        return TypeAdapter(cls).validate_json(text)


def weights_of(model: Model) -> str:
    return model.record.digest or model.record.revision or ""


def plan_project(
    store: Store, models: Models, resources: Resources, project: Project, parent: Model | None, seed: int = 0
) -> Plan:
    """Share out a project's final labels and the corrections, or raise an InputError that says what is lacking."""
    own, notes = learnable(store, resources, project)
    passed_over = {item.id for item in own} | _corrected_on_other_questions(store, models, project.question)
    corrections = [item for item in learnable(store, resources, CORRECTIONS)[0] if item.id not in passed_over]

    # A few pairs of a non-commercial corpus are left out. A project that is mostly such pairs has to learn them.
    restricted = restricted_pairs(resources)
    is_mostly_restricted = 2 * len(_corpora(own, restricted)) > len(own)
    if not (is_mostly_restricted or (parent and restricted_by(parent))):
        if found := _corpora(own + corrections, restricted):
            notes.append(f"Left out, to keep the model free for commercial use: {_tally(found)}.")
        own, corrections = ([i for i in items if sentences(i.pair) not in restricted] for items in (own, corrections))
    if lack := shortfall(project.name, own):
        raise InputError(" ".join([lack, *notes]))

    held, picked = choose_holdout(store, models, project, own)
    learnt = _learnt_by(parent, models)

    def part_of(item: LabelledPair) -> Part | None:
        texts = sentences(item.pair)
        if texts & held:
            return "holdout" if texts <= held and item.id not in picked else None
        unseen = item.id not in picked and texts not in learnt
        return "calibrate" if unseen and fraction_of(item.id) < CALIBRATION_SHARE else "train"

    extra = [item for item in corrections if not sentences(item.pair) & held]
    rows = [PlannedLabel(*item.pair, int(bool(item.label)), part) for item in own if (part := part_of(item))]
    rows += [PlannedLabel(*item.pair, int(bool(item.label)), "train") for item in extra]
    _check_parts(project.name, rows, bool(picked))
    if found := _corpora([item for item in own if part_of(item) in ("train", "calibrate")] + extra, restricted):
        notes.append(f"The model is for non-commercial use only, because its labels include {_tally(found)}.")
    return Plan(
        project=project.name,
        parent=parent.name if parent else None,
        seed=seed,
        rows=rows,
        corrections=len(extra),
        left_out=len(own) + len(corrections) - len(rows),
        question=project.question,
        parent_weights=weights_of(parent) if parent else None,
        restricted_by=sorted(set(found)),
        notes=notes,
    )


def choose_holdout(
    store: Store, models: Models, project: str | Project, labelled: list[LabelledPair]
) -> tuple[set[str], set[str]]:
    """The sentences that are kept from training, and the keys of the pairs that would bias a test."""
    everything = store.labels.final(project)
    pairs = [item.pair for item in everything]

    def picked_among(items: list[LabelledPair]) -> set[str]:
        """Pairs that a model picked are its hardest. They are a fair sample only once the others are answered too."""
        answered = sum(item.label is not None for item in items)
        return store.labels.chosen_by_model(project) if answered < ALL_ANSWERED * len(items) else set()

    held = frozen_holdout(pairs, models)
    picked = picked_among([item for item in everything if sentences(item.pair) <= held])
    tested = sum(sentences(item.pair) <= held and item.id not in picked for item in labelled)
    if tested >= FEWEST_HELD_OUT or len(labelled) < FEWEST_LABELS:
        return held, picked
    picked = picked_among(everything)
    return enlarged(held, pairs, [item.pair for item in labelled if item.id not in picked], models), picked


def learnable(store: Store, resources: Resources, project: str | Project) -> tuple[list[LabelledPair], list[str]]:
    """The final labels that are no benchmark's test pairs, and a note of those that are."""
    tests = benchmark_tests(resources)
    found = _corpora([item for item in store.labels.final(project) if item.label is not None], tests)
    notes = [f"Left out, because a benchmark's test pairs are never learnt: {_tally(found)}."] if found else []
    return [item for item in store.labels.trainable(project) if sentences(item.pair) not in tests], notes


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


def _corrected_on_other_questions(store: Store, models: Models, question: Question) -> set[str]:
    """Whoever tells `neural` that two texts make the same point has not said that they hold the same facts."""
    others = {name for name in models.intact() if models.get(name).record.question != question}
    return {item.key for item in store.labels.items(CORRECTIONS) if any(vote.model in others for vote in item.votes)}


def _corpora(items: list[LabelledPair], sources: Sources) -> list[str]:
    """A corpus's name for each of its pairs among the items."""
    return [sources[texts] for item in items if (texts := sentences(item.pair)) in sources]


def _tally(corpora: list[str]) -> str:
    return ", ".join(f"{counted(count, 'pair')} of {CORPORA[name].title}" for name, count in Counter(corpora).items())


def _learnt_by(parent: Model | None, models: Models) -> set[frozenset[str]]:
    """The pairs that it is too sure of to be calibrated on. What other models learnt does not matter."""
    lineage = models.lineage(parent.name) if parent and parent.name in models.names() else []
    rows = (row for name in lineage for row in models.get(name).labels())
    return {sentences(Pair(row["a"], row["b"])) for row in rows if row["part"] == "train"}


def _check_parts(project: str, rows: list[PlannedLabel], some_were_picked: bool) -> None:
    held = sum(row.part == "holdout" for row in rows)
    if held < FEWEST_HELD_OUT:
        lacking = FEWEST_HELD_OUT - held
        if some_were_picked:
            why = "A pair that a model picked for labelling is no fair test."
            remedy = f"set the queue order to “At random”, and label at least {lacking} more"
        else:
            why = "The others share a sentence with training pairs, or an earlier model has learnt them."
            remedy = f"label up to {math.ceil(lacking / HOLDOUT_SHARE)} more, with sentences of their own"
        raise InputError(
            f"Testing a new model needs {FEWEST_HELD_OUT} held-out pairs, and “{project}” has {held}. {why}",
            Remedy(remedy),
        )
    for label, name in LABEL_NAMES.items():
        if not any(row.part == "train" and row.label == label for row in rows):
            raise InputError(f"Every “{name}” pair of {project} is held out. Label {FEWEST_OF_A_CLASS} more of them.")
