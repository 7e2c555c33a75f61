"""The recipes of `strict`, `intent`, their small versions and `multilingual`."""

import math
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

import paraphrase
from paraphrase.core.pair import Pair
from paraphrase.core.sentences import likeness
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import Related
from paraphrase.scorers.models import SHIPPED, Model, ModelRecord
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.loop import Schedule, fit
from paraphrase.training.provenance import bars_commercial_use
from recipes import corpora, curricula, rule_edits, topics
from recipes.lessons import Lesson, directed, lesson_loss
from recipes.models import RECIPES
from recipes.policy_edits import policy_edits

PAIR = Pair("The parcel is late and open.", "The parcel is late.")


@pytest.mark.parametrize("name", ["strict", "multilingual"])
def test_a_recipe_learns_only_its_free_corpora_and_no_pair_that_is_tested(mirror, workspace, name):
    resources, fetched, recipe = workspace.resources, set(), RECIPES[name]
    watched = SimpleNamespace(fetch=lambda corpus: fetched.add(corpus) or resources.fetch(corpus))
    pairs = [row.pair for row in [*recipe.examples(watched), *recipe.development(resources)]]
    assert fetched <= set(recipe.corpora) and not any(map(bars_commercial_use, recipe.corpora))

    tested = {row.pair.key() for corpus in CORPORA.values() for row in corpus.read(resources, "test")}
    assert tested.isdisjoint(pair.key() for pair in pairs)


def test_each_shipped_transformer_is_what_its_recipe_makes_and_all_are_small():
    models = [Model.read(folder).verified() for folder in SHIPPED.values()]
    for model in (each for each in models if each.record.kind == "transformer"):
        record, recipe = model.record, RECIPES[model.name.removeprefix("general-")]
        fitted = ("created", "recipe", "scale", "offset", "digest", "weights_of", "unsure", "typical_log_odds")
        assert replace(record, **{name: getattr(recipe.record, name) for name in fitted}) == recipe.record
    assert sum(file.stat().st_size for file in Path(paraphrase.__file__).parent.rglob("*.safetensors")) < 60e6


def test_no_request_is_drawn_from_the_third_that_is_held_out(mirror, workspace):
    resources = workspace.resources
    pairs = [row.pair for row in curricula.requests(resources, hard=True)]
    groups = corpora.clinc_intents(resources.fetch("clinc150")) | corpora.stackfaq_questions(
        resources.fetch("stackfaq")
    )
    held_out = {likeness(text) for title, texts in groups.items() if corpora.is_held_out(title) for text in texts}
    assert len(held_out) > 4_000
    assert not [pair for pair in pairs if held_out.issuperset(map(likeness, pair))]


@pytest.mark.parametrize(("pair", "relation"), [(PAIR, "a says more"), (PAIR.swapped(), "b says more")])
def test_a_fuller_text_is_always_taught_not_to_follow_from_the_shorter(pair, relation):
    lessons = set(directed([Related(pair, relation, 1)] * 20))
    assert lessons == {Lesson(PAIR.swapped(), ("neutral",), 1), Lesson(PAIR, ("entailment",), 1)}


def test_a_lesson_costs_the_log_chance_of_its_right_classes_and_of_its_request():
    outputs = torch.tensor([[0.2, 0.5, 0.3, 3.0]]).log()  # so the request's chance is 3/4
    base = SimpleNamespace(classes=["contradiction", "entailment", "neutral"])
    learner = SimpleNamespace(base=base, outputs=lambda pairs: outputs)
    for classes, request, chance in [
        (("entailment",), 1, 0.5 * 0.75),
        (("neutral", "contradiction"), None, 0.5),
        ((), 0, 0.25),
    ]:
        assert lesson_loss(learner, [Lesson(PAIR, classes, request)]).item() == pytest.approx(-math.log(chance))


def test_a_topic_pairs_each_request_with_itself_and_with_the_likest_other():
    topic = [["reset my password", "forgot my login"], ["reset my router"], ["where is my parcel"]]
    labels = {frozenset(row.pair): row.same_request for row in topics.related([topic])}
    assert [pair for pair, label in labels.items() if label] == [frozenset(topic[0])]
    assert labels[frozenset(["reset my password", "reset my router"])] == 0


def test_no_commit_of_the_policy_edits_is_in_both_splits(mirror):
    development, tested = ({row.topic for row in policy_edits(split)} for split in ("dev", "test"))
    assert development and tested and development.isdisjoint(tested)


def test_a_window_keeps_an_edit_and_the_words_beside_it():
    pair = Pair("We ship to Chile, Cuba, Peru and Spain every week.", "We ship to Chile, Peru and Spain every week.")
    assert rule_edits.window(pair, words=2) == ("to Chile, Cuba, Peru and", "to Chile, Peru and")


def test_one_small_adapter_learns_both_questions(tiny_base, tmp_path):
    endings = {"is late": (1, 1), "is lost": (0, 1), "was not open": (0, 0)}
    rows = [
        (Pair(f"{thing} is late.", f"{thing} {ending}"), *answers)
        for thing in ("the order", "the parcel", "a ticket", "echo")
        for ending, answers in endings.items()
    ]
    lessons = [
        Lesson(order, ("entailment",) if facts else ("neutral",), request)
        for pair, facts, request in rows
        for order in (pair, pair.swapped())
    ]
    facts = ModelRecord("transformer", "", 0, str(tiny_base), question="facts", orders="least")
    request = replace(facts, question="request", head="request", orders="mean")
    torch.manual_seed(0)
    learner = AdapterLearner(request, precision="fp32")
    fit(learner, [*lessons, Lesson(PAIR, (), None)], Schedule(60, 1e-2, batch_size=25), loss_of=lesson_loss)
    learner.save(tmp_path)
    pairs, *answers = zip(*rows, strict=True)
    for record, expected in zip((facts, request), answers, strict=True):
        record.write(tmp_path)
        assert (NeuralScorer(Model.read(tmp_path), "fp32").log_odds(pairs) > 0).tolist() == list(expected)
