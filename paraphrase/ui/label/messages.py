"""What the card sends, and how it is recorded."""

from itertools import groupby

from pydantic import BaseModel, Field, ValidationError

from paraphrase.errors import InputError
from paraphrase.store import Store
from paraphrase.store.records import Answer, Event

HISTORY_PAGE = 20


class Message(BaseModel):
    id: str = ""
    attempt: float = 0
    annotator: str = ""  # whose outbox this is; labels are stored under the visitor's name, never this one
    project: int = 0
    events: list[dict[str, object]] = []
    history: int = Field(default=HISTORY_PAGE, ge=1, le=1_000_000)
    search: str = ""
    revisit: str = ""  # changes each time that the skipped pairs are asked for


class _Letter(BaseModel):
    project: int
    token: str = Field(pattern=r"^[\d-]{7,50}$")
    pair_key: str = Field(pattern=r"^[0-9a-f]{32}$")
    answer: Answer
    note: str | None = None
    reason: str | None = None
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    model: str | None = Field(None, pattern=r"^[^\x00]{1,200}$")
    probability: float | None = Field(None, ge=0, le=1)
    chosen_by_model: bool = False


def record(store: Store, annotator: str, message: Message) -> str:
    """Commit a message's answers. Returns why any were refused: one bad answer never holds up those behind it."""
    causes, sound = [], []
    for fields in message.events:
        try:
            letter = _Letter.model_validate(fields)
            event = Event(annotator=annotator, **letter.model_dump(exclude={"project"}))
            event.check()
            sound.append((letter.project, event))
        except (ValidationError, InputError):
            causes.append("it arrived damaged")
    names = {project.id: project.name for project in store.projects.all()} if sound else {}
    for project, group in groupby(sound, lambda entry: entry[0]):
        events = [event for _, event in group]
        lost = store.labels.record(names[project], events) if project in names else events
        causes += ["its pair has been removed from the project"] * len(lost)
    if not causes:
        return ""
    which = "An answer was not saved:" if len(causes) == 1 else f"{len(causes)} answers were not saved. For the first,"
    return f"{which} {causes[0]}."
