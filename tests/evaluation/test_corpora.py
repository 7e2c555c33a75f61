"""The readers against their publishers' counts, and our metrics against SemEval's official results."""

import pytest

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.readers import trec9_sets
from paraphrase.evaluation.metrics import measure, pearson


def read(workspace, corpus, *splits):
    return [item for split in splits for item in CORPORA[corpus].read(workspace.resources, split)]


@pytest.mark.parametrize(
    ("corpus", "splits", "pairs"),
    [
        ("msrpc", ["train", "dev"], 4076),
        ("msrpc", ["dev"], 408),
        ("pit", ["test"], 972),
        ("paws", ["train", "dev"], 8000),
        ("paws", ["test"], 8000),
    ],
)
def test_no_row_is_lost(mirror, workspace, corpus, splits, pairs):
    items = read(workspace, corpus, *splits)
    assert len(items) == len({item.id for item in items}) == pairs
    assert [item.pair.fault() for item in items if item.label is not None and item.pair.fault()] == []


@pytest.mark.parametrize(
    ("corpus", "split", "pairs", "positives"),
    [
        ("msrpc", "test", 1725, 1147),
        ("pit", "dev", 4142, 1470),
        ("pit", "test", 838, 175),
        ("pit", "train", 3996 + 7534, 3996),
    ],
)
def test_labels_are_as_published(mirror, workspace, corpus, split, pairs, positives):
    labels = [item.label for item in read(workspace, corpus, split) if item.label is not None]
    assert (len(labels), sum(labels)) == (pairs, positives)


def test_trec9_holds_out_whole_sets(mirror, workspace):
    sets = trec9_sets(mirror / "trec9" / "trec9variants")
    assert (len(sets), sum(len(questions) - 1 for questions in sets)) == (54, 193)
    set_of = {number: index for index, questions in enumerate(sets) for number, _ in questions}
    seen = {}
    for split in ("dev", "test"):
        items = read(workspace, "trec9", split)
        members = [{set_of[number] for number in item.id.split("-")} for item in items]
        assert [item.label for item in items] == [int(len(both) == 1) for both in members]
        seen[split] = set().union(*members)
    assert (len(seen["test"]), len(seen["dev"]), seen["test"] & seen["dev"]) == (38, 16, set())


@pytest.mark.parametrize(
    ("system", "official"),
    {
        "01_random": (0.266, 0.192, 0.434, 0.017),
        "02_LG": (0.589, 0.679, 0.520, 0.511),
        "03_WTMF": (0.536, 0.450, 0.663, 0.350),
        "04_MultiP": (0.696, 0.720, 0.674, 0.551),
    }.items(),
)
def test_pit_baselines_get_their_official_results(mirror, workspace, system, official):
    items = read(workspace, "pit", "test")
    lines = (mirror / "pit2015" / "baselines" / f"PIT2015_BASELINE_{system}.output").read_text().splitlines()
    verdicts, scores = zip(*((word == "true", float(score)) for word, score in map(str.split, lines)), strict=True)
    decided = [(item.label, verdict) for item, verdict in zip(items, verdicts, strict=True) if item.label is not None]
    figures = measure(*zip(*decided, strict=True), 0.5)
    r = pearson([item.grade for item in items], scores)
    assert (figures.f1, figures.precision, figures.recall, r) == pytest.approx(official, abs=0.0005)
