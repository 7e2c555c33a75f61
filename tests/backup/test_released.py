"""The home folder and the backup that each release wrote, against what it exported, scored and counted from them."""

import json
import tarfile

import pytest
import requests

import paraphrase
from tests.access.api import serving_api
from tests.support import MIRROR, require


@pytest.fixture
def released(release):
    folder = MIRROR and MIRROR.parent / "released" / str(release)
    return require(folder and folder.is_dir() and folder, f"released/{release} beside PARAPHRASE_MIRROR")


@pytest.fixture
def old_home(released, home):
    with tarfile.open(released / "home.tar.gz") as archive:
        archive.extractall(home.parent, filter="data")


@pytest.fixture
def read(cli):
    def json_lines(*arguments):
        result = cli(*arguments)
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return json_lines


def assert_holds(rows, file, within=0.01, except_for=()):
    """Later releases may add keys. Numbers may differ a little between processors."""
    expected = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    for place, (row, old) in enumerate(zip(rows, expected, strict=True)):
        assert place in except_for or {key: row[key] for key in old} == pytest.approx(old, abs=within)


def assert_first_is_whole(read, released, workspace):
    export = "export", "--format", "jsonl", "--project"
    assert_holds(read(*export, "questions"), released / "questions.jsonl")
    assert_holds(read(*export, "questions", "--events"), released / "questions-events.jsonl")
    assert len(read(*export, "café notes")) == 2
    assert paraphrase.users.active() == [("owner", "owner"), ("helper", "annotator")]
    assert workspace.models.active().verified().name == "questions-1"


def assert_second_is_whole(read, released, workspace):
    for project in "questions", "faq":
        assert_holds(read("export", "--format", "jsonl", "--project", project), released / f"{project}.jsonl")
    assert paraphrase.users.active() == [("helper", "owner")]
    assert workspace.models.active("request").verified().name == "questions-1"
    assert workspace.models.get("sentmod-pit-2").verified().report()
    assert workspace.scorers.threshold("strict") == (0.8, "saved")


IS_WHOLE = {1: assert_first_is_whole, 2: assert_second_is_whole}


@pytest.mark.slow
@pytest.mark.parametrize("release", [1])
def test_the_first_home_opens_whole(released, old_home, workspace, read):
    assert_first_is_whole(read, released, workspace)
    assert_holds(read("wiki", "counts", "Aristotle", "Plato", "--json"), released / "counts.json")
    rows = read("score", released / "pairs.csv", "--json")
    assert "COVID-10" in str(rows[2]["reasons"])  # a check now notices that the other text has COVID-19
    assert_holds(rows, released / "scores.jsonl", except_for=[2])


@pytest.mark.slow
@pytest.mark.parametrize("release", [2])
def test_the_second_home_opens_whole(released, old_home, workspace, read):
    assert_second_is_whole(read, released, workspace)
    score = "score", released / "pairs.csv", "--json", "--scorer"
    assert_holds(read(*score, "sentmod-pit-2"), released / "scores-sentmod.jsonl")
    assert_holds(read(*score, "intent"), released / "scores.jsonl", within=0.05)  # these were computed in int8

    rows = read("dedupe", released / "faq.csv", "--project", "faq", "--json")
    assert [row["keep"] for row in rows] == [False, True, True, False, True, True]  # the second row was chosen
    with serving_api(workspace) as url:
        answer = requests.post(f"{url}/match", json={"rows": ["How can I reset my password?"], "against": "faq"})
    (best,) = answer.json()["rows"][0]["matches"]
    assert (best["text"], best["paraphrase"]) == ("How do I reset my password?", True)


@pytest.mark.parametrize("release", [1, 2])
def test_the_backup_restores_whole(release, released, database_url, home, workspace, read):
    read("restore", released / "backup.zip", "--json")
    IS_WHOLE[release](read, released, workspace)
    with tarfile.open(released / "home.tar.gz") as archive:
        files = [file for file in archive if file.isfile() and "/models/" in file.name and "/.run/" not in file.name]
        assert len(files) >= 4
        for file in files:
            assert (home.parent / file.name).read_bytes() == archive.extractfile(file).read()
