import random
from collections import Counter

import pytest

from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError
from paraphrase.labelling.corrections import correct
from paraphrase.store.records import Event
from paraphrase.training.holdout import held_sentences, sentences
from paraphrase.training.plan import plan_project
from tests.training.tickets import label_all, tickets

chance = random.Random(0)
SHAPES = {
    "separate pairs": [Pair(f"a {n}", f"b {n}") for n in range(1000)],
    "one chain": [Pair(f"s {n}", f"s {n + 1}") for n in range(1000)],
    "answers with their tickets, all linked": [Pair(f"answer {n % 40}", f"ticket {n}") for n in range(960)]
    + [Pair(f"answer {n}", f"ticket {n + 1}") for n in range(40)],
    "a dense tangle": [Pair(*(f"s {n}" for n in chance.sample(range(300), 2))) for _ in range(1000)],
}


def plan(workspace, project="tickets", **options):
    return plan_project(workspace.store, workspace.versions, workspace.resources, project, **options)


def texts(rows):
    return {text for row in rows for text in sentences(row.pair)}


@pytest.mark.parametrize("shape", SHAPES)
def test_about_a_fifth_is_held_out_and_much_is_left_to_train_on(shape):
    pairs = SHAPES[shape]
    held = held_sentences(pairs)
    sides = Counter(len(sentences(pair) & held) for pair in pairs)
    assert 150 <= sides[2] <= 250
    assert sides[0] >= (300 if shape == "a dense tangle" else 650)
    assert held == held_sentences([pair.swapped() for pair in reversed(pairs)])


def test_the_holdout_shares_no_sentence_with_training_in_any_spelling(workspace):
    chain = [(Pair(f"Ticket {n}.", f"ticket  {n + 1}"), n % 2) for n in range(120)]
    label_all(workspace.store, "tickets", chain)
    for pair, _ in chain:
        correct(workspace.store, Pair(pair.a.upper(), "elsewhere"), 0, "ann", model=None, probability=None)
    made = plan(workspace)
    assert made.part("holdout") and made.corrections and made.left_out
    assert not texts(made.part("holdout")) & texts(made.part("train") + made.part("calibrate"))


def test_no_pair_changes_its_part_as_labels_arrive(workspace):
    labelled = list(tickets(150))
    label_all(workspace.store, "tickets", labelled[:60])
    early = plan(workspace)
    label_all(workspace.store, "tickets", labelled[60:])
    assert set(early.rows) < set(plan(workspace).rows)


def test_pairs_that_a_model_picked_are_trained_on_but_never_judge(workspace):
    labelled = list(tickets(200))
    label_all(workspace.store, "tickets", labelled[:60])
    label_all(workspace.store, "tickets", labelled[60:120], chosen_by_model=True)
    for pair, _ in labelled[120:]:
        workspace.store.labels.record("tickets", [Event(pair.key(), "ann", "skip")], adding=pair)
    made, picked = plan(workspace), {pair for pair, _ in labelled[60:120]}
    assert not picked & {row.pair for row in made.part("holdout") + made.part("calibrate")}
    assert picked & {row.pair for row in made.part("train")}


def test_a_corrected_test_pair_is_not_trained_on_even_if_typed_in(workspace):
    label_all(workspace.store, "tickets", tickets(40))
    tested, tuned = (CORPORA["sample"].read(workspace.resources, split)[0].pair for split in ("test", "dev"))
    for pair in (tested, tuned):
        correct(workspace.store, pair, 1, "ann", model=None, probability=None)
    trained = {row.pair for row in plan(workspace).part("train")}
    assert tuned in trained and tested not in trained


@pytest.mark.parametrize(
    ("labelled", "message"),
    [
        (list(tickets(12)), "Label 8 more."),
        ([(pair, 1) for pair, _ in tickets(30)], "Label 5 more, including 5 as “Different meaning”"),
        ([(Pair("the one query", f"ticket {n}"), n % 2) for n in range(60)], "with sentences of their own"),
    ],
)
def test_too_few_labels_are_told_how_many_more(workspace, labelled, message):
    label_all(workspace.store, "tickets", labelled)
    with pytest.raises(InputError, match=message):
        plan(workspace)
