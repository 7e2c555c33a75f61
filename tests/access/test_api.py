"""The API behind its guard, in this process."""

import errno
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import requests

from paraphrase.api import compare as service
from paraphrase.api.batching import FIRST_SHARE
from paraphrase.api.compare import ComparisonJson
from paraphrase.api.failures import without_places
from paraphrase.api.workspace import current_workspace
from paraphrase.core.address import Address
from paraphrase.core.messages import DISK_FULL
from paraphrase.errors import InputError, Remedy, StaleError, UnavailableError
from paraphrase.http.bodies import MAX_BYTES, MAX_ROWS
from paraphrase.http.failures import failure
from paraphrase.scorers.plain import PlainJudge
from paraphrase.text.embeddings import Embedder
from paraphrase.ui import session
from tests.access.api import serving_api
from tests.scorers.test_any_model import publish  # noqa: F401

PAIRS = [["The shop is open.", "The shop is open!"], ["The shop is open.", "Rain fell."]]
BODY = {"pairs": PAIRS, "scorer": "tfidf"}


@pytest.fixture
def api(workspace):
    """Where people sign in. `api.post` sends an annotator's key."""
    owner, annotator = (workspace.store.users.add(name)[1] for name in ("Ada", "Ben"))
    with serving_api(workspace, public_url="https://paraphrase.example.org") as url:

        def post(path, json=None, key=annotator, headers=(), **options):
            headers = ({"Authorization": f"Bearer {key}"} if key else {}) | dict(headers)
            return requests.post(url + path, json=json, headers=headers, timeout=120, **options)

        yield SimpleNamespace(url=url, owner=owner, annotator=annotator, post=post)


def install(workspace, monkeypatch, score):
    scorer = SimpleNamespace(name="fake", signature=repr(score), score=score)
    monkeypatch.setattr(workspace.scorers, "get", lambda *_, **__: PlainJudge(scorer, lambda: 0.5))


def test_scores_come_with_verdicts_at_the_threshold_that_applies(api, workspace):
    answer = api.post("/score", BODY).json()
    assert (answer["scores"], answer["paraphrase"], answer["scorer"]) == (pytest.approx([1, 0]), [True, False], "tfidf")
    assert api.post("/score", BODY | {"threshold": 0}).json()["paraphrase"] == [True, True]
    workspace.scorers.save_threshold("tfidf", 0.25, "corrections")
    assert api.post("/score", BODY | {"project": "corrections"}).json()["threshold"] == 0.25 != answer["threshold"]
    assert api.post("/score", BODY | {"pairs": []}).json()["scores"] == []
    skipped = api.post("/score", BODY | {"pairs": [["", "b"], PAIRS[1]], "bad_rows": "nan"}).json()
    assert (skipped["scores"], skipped["paraphrase"], skipped["causes"][1]) == ([None, 0], [None, False], None)
    assert "first sentence is empty" in skipped["causes"][0]


def test_without_a_good_key_the_answer_is_401_in_json(api, workspace):
    workspace.store.users.remove("Ben")
    answers = [api.post(path, BODY, key) for path in ("/score", "/compare") for key in (None, "guess", api.annotator)]
    answers += [api.post(f"/score?key={api.owner}", BODY, None), requests.get(f"{api.url}/openapi.json")]
    for answer in answers:
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert "Authorization: Bearer KEY" in answer.json()["detail"]


def test_another_sites_form_cannot_act_for_a_signed_in_browser(api):
    def from_browser(**headers):
        body, cookies = '{"pairs": [], "scorer": "tfidf"}', {"paraphrase_key": api.owner}
        return api.post("/score", key=None, data=body, headers=headers, cookies=cookies).status_code

    assert from_browser(**{"Content-Type": "application/json"}) == 200
    for origin in "https://foreign.example", "null":
        assert from_browser(**{"Content-Type": "application/json", "Origin": origin}) == 403
    for kind in "text/plain", "application/x-www-form-urlencoded", "multipart/form-data", "":
        assert from_browser(**{"Content-Type": kind}) == 422


