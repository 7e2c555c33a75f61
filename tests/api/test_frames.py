import numpy as np
import pandas as pd
import polars as pl
import pytest

import paraphrase
from paraphrase import export, import_pairs, score
from paraphrase.errors import InputError
from tests.duplicates import fakes
from tests.support import CASES

TEXTS = {
    "old": ["The shop is open.", None, "The shop is open.", "Only one side", None],
    "new": ["The shop is open!", None, "Rain fell.", "", None],
}


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda texts: pd.DataFrame(texts, index=[9, 9, 1, 2, 3]).convert_dtypes(),
        pl.DataFrame,
        pl.LazyFrame,
        lambda texts: zip(*texts.values(), strict=True),
    ],
)
def test_scores_line_up_with_the_rows_and_a_bad_one_is_nan_only_on_request(make):
    scores = score(make(TEXTS), "tfidf", bad_rows="nan")
    np.testing.assert_allclose(scores, [1, np.nan, 0, np.nan, np.nan], atol=1e-6)
    with pytest.raises(InputError, match=r"^pairs\[1\]: "):
        score(make(TEXTS), "tfidf")


@pytest.mark.parametrize(
    "make", [list, tuple, iter, np.array, lambda pairs: np.array(pairs, dtype=object), pd.Series, pd.DataFrame]
)
def test_pairs_in_any_container_give_an_array_and_none_give_an_empty_one(make):
    pairs = [("It rains.", "It rains."), ("It rains.", "Prices fell.")]
    for count in (2, 0):
        scores = score(make(pairs[:count]), "tfidf")
        assert (type(scores), scores.dtype, scores.round(2).tolist()) == (np.ndarray, np.float64, [1, 0][:count])


@pytest.mark.slow
def test_a_hugging_face_data_set_is_read_with_the_names_of_its_labels():
    import datasets

    rows = {"sentence1": ["It rains.", "Left out.", "It rains."], "sentence2": ["Prices fell.", "x", "It rains."]}
    data = datasets.Dataset.from_dict(rows | {"label": [1, 0, 0]})
    data = data.cast_column("label", datasets.ClassLabel(names=["entailment", "not_entailment"])).select([2, 0])
    for source in (data, data.with_format("pandas"), data.to_iterable_dataset()):
        assert score(source, "tfidf").round(2).tolist() == [1, 0]
    with pytest.raises(InputError, match="'entailment', 'not_entailment'"):
        import_pairs(data, "p")
    with pytest.warns(UserWarning, match="different meaning: 'not_entailment'"):
        import_pairs(data, "p", same="entailment")
    assert export("p")["label"].tolist() == [1, 0]
    with pytest.raises(InputError, match="a data set's split"):
        score(datasets.DatasetDict(train=data), "tfidf")


def test_a_file_is_scored_and_its_bad_row_is_named_by_line():
    assert np.isnan(score(CASES / "one-bad-row.csv", "tfidf", bad_rows="nan")).tolist() == [False, True, False]
    with pytest.raises(InputError, match=r"one-bad-row.csv, line 3: The second sentence is empty.*bad_rows='nan'"):
        score(str(CASES / "one-bad-row.csv"), "tfidf")
    assert score(pd.DataFrame(TEXTS)[:0], "tfidf").shape == (0,)


def test_a_frame_goes_into_a_project_and_comes_back(tmp_path):
    frame = pl.DataFrame({"id": ["007", "008"], "premise": ["It rains", "NA"], "hypothesis": ["It is wet", "None"]})
    frame = frame.with_columns(label=pl.Series([0, None]))
    with pytest.raises(InputError, match="means the same with same="):
        import_pairs(frame, "p")
    assert repr(import_pairs(frame, "p", same=0)) == "p: 2 pairs added, 1 label imported."
    expected = [("It rains", "It is wet", 1, "007"), ("NA", "None", None, "008")]
    assert export("p", polars=True).rows() == expected
    assert export("p")["label"].tolist() == [1, pd.NA]
    assert pl.read_parquet(export("p", tmp_path / "p.parquet")).rows() == expected
    assert export("p", events=True)["answer"].tolist() == ["same"]
    assert import_pairs([("a", "b", True), ("yes", "no")], "q").added == 2


def test_a_function_or_tfidf_scores_without_a_home_that_can_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PARAPHRASE_HOME", str(tmp_path / "file" / "home"))
    pairs = [("ab", "abcd"), ("", "x")]
    scores = score(pairs, lambda pairs: [len(a) / len(b) for a, b in pairs], bad_rows="nan")
    np.testing.assert_array_equal(scores, [0.5, np.nan])
    assert score([("It rains.", "It rains.")], "tfidf").round(2).tolist() == [1]


@pytest.fixture
def ruler(monkeypatch):
    return fakes.install(monkeypatch.setattr)


def test_a_series_keeps_its_index_and_its_name(ruler):
    questions = pd.Series(["cat 0", "cat 1", "dog 50"], index=["x", "y", "z"], name="question")
    kept = paraphrase.dedupe(questions, kept_only=True, keep="first")
    assert kept["question"].to_dict() == {"x": "cat 0", "z": "dog 50"}
    matched = paraphrase.match(questions, questions.rename("faq"))
    assert matched["match_faq"].to_dict() == questions.to_dict()
    assert paraphrase.dedupe(pl.Series("question", ["cat 0"])).columns[0] == "question"


@pytest.mark.filterwarnings("ignore::paraphrase.errors.InputWarning")
@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, list])
def test_whole_number_ids_stay_exact_beside_a_row_with_no_match(ruler, make):
    ids = [2**53 + 1, 2**53 + 2]
    faq = make([{"id": ids[0], "text": "cat 0"}, {"id": ids[1], "text": "dog 0"}])
    matched = paraphrase.match(make([{"text": "cat 1"}, {"text": ""}, {"text": "dog 1"}]), faq, "text")
    assert [None if pd.isna(one) else int(one) for one in matched["match_id"]] == [ids[0], None, ids[1]]


@pytest.mark.parametrize("make", [list, pd.Series, lambda texts: [{"text": text} for text in texts]])
def test_a_missing_value_is_an_empty_row_and_is_warned_of_at_the_callers_line(ruler, make):
    with pytest.warns(UserWarning, match="Line 2") as warned:
        assert paraphrase.dedupe(make(["cat 0", pd.NA, pd.NA]))["keep"].tolist() == [True, True, True]
    assert warned[0].filename == __file__


def test_repeated_and_numbered_columns_are_refused(ruler):
    repeated = pd.DataFrame([["cat 0", "cat 1"]], columns=["text", "text"])
    for call in (
        lambda: paraphrase.dedupe(repeated, "text"),
        lambda: paraphrase.match(["cat 0"], repeated),
        lambda: paraphrase.score(repeated, "tfidf"),
        lambda: paraphrase.dedupe(pd.DataFrame([["cat 0", "cat 1"]]), 0),
        lambda: paraphrase.match(["cat 0"], ["cat 1"], 1),
        lambda: paraphrase.mine(["cat 0"], 1),
        lambda: paraphrase.score(pd.DataFrame([["cat 0", "cat 1"]]), "tfidf", a=0, b=1),
    ):
        with pytest.raises(InputError):
            call()
