"""A correction of a verdict is an ordinary label in the built-in project."""

from paraphrase.core.pair import Pair
from paraphrase.store import Store
from paraphrase.store.records import CORRECTIONS, LABELS, Event, answer_for


def correct(
    store: Store,
    pair: Pair,
    label: int,
    annotator: str,
    *,
    model: str | None,
    probability: float | None,
    held_out: bool = False,
) -> None:
    """Record a label with the verdict that was shown. A `held_out` pair is never trained on, in any project."""
    event = Event(pair.key(), annotator, answer_for(label), model=model, probability=probability, held_out=held_out)
    store.labels.record(CORRECTIONS, [event], adding=pair)


def undo(store: Store, pair: Pair, annotator: str) -> None:
    store.labels.record(CORRECTIONS, [Event(pair.key(), annotator, "undo")])


def current(store: Store, pair: Pair, annotator: str) -> int | None:
    """This person's correction of the pair: 1, 0, or None if there is none."""
    answers = {
        vote.annotator: vote.answer for item in store.labels.items(CORRECTIONS, [pair.key()]) for vote in item.votes
    }
    return LABELS.get(answers.get(annotator, ""))
