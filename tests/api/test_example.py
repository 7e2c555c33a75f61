"""The stored example stands in for the live one only where the two are the same."""

import json

import pytest

from benchmarks.example import live, to_json
from paraphrase.api import example

REMEDY = "The stored example is stale. Run `python -m benchmarks.example`."


def leaves(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for key, each in items for place, leaf in leaves(each, (*path, key)).items()}
    return {path: value}


@pytest.mark.slow
def test_the_stored_example_is_what_the_shipped_models_give(mirror, workspace):
    assert example.stored(workspace), REMEDY
    afresh = json.loads(to_json(workspace, live(workspace)))
    # Processors round int8 differently.
    assert leaves(json.loads(example.FILE.read_bytes())) == pytest.approx(leaves(afresh), abs=0.02), REMEDY


@pytest.fixture
def current(workspace, tmp_path, monkeypatch):
    """A copy of the stored example that says it was made with this workspace's models."""
    comparison = example.TypeAdapter(example.StoredExample).validate_json(example.FILE.read_bytes()).comparison
    comparison.thresholds.update({name: workspace.scorers.threshold(name).value for name in comparison.scores})
    monkeypatch.setattr(example, "FILE", tmp_path / "example.json")
    example.FILE.write_bytes(to_json(workspace, comparison))
    assert example.stored(workspace) == comparison


@pytest.mark.parametrize(
    "change",
    [
        lambda workspace: workspace.scorers.save_threshold("hybrid", 0.123),
        lambda workspace: workspace.wikipedia.save_names_alone(True),
        lambda _: example.FILE.write_bytes(example.FILE.read_bytes().replace(b"weights:", b"weights:0")),
        lambda _: example.FILE.write_bytes(example.FILE.read_bytes().replace(b'"notes"', b'"remarks"')),
    ],
    ids=["threshold", "counts", "weights", "format"],
)
def test_it_gives_way_to_the_live_result_after_a_change(current, workspace, change):
    change(workspace)
    assert example.stored(workspace) is None
