import hashlib
import random
from collections import Counter

import pytest

from paraphrase.api import corrections, train
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError
from paraphrase.store.records import Event
from paraphrase.training.holdout import held_sentences, sentences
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
    return train.plan(workspace, project, **options)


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


def test_the_split_is_the_one_that_the_first_release_made():
    held = ["\n".join(sorted(held_sentences(pairs))) for pairs in SHAPES.values()]
    digests = [hashlib.sha256(text.encode()).hexdigest()[:8] for text in held]
    assert digests == ["8b7af3ae", "b566c9c8", "5c544faf", "e73751bd"]


def test_the_holdouts_keys_are_known_before_any_label(workspace):
    labelled = list(tickets(100))
    workspace.store.projects.create("tickets")
    for pair, _ in labelled:
        workspace.store.labels.record("tickets", [], adding=pair)
    keys = train.holdout_keys(workspace, "tickets")
    label_all(workspace.store, "tickets", labelled)
    assert keys == {row.pair.key() for row in plan(workspace).part("holdout")}


@pytest.mark.parametrize("count", [20, 44])
@pytest.mark.parametrize("seed", range(4))
def test_a_small_project_still_holds_out_ten_pairs_and_says_so_beforehand(workspace, count, seed):
    label_all(workspace.store, "tickets", tickets(count, seed))
    made, project = plan(workspace), workspace.store.projects.get("tickets")
    held = made.part("holdout")
    assert 10 <= len(held) <= count / 2 and len(made.rows) == count
    assert train.readiness(workspace, project).held_out == len(held)
    assert train.holdout_keys(workspace, project) == {row.pair.key() for row in held}


def test_training_waits_while_a_model_picked_nearly_all_the_labelled_pairs(workspace):
    labelled = list(tickets(200))
    label_all(workspace.store, "tickets", labelled[:7])
    label_all(workspace.store, "tickets", labelled[7:44], chosen_by_model=True)
    for pair, _ in labelled[44:]:
        workspace.store.labels.record("tickets", [], adding=pair)
    with pytest.raises(InputError, match=r"needs 10 held-out pairs, and “tickets” has 7.*at least 3 more"):
        plan(workspace)
    assert "has 7" in train.readiness(workspace, workspace.store.projects.get("tickets")).lack


def test_the_holdout_shares_no_sentence_with_training_in_any_spelling(workspace):
    chain = [(Pair(f"Ticket {n}.", f"ticket  {n + 1}"), n % 2) for n in range(120)]
    label_all(workspace.store, "tickets", chain)
    for pair, _ in chain:
        corrections.save(workspace, Pair(pair.a.upper(), "elsewhere"), 0, "ann", replacing=None)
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
        corrections.save(workspace, pair, 1, "ann", replacing=None)
    trained = {row.pair for row in plan(workspace).part("train")}
    assert tuned in trained and tested not in trained


@pytest.mark.parametrize(
    ("question", "learnt"), [("point", ["general", "tfidf"]), ("facts", ["general-strict", "tfidf"])]
)
def test_a_correction_of_another_questions_verdict_is_not_learnt(workspace, question, learnt):
    label_all(workspace.store, "tickets", tickets(40))
    workspace.store.projects.change(workspace.store.projects.get("tickets"), question=question)
    for model in ("general", "general-strict", "general-intent", "tfidf"):
        corrections.save(workspace, Pair(model, "was on the screen"), 1, "ann", replacing=None, model=model)
    assert [row.a for row in plan(workspace).rows if row.b == "was on the screen"] == learnt


def test_imported_test_pairs_are_left_out_in_any_spelling_and_the_plan_says_so(workspace):
    tested = [(Pair(row.pair.b.upper(), row.pair.a), row.label) for row in CORPORA["sample"].read(workspace.resources)]
    label_all(workspace.store, "tickets", tested[:30])
    with pytest.raises(InputError, match=r"Label 20 more.*never learnt: 30 pairs of Sample"):
        plan(workspace)
    label_all(workspace.store, "tickets", tickets(40))
    made = plan(workspace)
    assert {Pair(row.a, row.b) for row in made.rows} == {pair for pair, _ in tickets(40)}
    assert made.notes == ["Left out, because a benchmark's test pairs are never learnt: 30 pairs of Sample."]


def test_a_free_model_learns_no_pair_of_msrpc_unless_that_is_its_project(mirror, workspace):
    news = [(row.pair, row.label) for row in CORPORA["msrpc"].read(workspace.resources, "train")[:60]]
    label_all(workspace.store, "tickets", [*tickets(40), *news[:3]])
    for pair, label in news[3:5]:
        corrections.save(workspace, pair, label, "ann", replacing=None)
    for start in ({"from_base": True}, {"base": "strict"}):
        made = plan(workspace, **start)
        assert (len(made.rows), made.restricted_by) == (40, [])
        assert made.notes == ["Left out, to keep the model free for commercial use: 5 pairs of MSRPC."]
    assert len(plan(workspace).rows) == 45  # `general` is under those terms already

    label_all(workspace.store, "news", news)
    made = plan(workspace, "news", from_base=True)
    assert made.restricted_by == ["msrpc"] and "non-commercial use only" in made.notes[0]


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
