"""A home folder and a backup that the first release wrote, against what it exported, scored and counted from them."""

import json
import tarfile

import pytest

from tests.support import MIRROR, require


@pytest.fixture
def released():
    folder = MIRROR and MIRROR.parent / "released" / "1"
    return require(folder and folder.is_dir() and folder, "released/1 beside PARAPHRASE_MIRROR")


@pytest.fixture
def read(cli):
    def json_lines(*arguments):
        result = cli(*arguments)
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return json_lines


def assert_holds(rows, file):
    """Later releases may add keys. Numbers may differ a little between processors."""
    expected = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    for row, old in zip(rows, expected, strict=True):
        assert {key: row[key] for key in old} == pytest.approx(old, abs=0.01)


def assert_whole(read, released, workspace):
    export = "export", "--format", "jsonl", "--project"
    assert_holds(read(*export, "questions"), released / "questions.jsonl")
    assert_holds(read(*export, "questions", "--events"), released / "questions-events.jsonl")
    assert len(read(*export, "café notes")) == 2
    assert read("users", "list", "--json") == [
        [{"name": "owner", "role": "owner"}, {"name": "helper", "role": "annotator"}]
    ]
    assert workspace.models.active().verified().name == "questions-1"


@pytest.mark.slow
def test_the_home_folder_opens_whole(released, home, workspace, read):
    with tarfile.open(released / "home.tar.gz") as archive:
        archive.extractall(home.parent, filter="data")
    assert_whole(read, released, workspace)
    assert_holds(read("wiki", "counts", "Aristotle", "Plato", "--json"), released / "counts.json")
    assert_holds(read("score", released / "pairs.csv", "--json"), released / "scores.jsonl")


def test_the_backup_restores_whole(released, database_url, home, workspace, read):
    read("restore", released / "backup.zip", "--json")
    assert_whole(read, released, workspace)
    with tarfile.open(released / "home.tar.gz") as archive:
        for name in "adapter_model.safetensors", "model.json", "report.json", "labels.jsonl":
            path = f"models/questions-1/{name}"
            assert (home / path).read_bytes() == archive.extractfile(f"home/{path}").read()