def test_bad_bodies_get_422_with_the_place_and_the_cause(api):
    for path, body, cause in [
        ("/score", BODY | {"pairs": [*PAIRS, ["a", " "]]}, "pairs[2]: The second sentence is empty"),
        ("/score", BODY | {"pairs": [["a", 1]]}, "pairs[0][1]: Input should be a valid string"),
        ("/score", BODY | {"pairs": [["a", "b", "c"]]}, "pairs[0]: List should have at most 2 items"),
        ("/score", BODY | {"pairs": [["a", "\ud800"]]}, "pairs[0]"),
        ("/score", BODY | {"pairs": [["a", "b"]] * (MAX_ROWS + 1)}, "limit of 10,000"),
        ("/score", BODY | {"scorer": "best"}, "no scorer named 'best'"),
        ("/score", BODY | {"threshold": 2}, "threshold: Input should be less than or equal to 1"),
        ("/score", BODY | {"treshold": 1}, "treshold: There is no such key"),
        ("/score", PAIRS, "must be a JSON object"),
        ("/compare", {"a": "It rains."}, "b: Field required"),
        ("/compare", {"a": "It rains.", "b": "x" * 2_001}, "has 2,001 characters"),
    ]:
        answer = api.post(path, body)
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text
    for data in b'{"pairs": ', b"\xff\xfe\xfd", b"[" * 100_000:
        answer = api.post("/score", data=data, headers={"Content-Type": "application/json"})
        assert (answer.status_code, "not valid JSON" in answer.json()["detail"]) == (422, True), answer.text


def test_a_body_over_the_limit_gets_413_whether_or_not_it_declares_its_size(api):
    for data in b" " * (MAX_BYTES + 1), iter([b" " * MAX_BYTES, b" "]):
        answer = api.post("/score", data=data, headers={"Content-Type": "application/json"})
        assert (answer.status_code, "10,000,000 bytes" in answer.json()["detail"]) == (413, True)


def test_only_an_owner_names_a_new_model(api, workspace, monkeypatch):
    install(workspace, monkeypatch, lambda pairs: np.ones(len(pairs)))
    monkeypatch.setattr(workspace.scorers, "names", lambda: ["hf:known/model"])
    for path, body in ("/score", BODY), ("/compare", {"a": "a", "b": "b"}):
        refused = api.post(path, body | {"scorer": "hf:new/model"})
        assert (refused.status_code, "Only an owner" in refused.json()["detail"]) == (403, True)
    assert api.post("/score", BODY | {"scorer": "hf:new/model"}, api.owner).status_code == 200
    assert api.post("/score", BODY | {"scorer": "hf:known/model"}).status_code == 200


@pytest.mark.parametrize(
    ("error", "status", "detail"),
    [
        (InputError("No.", Remedy("choose", ("scorer",), "tfidf")), 422, 'No. Choose with "scorer": "tfidf".'),
        (StaleError("It has changed."), 409, "It has changed."),
        (UnavailableError("The model is away."), 503, "The model is away."),
        (KeyError("secret"), 500, "Something unexpected went wrong (KeyError). The log has the details."),
    ],
)
def test_a_failure_is_worded_for_http_and_is_never_a_number(api, workspace, monkeypatch, error, status, detail):
    def fail(pairs):
        raise error

    install(workspace, monkeypatch, fail)
    answer = api.post("/score", BODY)
    assert (answer.status_code, answer.json()) == (status, {"detail": detail})


def test_a_comparison_without_a_verdict_is_503_and_keeps_its_evidence(api, workspace, monkeypatch):
    comparison = SimpleNamespace(scorer="neural", unavailable={"neural": "It is away."})
    monkeypatch.setattr(service, "compare", lambda *_, **__: comparison)
    monkeypatch.setattr(
        ComparisonJson, "of", lambda _: SimpleNamespace(model_dump=lambda mode: {"scores": {"tfidf": 1}})
    )
    answer = api.post("/compare", {"a": "a", "b": "b"})
    assert (answer.status_code, answer.json()) == (503, {"detail": "It is away.", "scores": {"tfidf": 1}})


def test_a_comparison_is_served_during_a_large_request(api, workspace, monkeypatch):
    scoring, comparison_waits, turns = threading.Event(), threading.Event(), []

    def run(pairs):
        scoring.set()
        assert comparison_waits.wait(120)
        turns.append([a for a, _ in pairs])
        return np.ones(len(pairs))

    def compare(a, b, scorer):
        turn = model.submit(run, [(a, b)])
        comparison_waits.set()
        turn.result()
        raise InputError("It was compared.")

    install(workspace, monkeypatch, lambda pairs: model.submit(run, pairs).result())
    monkeypatch.setattr(service, "compare", compare)
    with ThreadPoolExecutor(1) as model, ThreadPoolExecutor(1) as client:  # a model serves its callers in turn
        large = client.submit(api.post, "/score", {"pairs": [["large", "b"]] * MAX_ROWS})
        assert scoring.wait(120)
        assert api.post("/compare", {"a": "compared", "b": "b"}).json() == {"detail": "It was compared."}
        assert large.result().json()["scores"] == [1] * MAX_ROWS
    assert turns[:2] == [["large"] * FIRST_SHARE, ["compared"]]


