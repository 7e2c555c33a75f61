import random
from dataclasses import replace

import pytest

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA, Corpus
from paraphrase.errors import InputError
from paraphrase.scorers.deep.scorer import DeepScorer
from paraphrase.training.deep import DEEP_RECIPES, train_deep
from paraphrase.training.trainer import plan_recipe

WORDS = "the of and to in for that on with as said was he by at from his they have people year first new".split()  # noqa: SIM905


def toy_pairs(_, split):
    """The same words with one changed, or six other words."""
    chance, pairs = random.Random(split), []
    for number in range(40):
        words = chance.sample(WORDS, 12)
        other = words[1:7] if number % 2 else words[6:]
        pairs.append(LabelledPair(Pair(" ".join(words[:6]), " ".join(other)), number % 2))
    return pairs


@pytest.fixture
def train(monkeypatch, tmp_path, workspace, analyser, random_vectors):
    monkeypatch.setitem(CORPORA, "toy", Corpus("toy", "Toy", ("train", "dev"), toy_pairs, built_in=True))
    for name in ("pairwise", "augdeep"):
        schedule = replace(DEEP_RECIPES[name].schedule, epochs=6, batch_size=8)
        monkeypatch.setitem(DEEP_RECIPES, name, replace(DEEP_RECIPES[name], corpora=("toy",), schedule=schedule))

    def run(recipe, folder, **options):
        model = train_deep(recipe, tmp_path / folder, workspace.resources, analyser, random_vectors, **options)
        return DeepScorer(model, analyser, random_vectors)

    return run


def accuracy(scorer):
    unseen = toy_pairs({}, "test")
    verdicts = scorer.score([row.pair for row in unseen]) >= scorer.threshold
    return (verdicts == [row.label for row in unseen]).mean()


def stop_at(step):
    def progress(note, done=0, total=None):
        if (note, done) == ("Training", step):
            raise KeyboardInterrupt

    return progress


def test_the_recipes_for_one_corpus_have_the_papers_settings():
    news, tweets = DEEP_RECIPES["augdeep-msrpc"], DEEP_RECIPES["augdeep-pit"]
    assert (news.schedule.learning_rate, news.dropout, news.design.features) == (0.9, 0.5, (1, 2, 3, 4, 5, 6, 7))
    assert (tweets.schedule.learning_rate, tweets.dropout, tweets.design.features) == (0.7, 0.2, (6, 7))
    papers = [recipe for recipe in DEEP_RECIPES.values() if len(recipe.corpora) == 1]
    assert {(r.schedule.optimiser, r.schedule.both_orders, r.design.extras) for r in papers} == {
        ("adadelta", True, False)
    }


def test_a_recipe_trains_on_vectors_smaller_than_it_reads(train, monkeypatch):
    recipe = DEEP_RECIPES["augdeep-pit"]
    schedule = replace(recipe.schedule, batch_size=8)
    monkeypatch.setitem(DEEP_RECIPES, "augdeep-pit", replace(recipe, corpora=("toy",), schedule=schedule))
    assert recipe.design.word_size == 384  # the random vectors have 128 dimensions
    assert accuracy(train("augdeep-pit", "model")) >= 0.9


def test_a_stopped_run_resumes_to_the_same_weights_and_leaves_only_the_model(train, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train("augdeep", "stopped", progress=stop_at(55))
    steps = []
    resumed = train("augdeep", "stopped", progress=lambda note, done, total: note == "Training" and steps.append(done))

    assert steps == list(range(51, 61))  # after the fifth epoch of six
    assert resumed.signature == train("augdeep", "whole").signature != train("augdeep", "seed", seed=1).signature
    assert {path.name for path in (tmp_path / "stopped").iterdir()} == {
        "model.json",
        "deep.json",
        "weights.safetensors",
    }
    assert accuracy(resumed) >= 0.9


def test_a_model_is_calibrated_to_the_development_pairs_share_of_paraphrases(train, monkeypatch):
    def unsure_labellers(_, split):
        pairs = toy_pairs({}, split)
        return pairs if split == "train" else pairs * 5 + [replace(row, label=1) for row in pairs] * 5

    monkeypatch.setitem(CORPORA, "toy", Corpus("toy", "Toy", ("train", "dev"), unsure_labellers, built_in=True))
    scores = train("pairwise", "model").score([row.pair for row in toy_pairs({}, "dev")])
    assert scores.mean() == pytest.approx(0.75, abs=0.08)


def test_another_recipes_checkpoint_is_not_resumed(train):
    with pytest.raises(KeyboardInterrupt):
        train("augdeep", "shared", progress=stop_at(15))
    assert train("pairwise", "shared").signature == train("pairwise", "alone").signature


@pytest.mark.parametrize("name", ["glove-sample.txt", "word2vec-sample.bin"])
def test_a_model_trained_on_a_vector_file_scores_without_it(mirror, train, tmp_path, name):
    (tmp_path / name).write_bytes((mirror / "vectors" / name).read_bytes())
    scorer = train("augdeep", "model", vectors=tmp_path / name)
    (tmp_path / name).unlink()

    assert f"vectors:{name}" in scorer.signature
    assert accuracy(scorer) >= 0.9
    assert scorer.matrix(Pair("zzyzx the", "zzyzx qwrt")).similarities.tolist() == [[1, 0], [0, 0]]


def test_vectors_of_another_language_are_refused(train, tmp_path):
    (tmp_path / "de.txt").write_text("der 1 2\ndie 3 4\n")
    with pytest.raises(InputError, match=r"de\.txt has none of the corpus's words"):
        train("augdeep", "model", vectors=tmp_path / "de.txt")


def test_an_unknown_recipe_lists_the_known_ones():
    with pytest.raises(InputError, match="augdeep-pit"):
        plan_recipe("deeper")
