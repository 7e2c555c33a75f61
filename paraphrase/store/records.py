"""What the store takes and gives: plain values, with the rules that keep them fit to store."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any, Literal, get_args
from uuid import uuid4

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.files.names import storable

Answer = Literal["same", "different", "unsure", "skip", "undo"]
QueueOrder = Literal["file", "random", "uncertain", "disagreement"]

CORRECTIONS = "corrections"
DEFAULT_ORDER: QueueOrder = "random"
VOTES = ("same", "different", "unsure")
LABELS: dict[str, int] = {"same": 1, "different": 0}
REASONS = ("number", "name", "negation", "order", "extra detail")

MAX_NAME = 100
MAX_NOTE = 2_000
MAX_GUIDELINE = 20_000
MAX_LABELS_PER_PAIR = 20


def answer_for(label: int) -> Answer:
    return "same" if label else "different"


def check_text(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"The {what} has {len(text):,} characters. Shorten it to {limit:,} or fewer.")
    if text != storable(text):
        raise InputError(f"The {what} holds bytes that are not text. Type it again.")


def check_name(name: str, what: str) -> None:
    check_text(name, what, MAX_NAME)
    if not name or name != " ".join(name.split()):
        raise InputError(f"The {what} is empty or has stray spaces. Give one line, with no space at either end.")


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    guideline: str = ""
    queue_order: QueueOrder = DEFAULT_ORDER
    labels_per_pair: int = 1
    overlap_share: float = 0.0  # this share of the pairs gets at least two labels
    blind: bool = True  # the verdict and other people's answers stay hidden until one has answered
    question: Question = "point"
    version: int = 1  # of the settings
    uid: str = field(default_factory=lambda: uuid4().hex)  # outlasts a rename, and is never used twice

    def __post_init__(self) -> None:
        check_name(self.name, "project's name")
        check_text(self.guideline, "guideline", MAX_GUIDELINE)
        for what, value, kind in (("queue order", self.queue_order, QueueOrder), ("question", self.question, Question)):
            if value not in get_args(kind):
                raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(get_args(kind))}.")
        if not (1 <= self.labels_per_pair <= MAX_LABELS_PER_PAIR and 0 <= self.overlap_share <= 1):
            raise InputError(f"Ask for 1 to {MAX_LABELS_PER_PAIR} labels a pair, and an overlap share from 0 to 1.")

    @property
    def overlap_bound(self) -> str:
        """Pairs whose key ends in this or less are in the overlap. Its first digits already give the random order."""
        return f"{round(self.overlap_share * 0xFFFF):04x}"

    def wanted(self, pair_key: str) -> int:
        """How many labels this project asks for on a pair."""
        in_overlap = self.overlap_share > 0 and pair_key[-4:] <= self.overlap_bound
        return max(self.labels_per_pair, 2 if in_overlap else 1)


def project_name(project: str | Project) -> str:
    return project if isinstance(project, str) else project.name


@dataclass(frozen=True, slots=True)
class Event:
    """One entry in the log. "undo" withdraws its annotator's answer or, as an adjudication, the pair's ruling."""

    pair_key: str
    annotator: str
    answer: Answer
    adjudication: bool = False
    note: str | None = None
    reason: str | None = None
    seconds: float | None = None
    model: str | None = None
    probability: float | None = None
    held_out: bool = False
    chosen_by_model: bool = False
    token: str | None = None  # an event whose token is already in the log is not recorded again
    created_at: datetime | None = None  # set by the store

    def restores(self, earlier: "Event") -> bool:
        """Undoing a change sends the earlier answer again. Unlike an answer given afresh, that takes no time."""
        said = attrgetter("answer", "note", "reason")
        return self.seconds is None and said(self) == said(earlier)

    def check(self) -> None:
        check_name(self.annotator, "annotator's name")
        check_text(self.note or "", "note", MAX_NOTE)
        if self.answer not in get_args(Answer) or self.reason not in (None, *REASONS):
            raise InputError(f"Answer one of {', '.join(get_args(Answer))}; a reason is one of {', '.join(REASONS)}.")


@dataclass(frozen=True, slots=True)
class Item:
    """A pair in a project, with everything that stands about it now."""

    key: str
    pair: Pair
    extra: Mapping[str, Any] = field(default_factory=dict)  # the imported file's other columns
    votes: tuple[Event, ...] = ()  # each annotator's same, different or unsure
    ruling: Event | None = None

    def vote_of(self, annotator: str) -> Event | None:
        return next((vote for vote in self.votes if vote.annotator == annotator), None)

    @property
    def label(self) -> int | None:
        """The adjudication, or else the answer of more than half of the annotators. Ties and "unsure" give None."""
        if self.ruling:
            return LABELS.get(self.ruling.answer)
        for answer, count in Counter(vote.answer for vote in self.votes).items():
            if 2 * count > len(self.votes):
                return LABELS.get(answer)
        return None
