from dataclasses import replace

import pytest

import paraphrase
from paraphrase.api.batching import Batcher, score_batched
from paraphrase.core.pair import Pair
from paraphrase.scorers.pipeline import NeuralScorer

FEE = Pair("A fee of £80 is due on arrival.", "On arrival, you pay a charge of £180.")
REPORTS = Pair("Acme shares rose 4% to $21.50 in New York.", "Shares of Acme gained 6% to $21.90 on Nasdaq.")


def asking(model, **fields):
    return NeuralScorer(replace(model, record=replace(model.record, **fields)))


@pytest.fixture
def credulous(tiny_model):
    """A model that finds every pair the same."""
    return replace(tiny_model, record=replace(tiny_model.record, scale=0.1, offset=5.0))


@pytest.mark.parametrize(
    ("pair", "point", "facts"),
    [
        (FEE, 0.1, 0.1),
        (REPORTS, 0.6, 0.1),
        (Pair("It opens on Monday at 9 am.", "It opens on Tuesday at 10 am."), 0.1, 0.1),
        (Pair("The mayor announced the plan on Monday.", "The mayor unveiled the plan on Tuesday."), 0.6, 0.1),
        (Pair("How does COVID-19 spread?", "How is COVID-10 spread?"), 0.6, 0.1),
        (Pair("It costs $4.2 million.", "It costs $4,230,000."), 1, 1),
        (Pair("It costs £80.", "It is not free."), 1, 1),
    ],
)
def test_a_conflict_decides_except_between_two_reports_of_one_point(credulous, pair, point, facts):
    scorers = [asking(credulous, question=question) for question in ("point", "facts", "request")]
    for order in (pair, pair.swapped()):
        assert [round(scorer.score([order])[0], 1) for scorer in scorers] == [point, facts, facts]


def test_score_says_what_it_capped_in_every_face(credulous, workspace, cli, tmp_path, caplog):
    credulous.record.write(credulous.folder)
    pairs = [Pair("It is open.", "It is shut."), *[FEE] * 4]
    assert paraphrase.score(pairs).tolist()[1:] == [0.1] * 4
    assert caplog.messages[-1].startswith("A conflict of values capped 4 scores: pairs[1], where £80 conflicts with")
    assert caplog.messages[-1].endswith("pairs[3], where £80 conflicts with £180; and 1 more.")

    (file := tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, ["ab", *pairs[:2]])), encoding="utf-8")
    assert "capped 1 score: line 3, where £80 conflicts with £180." in cli("score", file).err
    served = score_batched(workspace, Batcher(), pairs[:2])
    assert served.warnings == ["pairs[1]: £80 conflicts with £180."]


def test_two_spellings_of_a_value_score_as_one(tiny_model):
    two, one = (Pair(f"It weighs {weight}.", "The weight is 1,500 grams.") for weight in ("1.5 kg", "1,500 grams"))
    scorer = NeuralScorer(tiny_model)
    assert scorer.score([two]).tolist() == scorer.score([one]).tolist()
    assert scorer.score([Pair("Due 2025-03-04.", "Due 4 March 2025.")])[0] < 1


def test_a_model_from_the_hub_keeps_its_own_scores(credulous):
    scorer = asking(credulous, checks=None, unsure=None)
    assert scorer.score([FEE])[0] > 0.9
    assert "values" not in scorer.signature