def test_a_pair_too_long_for_a_hub_model_is_named_in_its_own_answer_alone(api, publish):  # noqa: F811
    short, long, scorer = ["open", "closed"], ["order 66 " * 100, "closed"], f"hf:{publish('LABEL_0')}"
    with ThreadPoolExecutor(2) as clients:
        bodies = [{"pairs": pairs, "scorer": scorer} for pairs in ([short], [short, long])]
        whole, cut = clients.map(lambda body: api.post("/score", body, api.owner).json(), bodies)
    assert whole["warnings"] == []
    assert cut["warnings"] == ["pairs[1]: This is longer than the model reads, so its end was left out."]
    assert cut["scores"][0] == pytest.approx(whole["scores"][0], abs=1e-5)


def test_a_request_is_dropped_when_its_client_leaves(api, workspace, monkeypatch):
    started, scoring, scored = threading.Event(), [], []

    def slowly(pairs):
        scoring.append(threading.current_thread())
        started.set()
        threading.Event().wait(0.02 * len(pairs))
        scored.extend(pairs)
        return np.ones(len(pairs))

    install(workspace, monkeypatch, slowly)
    request = requests.Request("POST", "http://x", json={"pairs": [["a", "b"]] * 2_000}).prepare()
    headers = dict(request.headers, Host="localhost", Authorization=f"Bearer {api.owner}")
    with socket.create_connection(("127.0.0.1", requests.utils.urlparse(api.url).port)) as client:
        lines = ["POST /api/v1/score HTTP/1.1", *map(": ".join, headers.items()), "", ""]
        client.sendall("\r\n".join(lines).encode() + request.body)
        assert started.wait(120)
    scoring[0].join()
    assert 0 < len(scored) < 2_000


def test_the_description_needs_nothing_from_elsewhere(api):
    def get(address):
        answer = requests.get(api.url.removesuffix("/api/v1") + address, cookies={"paraphrase_key": api.annotator})
        answer.raise_for_status()
        return answer

    page = get("/api/v1/docs").text
    assert "//" not in page
    assert len([get(address) for address in re.findall(r'(?:src|href)="(.*?)"', page)]) == 3
    assert set(get("/api/v1/openapi.json").json()["paths"]) >= {"/compare", "/score"}


def test_while_the_database_is_away_nobody_is_let_in(api, home):
    (home / "paraphrase.db").rename(home / "aside.db")
    assert api.post("/score", BODY).status_code == 503
    assert requests.get(api.url.removesuffix("api/v1") + f"?key={api.owner}").status_code == 503


@pytest.mark.parametrize("name", ["paraphrase.db", "lists"])
def test_no_failure_shows_a_path_on_the_server(name, tmp_path, monkeypatch, caplog):
    (home := tmp_path / "our secret home").mkdir()
    (home / name).write_bytes(b"neither a database nor a folder" * 100)
    monkeypatch.setenv("PARAPHRASE_HOME", str(home))
    monkeypatch.setattr(Embedder, "sentences", lambda *_: np.ones((1, 384), np.float32))
    with serving_api(current_workspace()) as url:
        if name == "lists":
            answer = requests.put(f"{url}/lists/faq", json={"rows": ["Where is my order?"]})
        else:
            answer = requests.post(f"{url}/score", json={"pairs": [["a", "b"]], "project": "p"})
    assert answer.status_code == 503
    assert not re.search(f"secret|home|{tmp_path.name}", answer.json()["detail"])
    assert str(home) in caplog.text


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Permission denied (/var/cache/hub/x.json).", "Permission denied (a place on the server)."),
        ("C:\\models\\x.json is not JSON.", "a place on the server is not JSON."),
        ("See /api/v1/docs, and/or hf:org/name.", "See /api/v1/docs, and/or hf:org/name."),
    ],
)
def test_any_other_path_is_left_out_too(message, shown):
    assert without_places(message) == shown


def test_a_full_disk_is_named(workspace):
    workspace.store.users.active()
    with pytest.raises(UnavailableError, match=r"^The disk is full"), workspace.store.database.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")  # SQLite then fails as on a full disk
        connection.exec_driver_sql("INSERT INTO preferences VALUES ('key', zeroblob(1000000))")
    answer = failure(OSError(errno.ENOSPC, "No space left on device", "/srv/lists/faq.npz"))
    assert (answer.status_code, json.loads(answer.body)) == (503, {"detail": DISK_FULL})


@pytest.mark.parametrize(("host", "place"), [("127.0.0.1", "/srv/data/x.db"), ("0.0.0.0", "a place on the server")])
def test_a_page_names_a_path_only_where_nobody_signs_in(monkeypatch, host, place):
    monkeypatch.setattr(session, "address", lambda: Address(host, 8501))
    assert session.for_visitor("Cannot read /srv/data/x.db.") == f"Cannot read {place}."
