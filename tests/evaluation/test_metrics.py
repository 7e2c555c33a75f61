import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from scipy import stats
from sklearn import metrics as sklearn

from paraphrase.evaluation.metrics import TITLES, Figures, always_yes, measure, pearson
from paraphrase.evaluation.significance import paired_test
from paraphrase.evaluation.slices import wilson

scored = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 20).map(lambda n: n / 20)), max_size=40)


def noisy(size, seed=1):
    chance = np.random.default_rng(seed)
    scores = chance.random(size)
    return (chance.random(size) < scores**2).astype(int), scores


@given(scored)
def test_figures_agree_with_scikit_learn(rows):
    labels, scores = np.array([(0, 0.7), (1, 0.3), *rows]).T
    figures, verdicts = measure(labels, scores, 0.7), scores >= 0.7
    assert figures.accuracy == pytest.approx(sklearn.accuracy_score(labels, verdicts))
    assert figures.balanced_accuracy == pytest.approx(sklearn.balanced_accuracy_score(labels, verdicts))
    assert figures.precision == pytest.approx(sklearn.precision_score(labels, verdicts))
    assert figures.recall == pytest.approx(sklearn.recall_score(labels, verdicts))
    assert figures.f1 == pytest.approx(sklearn.f1_score(labels, verdicts))
    assert figures.auc == pytest.approx(sklearn.roc_auc_score(labels, scores))
    assert list(figures.confusion) == sklearn.confusion_matrix(labels, verdicts).ravel().tolist()


@given(scored, st.sampled_from([0.0, 0.5, 1.0]))
def test_any_input_gives_strict_json_and_intervals_that_hold_their_figure(rows, threshold):
    figures = measure([label for label, _ in rows], [score for _, score in rows], threshold)
    report = TypeAdapter(Figures).dump_python(figures)
    json.dumps(report, allow_nan=False)
    for name, interval in report["intervals"].items():
        assert interval is None or 0 <= interval[0] <= report[name] <= interval[1] <= 1


def test_undefined_figures_are_none():
    only_negatives = measure([0, 0], [0.1, 0.2], 0.5)
    assert (only_negatives.precision, only_negatives.recall, only_negatives.f1, only_negatives.auc) == (None,) * 4
    assert (only_negatives.accuracy, only_negatives.balanced_accuracy) == (1, None)
    assert [getattr(measure([], [], 0.5), name) for name in TITLES] == [None] * 7
    assert pearson([0.2, 0.4], [0.5, 0.5]) is None


def test_a_missing_score_is_refused_rather_than_counted_as_no():
    with pytest.raises(ValueError, match="needs a score"):
        measure([1, 0], [np.nan, 0.2], 0.5)


def test_calibration_error_weighs_each_bin_by_its_pairs():
    figures = measure([1, 1, 1, 0, 1], [0.95, 0.95, 0.95, 0.95, 0.15], 0.5)
    assert figures.calibration_error == pytest.approx(4 / 5 * (0.95 - 0.75) + 1 / 5 * (1 - 0.15))


def test_always_yes_gives_the_published_msrpc_baseline():
    baseline = always_yes([1] * 1147 + [0] * 578)
    assert (round(baseline.accuracy, 3), round(baseline.f1, 3)) == (0.665, 0.799)


def test_intervals_match_a_plain_bootstrap():
    labels, scores = noisy(1500)
    draws = np.random.default_rng(5).integers(len(labels), size=(400, len(labels)))
    plain = {
        "auc": [
            stats.mannwhitneyu(s[y == 1], s[y == 0]).statistic / (y.sum() * (1 - y).sum())
            for y, s in zip(labels[draws], scores[draws], strict=True)
        ],
        "accuracy": ((scores >= 0.5) == labels)[draws].mean(axis=1),
        "balanced_accuracy": [
            ((s[y == 1] >= 0.5).mean() + (s[y == 0] < 0.5).mean()) / 2
            for y, s in zip(labels[draws], scores[draws], strict=True)
        ],
    }
    for name, replicates in plain.items():
        expected = np.percentile(replicates, [2.5, 97.5])
        assert measure(labels, scores, 0.5).intervals[name] == pytest.approx(expected, abs=0.005)


def test_intervals_repeat_and_narrow_with_the_root_of_the_size():
    labels, scores = noisy(100_000)
    figures = measure(labels, scores, 0.5)
    low, high = figures.intervals["accuracy"]
    assert high - low == pytest.approx(2 * 1.96 * (figures.accuracy * (1 - figures.accuracy) / 100_000) ** 0.5, rel=0.1)
    assert figures == measure(labels, scores, 0.5)


def test_the_paired_test_is_mcnemars():
    labels = [1] * 100
    before = [0] * 15 + [1] * 85
    after = [1] * 15 + [0] * 5 + [1] * 80
    test = paired_test(labels, before, after)
    assert (test.fixed, test.broken, test.difference) == (15, 5, pytest.approx(0.10))
    assert test.p == pytest.approx(2 * (1 + 20 + 190 + 1140 + 4845 + 15504) / 2**20)
    assert test.interval == pytest.approx((0.015, 0.185), abs=0.016)
    assert test.f1_difference == pytest.approx(190 / 195 - 170 / 185)
    assert test.significant


def test_the_same_verdicts_do_not_differ():
    test = paired_test([1, 0, 1], [1, 1, 0], [1, 1, 0])
    assert (test.difference, test.p, test.significant) == (0, 1, False)
    assert paired_test([], [], []).difference is None


@pytest.mark.parametrize(("count", "size"), [(0, 7), (3, 10), (12, 12)])
def test_slice_intervals_are_wilsons(count, size):
    assert wilson(count, size) == pytest.approx(tuple(stats.binomtest(count, size).proportion_ci(method="wilson")))
