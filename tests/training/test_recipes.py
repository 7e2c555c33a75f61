"""The recipes of `strict`, `intent`, their small versions and `multilingual`."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from paraphrase.core.pair import Pair
from paraphrase.core.sentences import likeness
from paraphrase.corpora import others, topics
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import Related
from paraphrase.scorers.models import ADAPTER_FILE, Model
from paraphrase.scorers.transformer.scorer import NeuralScorer
from paraphrase.scorers.versions import SHIPPED
from paraphrase.training import curricula, distillation
from paraphrase.training.calibration import calibrate_to_accept
from paraphrase.training.distillation import Answers, answers_loss
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.lessons import ANY, Lesson, directed, lesson_loss
from paraphrase.training.loop import Schedule, fit
from paraphrase.training.provenance import bars_commercial_use
from paraphrase.training.recipes import INTENT_FAST, RECIPES, STRICT_FAST

PAIR = Pair("The parcel is late and open.", "The parcel is late.")


@pytest.mark.parametrize("name", ["public", "written", "topical", "strict", "distilled", "strict-fast", "multilingual"])
def test_a_recipe_reads_only_its_free_corpora_and_no_pair_that_is_tested(mirror, workspace, monkeypatch, name):
    monkeypatch.setattr(distillation, "taught", lambda pairs: [Answers(pair, 0.5, 0.5) for pair in pairs])
    resources, fetched, recipe = workspace.resources, set(), RECIPES[name]
    watched = SimpleNamespace(fetch=lambda corpus: fetched.add(corpus) or resources.fetch(corpus))
    pairs = [row.pair for row in [*recipe.examples(watched), *recipe.development(watched).calibration]]
    assert fetched <= set(recipe.corpora) and not any(map(bars_commercial_use, recipe.corpora))

    tested = {row.pair.key() for corpus in CORPORA.values() for row in corpus.read(resources, "test")}
    assert tested.isdisjoint(pair.key() for pair in pairs)


def test_each_shipped_transformer_is_what_its_recipe_makes_and_all_are_small():
    models = [Model.read(folder).verified() for folder in SHIPPED.values()]
    for model in (each for each in models if each.record.kind == "transformer"):
        record, recipe = model.record, RECIPES[model.name.removeprefix("general-")]
        assert replace(record, created="", recipe=None, scale=1, offset=0, digest="", weights_of=None) == recipe.record
    assert sum(file.stat().st_size for folder in SHIPPED.values() for file in folder.iterdir()) < 60e6


def test_no_request_is_drawn_from_the_third_that_is_held_out(mirror, workspace):
    resources = workspace.resources
    pairs = [row.pair for row in curricula.requests(resources)] + distillation.unlabelled(resources)
    groups = others.clinc_intents(resources.fetch("clinc150")) | others.stackfaq_questions(resources.fetch("stackfaq"))
    held_out = {likeness(text) for title, texts in groups.items() if others.is_held_out(title) for text in texts}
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
        (ANY, 0, 0.25),
    ]:
        assert lesson_loss(learner, [Lesson(PAIR, classes, request)]).item() == pytest.approx(-math.log(chance))


def test_a_topic_pairs_each_request_with_itself_and_with_the_likest_other():
    topic = [["reset my password", "forgot my login"], ["reset my router"], ["where is my parcel"]]
    labels = {frozenset(row.pair): row.same_request for row in topics.related([topic])}
    assert [pair for pair, label in labels.items() if label] == [frozenset(topic[0])]
    assert labels[frozenset(["reset my password", "reset my router"])] == 0


def test_one_half_is_put_where_the_stated_share_of_rewordings_reach_it():
    log_odds = np.array([*range(101), *range(-60, 40)]) / 10  # the rewordings run from 0 to 10
    scale, offset = calibrate_to_accept(log_odds, np.array([1] * 101 + [0] * 100), 0.9)
    assert -offset / scale == pytest.approx(1, abs=0.001)


def test_one_small_adapter_learns_both_questions(tiny_base, tmp_path):
    endings = {"is late": (1, 1), "is lost": (0, 1), "was not open": (0, 0)}
    rows = [
        Answers(Pair(f"{thing} is late.", f"{thing} {ending}"), *answers)
        for thing in ("the order", "the parcel", "a ticket", "echo")
        for ending, answers in endings.items()
    ]
    facts, request = (replace(record, base=str(tiny_base), cosine_weight=0) for record in (STRICT_FAST, INTENT_FAST))
    torch.manual_seed(0)
    learner = AdapterLearner(request, precision="fp32")
    fit(learner, rows, Schedule(60, 1e-2, batch_size=12), loss_of=answers_loss)
    learner.save(tmp_path)
    assert (tmp_path / ADAPTER_FILE).exists()
    for record, expected in ((facts, [row.facts for row in rows]), (request, [row.request for row in rows])):
        record.write(tmp_path)
        scores = NeuralScorer(Model.read(tmp_path), "fp32").score([row.pair for row in rows])
        assert scores.round().tolist() == expected
