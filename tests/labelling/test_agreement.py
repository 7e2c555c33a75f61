import pytest

from paraphrase.core.pair import Pair
from paraphrase.labelling.agreement import Person, alpha, kappas, needs_ruling, people, ratings
from paraphrase.store.records import Event, Item


def table(**rows):
    """A row of answers for each person, with "." for none."""
    columns = zip(*(row.split() for row in rows.values()), strict=True)
    return [{name: x for name, x in zip(rows, column, strict=True) if x != "."} for column in columns]


def item(ruling=None, seconds=None, **answers):
    votes = tuple(Event("k", name, answer, seconds=seconds) for name, answer in answers.items())
    return Item("k", Pair("a", "b"), votes=votes, ruling=ruling and Event("k", "owner", ruling, adjudication=True))


def test_alpha_matches_krippendorffs_worked_examples():
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: binary data, and nominal with gaps."""
    binary = table(meg="0 1 0 0 0 0 0 0 1 0", owen="1 1 1 0 0 1 0 0 0 0")
    gaps = table(
        a="1 2 3 3 2 1 4 1 2 . . .",
        b="1 2 3 3 2 2 4 1 2 5 . 3",
        c=". 3 3 3 2 3 4 2 2 5 1 .",
        d="1 2 3 3 2 4 4 1 2 5 1 .",
    )
    assert alpha(binary) == pytest.approx(0.095, abs=0.0005)
    assert alpha(gaps) == pytest.approx(0.743, abs=0.0005)


@pytest.mark.parametrize(
    ("counts", "agreed", "kappa"),
    [((20, 5, 10, 15), 0.7, 0.4), ((45, 15, 25, 15), 0.6, 0.1304), ((25, 35, 5, 35), 0.6, 0.2593)],
)
def test_kappa_matches_wikipedias_worked_examples(counts, agreed, kappa):
    cells = [{"a": first, "b": second} for first in "yn" for second in "yn"]
    rated = [cell for cell, count in zip(cells, counts, strict=True) for _ in range(count)]
    between, _ = kappas([*rated, {"a": "y", "c": "n"}])
    assert (between.pairs, between.agreed) == (sum(counts), pytest.approx(agreed))
    assert between.kappa == pytest.approx(kappa, abs=0.00005)


def test_undefined_agreement_is_not_a_number():
    unanimous = table(a="y y n", b="y y .")
    assert (alpha([]), alpha(unanimous), kappas(unanimous)[0].kappa) == (None, None, None)


def test_each_persons_agreement_and_pace_leave_out_unsure_and_breaks():
    items = [
        item(ann="same", bob="same", cy="different", seconds=2),
        item(ann="same", bob="unsure", seconds=3),
        item(ann="different", bob="different", seconds=600),
        item(dee="same"),
    ]
    assert len(ratings(items)) == 2
    assert people(items) == [
        Person("ann", 3, 0, 2 / 3, 20),
        Person("bob", 3, 1, 2 / 3, 20),
        Person("cy", 1, 0, 0, 30),
        Person("dee", 1, 0, None, None),
    ]


def test_differing_and_unsure_answers_need_a_ruling_until_they_have_one():
    assert all(map(needs_ruling, [item(ann="same", bob="different"), item(ann="unsure")]))
    assert not any(map(needs_ruling, [item(ann="same", bob="same"), item("unsure", ann="same", bob="different")]))
