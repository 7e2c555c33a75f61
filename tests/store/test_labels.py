from datetime import UTC, datetime, timedelta

import pytest

from paraphrase.api import corrections
from paraphrase.errors import InputError
from paraphrase.store.records import Event
from tests.store.projects import answer, fill, key, number, pair


def finals(store):
    return [example.label for example in store.labels.final("p")]


def test_only_a_majority_of_all_answers_makes_a_label(store):
    cases = {
        "": None,
        "same": 1,
        "different": 0,
        "unsure": None,
        "skip": None,
        "same skip skip": 1,
        "same different": None,
        "same unsure": None,
        "same same unsure": 1,
        "same different different": 0,
        "same unsure unsure": None,
    }
    fill(store, len(cases))
    for n, answers in enumerate(cases):
        for place, given in enumerate(answers.split()):
            answer(store, n, given, f"person {place}")
    assert finals(store) == list(cases.values())
    assert [(number(each.pair), each.label) for each in store.labels.trainable("p")] == [
        (1, 1),
        (2, 0),
        (5, 1),
        (8, 1),
        (9, 0),
    ]


def test_changes_undoing_and_adjudication_only_ever_add_to_the_log(store):
    fill(store, 1)
    steps = [
        ("ann", "same", False, 1),
        ("ann", "different", False, 0),
        ("bob", "same", False, None),
        ("ann", "same", True, 1),
        ("bob", "different", False, 1),
        ("cy", "unsure", True, None),
        ("ann", "undo", True, 0),
        ("bob", "undo", False, 0),
        ("ann", "undo", False, None),
    ]
    for annotator, given, adjudication, label in steps:
        answer(store, 0, given, annotator, adjudication=adjudication)
        assert finals(store) == [label]
    logged = [(event.annotator, event.answer, event.adjudication) for _, event in store.labels.events("p")]
    assert logged == [step[:3] for step in steps]
    assert store.projects.totals("p").finished == 0


def test_an_event_sent_again_is_recorded_once_and_does_not_outrank_a_later_one(store):
    fill(store, 1)
    first, second = Event(key(0), "ann", "same", token="1"), Event(key(0), "ann", "different", token="2")
    for batch in ([first], [first, second, second], [first]):
        store.labels.record("p", batch)
    assert [event.token for _, event in store.labels.events("p")] == ["1", "2"]
    assert finals(store) == [0]


def test_an_event_keeps_its_details_and_a_stray_one_is_handed_back(store):
    fill(store, 1)
    stray = Event(key(9), "ann", "same")
    details = {"note": "100% =sure 😀\n'; --", "reason": "number", "seconds": 1.5, "model": "m", "probability": 0.25}
    assert store.labels.record("p", [stray, Event(key(0), "ann", "same", **details)]) == [stray]
    [(_, event)] = store.labels.events("p")
    assert {name: getattr(event, name) for name in details} == details
    assert event.created_at.tzinfo == UTC and abs(datetime.now(UTC) - event.created_at) < timedelta(minutes=10)


@pytest.mark.parametrize("bad", [{"note": "\0"}, {"note": "\ud800"}, {"note": "x" * 2001}, {"reason": "mood"}])
def test_an_event_that_cannot_be_stored_is_refused(workspace, bad):
    with pytest.raises(InputError):
        answer(workspace.store, 0, "same", **bad)


def test_history_is_one_persons_standing_answers_and_can_be_searched(store):
    fill(store, 4)
    for n, given, annotator in [(0, "same", "ann"), (1, "skip", "ann"), (2, "same", "ann"), (3, "same", "bob")]:
        answer(store, n, given, annotator)
    answer(store, 2, "undo")
    answer(store, 0, "different", note="50% off")

    def history(text=""):
        return [(number(pair), event.answer) for pair, event in store.labels.history("p", "ann", 9, containing=text)]

    assert history() == [(0, "different"), (1, "skip")]
    assert history("TICKET 1") == [(1, "skip")]
    assert history("%") == [(0, "different")]


def test_a_pair_held_out_anywhere_is_trainable_nowhere(store, workspace):
    fill(store, 2)
    answer(store, 0, "same")
    answer(store, 1, "same")
    corrections.save(workspace, pair(0).swapped(), 1, "bob", replacing=None, held_out=True)
    corrections.save(workspace, pair(0), None, "bob", replacing=1)
    corrections.save(workspace, pair(0), 1, "bob", replacing=None)
    assert [each.pair for each in store.labels.trainable("p")] == [pair(1)]
    assert store.labels.trainable("corrections") == []
    assert finals(store) == [1, 1]
