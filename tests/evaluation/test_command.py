import csv
import json

import pytest

from paraphrase.core.pair import Pair
from paraphrase.evaluation.papers import published

# tfidf scores the same words 1 and no shared word 0.
ROWS = """a,b,label,topic
The parcel is late.,The parcel is late!,1,post
The dog chased the cat.,The cat chased the dog.,0,pets
Prices fell.,Goods got cheaper.,1,shops
Prices fell.,Rain is coming.,0,shops
Dogs bark.,The lift is broken.,0,pets
Nobody labelled this.,Nor this.,,post
,No first sentence.,1,post
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(ROWS)
    return path


def report(cli, *arguments):
    result = cli("evaluate", *arguments, "--scorer", "tfidf", "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_a_file_is_measured_and_every_row_is_accounted_for(cli, file):
    found = report(cli, file)
    expected = {"pairs": 5, "positives": 2, "accuracy": 0.6, "precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert found | expected | {"threshold": 0.7, "unlabelled": 1} == found
    assert found["balanced_accuracy"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert found["confusion"] == {"true_negatives": 2, "false_positives": 1, "false_negatives": 1, "true_positives": 1}
    assert "against" not in found
    assert found["signature"].startswith("tfidf|")
    assert found["rejected"] == [{"line": 8, "cause": "the first sentence is empty"}]
    assert found["always_yes"]["accuracy"] == 0.4
    assert {topic["name"]: topic["errors"] for topic in found["topics"]} == {"pets": 1, "post": 0, "shops": 1}
    assert {row["name"]: row["pairs"] for row in found["slices"]}["Same words, other order"] == 1


def test_the_text_report_says_what_was_left_out(cli, file):
    result = cli("evaluate", file, "--scorer", "tfidf", "--against", "tfidf", "--threshold", "0")
    assert "Line 8" in result.err
    assert ["Balanced", "accuracy", "0.500", "0.583"] in [line.split()[:4] for line in result.out.splitlines()]
    assert "1 of 6 pairs have no label" in result.err
    assert "Only tfidf is right on 1 pairs, and only tfidf on 2: within noise" in result.out


def test_the_paired_test_is_the_first_scorer_minus_the_second(cli, file):
    found = report(cli, file, "--against", "tfidf", "--threshold", "0")
    assert (found["accuracy"], found["against"]["accuracy"]) == (0.4, 0.6)
    assert found["paired"]["difference"] == pytest.approx(-0.2)


def test_a_saved_threshold_is_used_and_an_undefined_figure_is_null(cli, workspace, tmp_path):
    (file := tmp_path / "negatives.csv").write_text("a,b,label\nPrices fell.,Prices rose.,0\nDogs bark.,Cats purr.,0\n")
    workspace.scorers.save_threshold("tfidf", 0.99)
    found = report(cli, file)
    assert (found["threshold"], found["accuracy"], found["f1"], found["auc"]) == (0.99, 1, None, None)


def test_fresh_replaces_a_cached_score(cli, workspace, file):
    signature = workspace.scorers.get("tfidf").signature
    workspace.predictions.keep(signature, {Pair("Prices fell.", "Goods got cheaper.").key(): 1.0})
    assert (report(cli, file)["recall"], report(cli, file, "--fresh")["recall"]) == (1, 0.5)


def test_the_report_says_when_scores_were_stored_ones(cli, file):
    assert [report(cli, file, *options)["stored"] for options in ([], [], ["--fresh"])] == [0, 5, 0]
    assert "stored predictions were used for 5 of 5 pairs" in cli("evaluate", file, "--scorer", "tfidf").out
    assert "stored" not in cli("evaluate", file, "--scorer", "tfidf", "--fresh").out


def test_the_papers_figure_stands_beside_ours_on_its_test_split_alone(mirror, cli):
    out = cli("evaluate", "trec9", "--scorer", "tfidf").out
    accuracy = next(line.split() for line in out.splitlines() if line.startswith("Accuracy"))
    assert accuracy[-2:] == ["0.475", "0.500"]  # paper 1's table III, then always yes
    assert "CosSim in paper 1" in out
    assert "228 TREC-9 pairs are unpublished" in out
    assert report(cli, "trec9", "--split", "dev")["published"] is None


def test_a_model_from_a_papers_recipe_has_the_papers_figure_on_the_corpus_that_it_learnt():
    paper = published("pit", "augdeep-pit-1", recipe="augdeep-pit")
    assert (paper.figures["f1"], paper.caveats) == (0.751, [])
    assert published("msrpc", "augdeep-pit-1", recipe="augdeep-pit") is None


def test_errors_writes_the_misjudged_pairs_as_a_file_that_can_be_measured_again(cli, file, tmp_path):
    assert "misjudged" not in report(cli, file, "--errors", tmp_path / "errors.csv")
    with (tmp_path / "errors.csv").open(encoding="utf-8-sig") as written:
        rows = [(row["a"], row["label"], round(float(row["score"])), row["id"]) for row in csv.DictReader(written)]
    assert rows == [("Prices fell.", "1", 0, "4"), ("The dog chased the cat.", "0", 1, "3")]
    assert report(cli, tmp_path / "errors.csv")["accuracy"] == 0


@pytest.mark.parametrize(
    ("floors", "code", "message"),
    [
        (["accuracy=0.6"], 0, ""),
        (["Balanced-Accuracy=0.5", "F1=0.51"], 1, "f1 is 0.5, which is under 0.51"),
        (["pearson=0"], 1, "pearson is undefined"),
    ],
)
def test_fail_under_exits_1_below_a_figure_and_still_reports(cli, file, floors, code, message):
    result = cli("evaluate", file, "--scorer", "tfidf", "--json", *(f"--fail-under={floor}" for floor in floors))
    assert (result.code, json.loads(result.out)["pairs"]) == (code, 5)
    assert message in result.err


def test_the_everyday_suite_is_reported_by_kind(cli):
    kinds = {kind["name"]: kind for kind in report(cli, "everyday")["topics"]}
    assert (kinds["plain: swapped role"]["pairs"], kinds["plain: no change"]["errors"]) == (18, 0)


def test_pit_has_pearsons_r_and_leaves_debatable_pairs_out_of_the_rest(mirror, cli):
    found = report(cli, "pit")
    assert (found["pairs"], found["positives"], found["unlabelled"]) == (838, 175, 134)
    assert 0.3 < found["pearson"] < 0.7


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["mrpc"], "msrpc, pit"),
        (["sample", "--split", "train"], "Choose from dev, test"),
        (["sample", "--threshold", "nan"], "between 0 and 1"),
        (["sample", "--against", "bert"], "no scorer named 'bert'"),
        (["sample", "--a", "first"], "is a corpus"),
        (["msrpc"], "data fetch msrpc"),
        (
            ["sample", "--against", "augdeep-pit"],
            "is a recipe, not a scorer. Train a model from it",
        ),
        (["sample", "--against", "augdeep-pit"], "is a recipe, not a scorer. Train a model from it"),
        (["sample", "--fail-under", "f1"], "from 0 to 1"),
        (["sample", "--fail-under", "f1=80"], "from 0 to 1"),
        (["sample", "--fail-under", "f1=nan"], "from 0 to 1"),
        (["sample", "--fail-under", "0.8"], "give one of accuracy"),
        (["sample", "--fail-under", "calibration_error=0.1"], "give one of accuracy"),
        (["FILE", "--errors", "FILE"], "is a file being read"),
        (["FILE", "--split", "dev"], "Leave out the split"),
        (["FILE", "--a", "a", "--b", "b", "--label", "none"], "no labelled pairs"),
    ],
)
def test_bad_input_gets_one_message_with_a_remedy(cli, file, arguments, advice):
    result = cli("evaluate", *(file if word == "FILE" else word for word in arguments), "--scorer", "tfidf", "--json")
    assert (result.code, result.out) == (2, "")
    assert advice in result.err
