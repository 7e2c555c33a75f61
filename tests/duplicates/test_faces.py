"""The command line, Python and HTTP."""

import csv
import io
import json

import pandas as pd
import polars as pl
import pytest
import requests

from paraphrase import dedupe, match
from paraphrase.errors import InputError
from tests.access.api import serving_api

pytestmark = pytest.mark.usefixtures("ruler")

FAQ = [
    {"id": 7, "question": "cat 0", "group": "a"},
    {"id": 8, "question": "dog 0", "group": "b"},
    {"id": 9, "question": "cat 4", "group": "c"},
]
TICKETS = ["CAT 4", "dog 3", "tea 0"]


@pytest.fixture
def faq(tmp_path):
    pd.DataFrame(FAQ).to_csv(path := tmp_path / "faq.csv", index=False)
    return path


@pytest.fixture
def tickets(tmp_path):
    (path := tmp_path / "tickets.txt").write_text("\n".join(TICKETS))
    return path


def objects(result):
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_the_command_gives_the_table_back_and_overwrites_no_column(cli, faq):
    result = cli("dedupe", faq, "--json")
    own = {"id": "9", "question": "cat 4", "group (2)": "c"}
    assert objects(result)[2] == own | {"line": 4, "group": 1, "keep": False, "duplicate_of": 2, "score": 0.96}
    assert "0.96 same      line 2 'cat 0' and line 4 'cat 4'" in result.err and "2 kept and 1 removed" in result.err
    assert all(row["keep"] for row in objects(cli("dedupe", faq, "--json", "--threshold", 0.97)))


def test_the_kept_rows_are_written_as_they_came(cli, faq, tickets, tmp_path, ruler):
    assert (cli("dedupe", faq, "--output", faq).code, ruler.judged) == (2, [])
    cli("dedupe", faq, "--kept-only", "--keep-highest", "id", "--output", clean := tmp_path / "clean.csv")
    assert clean.read_text(encoding="utf-8-sig").splitlines() == ["id,question,group", "8,dog 0,b", "9,cat 4,c"]
    cli("dedupe", tickets, "--kept-only", "--output", clean := tmp_path / "clean.txt")
    assert clean.read_text().splitlines() == TICKETS


def test_match_lists_the_best_rows_even_where_none_is_good_enough(cli, faq, tickets, ruler):
    result = cli("match", tickets, "--against", faq, "--json")
    row = {"id": "9", "question": "cat 4", "group": "c"}
    exact = {"line": 4, "text": "cat 4", "score": 1, "paraphrase": True, "row": row}
    assert objects(result)[0] == {"column 1": "CAT 4", "line": 1, "matches": [exact]}
    assert "2 of 3 rows have a paraphrase in faq.csv, 1 of them word for word" in result.err
    assert "CAT 4" not in ruler.embedded

    rows = list(csv.DictReader(io.StringIO(cli("match", tickets, "--against", faq, "--top", 2).out)))
    assert [(row["verdict"], row["match_id"]) for row in rows[:3]] == [
        ("exact", "9"),
        ("no match", "7"),  # the ruler minds the capital letter
        ("paraphrase", "8"),
    ]
    assert [(row["line"], row["rank"], row["verdict"]) for row in rows[4:]] == [("3", n, "no match") for n in "12"]


def test_the_judge_reorders_what_the_embedder_proposes(ruler, monkeypatch):
    score = ruler.score
    monkeypatch.setattr(ruler, "score", lambda pairs: 1 - score(pairs))
    against = [f"cat {n}" for n in range(1, 7)]
    assert match(["cat 0"], against)["match_text"].tolist() == ["cat 5"]
    assert match(["cat 0"], against, candidates=4)["match_text"].tolist() == ["cat 4"]


def test_a_frame_keeps_its_types_its_index_and_its_blank_rows():
    frame = pd.DataFrame([*FAQ, {}], index=[5, 5, 3, 1]).astype({"id": "Int64"})
    with pytest.warns(UserWarning, match="Line 4 is not compared"):
        result, kept, matched = dedupe(frame), dedupe(frame, kept_only=True), match(frame, TICKETS, "question")
    pd.testing.assert_frame_equal(result.iloc[:, :3], frame.rename(columns={"group": "group (2)"}))
    pd.testing.assert_frame_equal(kept, frame.iloc[[0, 1, 3]])
    assert (result["group"].tolist(), result.attrs["summary"]["removed"]) == ([1, 2, 1, 3], 1)
    assert matched["verdict"].tolist() == ["no match", "paraphrase", "exact", "not compared"]


def test_polars_gives_polars_and_dictionaries_keep_their_values():
    frame = pl.DataFrame(FAQ)
    assert dedupe(frame, "question").select("id", "duplicate_of").rows() == [(7, None), (8, None), (9, 1)]
    assert dedupe(frame, kept_only=True).equals(frame[:2])
    assert dedupe(frame["question"])["keep"].to_list() == [True, True, False]
    assert match(frame, FAQ, top=2)["match_id"].to_list()[:2] == [7, 9]
    assert dedupe(iter(FAQ))["id"].tolist() == [7, 8, 9]
    assert match(pd.DataFrame(FAQ), frame)["match_id"].tolist() == [7, 8, 9]
    with pytest.raises(InputError, match="against_column="):
        match(TICKETS, [{"one": "cat 1", "other": "cat 2"}])


def test_http_dedupes_and_matches_against_rows_or_a_stored_list(workspace, ruler):
    owner, annotator = (workspace.store.users.add(name)[1] for name in ("Ada", "Ben"))
    with serving_api(workspace, public_url="https://paraphrase.example.org") as url:

        def call(method, path, body=None, key=annotator):
            headers = {"Authorization": f"Bearer {key}"}
            return requests.request(method, url + path, json=body, headers=headers, timeout=120)

        answer = call("POST", "/dedupe", {"rows": FAQ, "column": "question"}).json()
        assert answer["rows"] == json.loads(dedupe(FAQ).to_json(orient="records"))
        assert call("POST", "/dedupe", {"rows": FAQ, "kept_only": True}).json()["rows"] == FAQ[:2]

        assert call("PUT", "/lists/faq", {"rows": FAQ}).status_code == 403
        assert call("PUT", "/lists/faq", {"rows": FAQ}, owner).json()["rows"] == 3
        assert call("GET", "/lists").json() == {"lists": ["faq"]}
        ruler.embedded.clear()
        stored = call("POST", "/match", {"rows": ["cat 3"], "against": "faq"}).json()["rows"]
        assert (stored[0]["matches"][0]["row"], ruler.embedded) == (FAQ[2], ["cat 3"])
        assert call("POST", "/match", {"rows": ["cat 3"], "against": FAQ}).json()["rows"] == stored

        call("PUT", "/lists/faq", {"rows": ["cat 2"]}, owner)
        replaced = call("POST", "/match", {"rows": ["cat 3"], "against": "faq"}).json()["rows"]
        assert replaced[0]["matches"][0]["text"] == "cat 2"
        assert [call("DELETE", "/lists/faq", key=key).status_code for key in (annotator, owner)] == [403, 204]
        for against, cause in ("faq", "no list named 'faq'"), ("../faq", "list's name"), ([1], "all objects"):
            refusal = call("POST", "/match", {"rows": ["cat 3"], "against": against})
            assert refusal.status_code == 422 and cause in refusal.json()["detail"]
        assert "/lists/{name}" in call("GET", "/openapi.json").json()["paths"]
