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
from paraphrase.http import duplicates as http
from tests.access.api import serving_api

pytestmark = [pytest.mark.usefixtures("ruler"), pytest.mark.filterwarnings("ignore:Removed rows differ")]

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
    added = {"line": 4, "group": 1, "keep": False, "duplicate_of": 2, "score": 0.96}
    own = {"id": "9", "question": "cat 4", "group (2)": "c"}
    assert objects(result)[2] == own | added | {"possible_duplicate_of": None}
    assert "2 kept and 1 removed. 0 possible duplicates kept for review" in result.err
    assert 'differ from their keepers in "group" (1 row)' in result.err
    raised = cli("dedupe", faq, "--json", "--threshold", 0.97)
    assert [row["possible_duplicate_of"] for row in objects(raised)] == [None, None, 2]
    assert "line 4 'cat 4' may repeat line 2 'cat 0'" in raised.err


def test_the_column_option_may_be_repeated(cli, tmp_path):
    (path := tmp_path / "tickets.csv").write_text("title,body\ncat 0,dog 0\ntea 0,dog 0\ncat 1,dog 1\n")
    options = "--column", "title", "--column", "body", "--json"
    assert [row["keep"] for row in objects(cli("dedupe", path, *options))] == [True, True, False]
    assert [row["matches"][0]["line"] for row in objects(cli("match", path, "--against", path, *options))] == [2, 3, 4]


def test_with_the_kept_rows_alone_the_removed_ones_are_listed_or_put_in_a_file(cli, faq, tmp_path):
    assert "Removed:\n  line 4 'cat 4' repeats line 2 'cat 0'\n" in cli("dedupe", faq, "--kept-only").err
    (path := tmp_path / "many.txt").write_text("cat 0\n" + "cat 1\n" * 40)
    result = cli("dedupe", path, "--kept-only", "--keep", "first", "--output", tmp_path / "clean.txt")
    listed = tmp_path / "clean.txt.removed.csv"
    assert str(listed) in result.err
    assert listed.read_text(encoding="utf-8-sig").splitlines()[1:] == [f"{n},cat 1,1,cat 0,0.99" for n in range(2, 42)]


def test_json_is_refused_for_a_workbook_before_any_work(cli, faq, tmp_path, ruler):
    assert (cli("dedupe", faq, "--json", "--output", tmp_path / "x.xlsx").code, ruler.embedded) == (2, [])
    cli("dedupe", faq, "--json", "--output", path := tmp_path / "x.json")
    assert len(json.loads(path.read_text())) == 3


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
    exact |= {"verdict": "exact", "sure": True, "reasons": []}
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


def test_a_match_is_sure_unsure_or_none_and_costs_one_judgement_unless_it_has_a_rival(ruler):
    result = match(["cat 5", "dog 15", "tea 50"], ["cat 0", "cat 30", "dog 0", "tea 0"])
    assert result[["verdict", "paraphrase", "sure"]].values.tolist() == [
        ["paraphrase", True, True],
        ["unsure", True, False],
        ["no match", False, True],
    ]
    assert len(ruler.judged) == 3


def test_rows_are_matched_whole_against_a_table_of_one_column():
    tickets = [{"title": "cat 0", "body": "dog 0"}]
    assert match(tickets, ["dog 0", "cat 1"], ["title", "body"])["match_text"].tolist() == ["cat 1"]


def test_whole_number_ids_stay_exact_beside_a_row_with_no_match():
    against = pd.DataFrame({"id": [2**53 + 1, 2**53 + 3], "text": ["cat 0", "dog 0"]})
    with pytest.warns(UserWarning, match="Line 2 is not compared"):
        result = match(pd.Series(["dog 1", pd.NA, "cat 1"], index=[7, 8, 9], name="ticket"), against)
    assert result["match_id"].to_dict() == {7: 2**53 + 3, 8: None, 9: 2**53 + 1}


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


def test_a_match_with_long_rows_or_many_to_match_against_waits_with_the_long_requests():
    def is_long(rows=("cat 0",), **body):
        return http._threads(http.MatchBody(rows=rows, **body)) is http._long_runs

    assert [is_long(against="faq"), is_long(against=TICKETS)] == [False, False]
    assert [is_long(against=TICKETS * 100), is_long(against="faq", top=100)] == [True, True]
    assert [is_long(["It broke. " * sentences] * 5, against="faq") for sentences in (2, 200)] == [False, True]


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
