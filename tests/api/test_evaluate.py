import numpy as np
import pandas as pd
import polars as pl
import pytest

from paraphrase import evaluate
from paraphrase.errors import InputError

ROWS = [
    ("The parcel is late.", "The parcel is late!", 1, "<b>post</b>"),
    ("The dog chased the cat.", "The cat chased the dog.", 0, "pets"),
    ("Prices fell.", "Goods got cheaper.", 1, "shops"),
    ("Prices fell.", "Rain is coming.", 0, "shops"),
    ("Dogs bark.", "The lift is broken.", 0, "pets"),
]
COLUMNS = ["a", "b", "label", "topic"]


def about_prices(pairs):
    return [float(a.startswith("Prices")) for a, _ in pairs]


@pytest.mark.parametrize("kind", ["list", "pandas", "polars", "path", "name"])
def test_any_table_gives_the_same_figures(kind, tmp_path):
    frame, path = pd.DataFrame(ROWS, columns=COLUMNS), tmp_path / "pairs.csv"
    frame.to_csv(path, index=False)
    tables = {
        "list": [row[:3] for row in ROWS],
        "pandas": frame,
        "polars": pl.DataFrame(ROWS, schema=COLUMNS, orient="row"),
        "path": path,
        "name": str(path),
    }
    result = evaluate(tables[kind], "tfidf")
    assert (result.pairs, result.accuracy, result.f1) == (5, 0.6, 0.5)
    assert result.balanced_accuracy == pytest.approx(7 / 12)
    assert isinstance(result.errors, pl.DataFrame if kind == "polars" else pd.DataFrame)
    assert dict(zip(result.errors["a"], result.errors["label"], strict=True)) == {ROWS[1][0]: 0, ROWS[2][0]: 1}


def test_without_a_misjudged_pair_the_errors_are_an_empty_frame():
    errors = evaluate([ROWS[0][:3]], "tfidf").errors
    assert (len(errors), list(errors.columns)[:4]) == (0, ["a", "b", "label", "score"])


def test_a_function_is_a_scorer_and_is_never_cached():
    assert evaluate("sample", lambda pairs: [1.0] * len(pairs)).recall == 1
    assert evaluate("sample", lambda pairs: [0.0] * len(pairs)).recall == 0
    with pytest.raises(InputError, match="between 0 and 1"):
        evaluate("sample", lambda pairs: [7] * len(pairs))


def test_a_result_shows_in_a_notebook_and_keeps_text_as_text():
    result = evaluate(pd.DataFrame(ROWS, columns=COLUMNS), about_prices, against="tfidf")
    assert (result.paired.fixed, result.paired.broken, result.against.scorer) == (2, 2, "tfidf")
    assert "<th>about_prices</th><th>tfidf</th>" in result._repr_html_()
    assert "&lt;b&gt;post" in result._repr_html_()
    assert repr(result).startswith("Measurement(about_prices on 5 pairs: accuracy=0.600 (")


def test_a_graded_file_has_pearsons_r(tmp_path):
    grades, scores = [4.5, 3.0, 1.0, 0.5], [0.9, 0.4, 0.5, 0.1]
    rows = [f"Text {n}.,Other {n}.,{grade}" for n, grade in enumerate(grades)]
    (path := tmp_path / "graded.csv").write_text("\n".join(["a,b,label", *rows]))
    result = evaluate(path, lambda pairs: [scores[int(a[5])] for a, _ in pairs], positive_from=3)
    assert result.pearson == pytest.approx(np.corrcoef(grades, scores)[0, 1])


def test_labels_can_be_named_and_a_bad_row_is_a_warning():
    rows = [{"a": a, "b": b, "label": "kept" if label else "changed"} for a, b, label, _ in ROWS]
    with pytest.warns(UserWarning, match="the first sentence is empty"):
        result = evaluate([*rows, {"a": "", "b": "Alone.", "label": "kept"}], "tfidf", same="kept")
    assert (result.positives, len(result.rejected)) == (2, 1)
