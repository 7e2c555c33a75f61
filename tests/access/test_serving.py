"""The guard, over real HTTP and websockets."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from paraphrase.api.workspace import Workspace
from paraphrase.core.settings import Settings
from paraphrase.store import Store
from tests.access.api import serving_api
from tests.browser.server import PATIENCE_SECONDS, Server
from tests.support import ROOT, free_port, run_process

pytestmark = pytest.mark.slow

PUBLIC = "paraphrase.example.org"
PATHS = ["/", "/train", "/label?project=corrections", "/media/a.csv", "/_stcore/host-config", "/_stcore/metrics"]


@contextmanager
def serving(folder, *options, command=None, **settings):
    server = Server(folder / "server.log", options)
    if command:
        server.command = [*command, f"--server.port={server.port}"]
    server.store = Store(Settings(home=folder, database_url=None))
    server.owner, server.annotator = (server.store.users.add(name)[1] for name in ("Ada", "Ben"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"home": folder, "database_url": "", "public_url": "", **settings}.items():
            patch.setenv(f"PARAPHRASE_{name.upper()}", str(value))
        patch.setenv("HF_HUB_CACHE", str(folder / "hub"))  # Compare, if it is opened, then loads no model.
        patch.setenv("HF_HUB_OFFLINE", "1")
        server.start()
    try:
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("local")) as server:
        yield server


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """On every interface and at a public name, under plain `streamlit run`."""
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.address=0.0.0.0"]
    with serving(tmp_path_factory.mktemp("shared"), command=command, public_url=f"http://{PUBLIC}") as server:
        yield server


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """The guard alone, in this process, on loopback behind a TLS proxy."""
    workspace = Workspace(Settings(home=tmp_path_factory.mktemp("proxied"), database_url=None))
    with serving_api(workspace, f"https://{PUBLIC}") as url:
        port = urlsplit(url).port
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, owner=workspace.store.users.add("Ada")[1])


def ask(server, path="/", key=None, method="GET", **headers):
    headers |= {"Cookie": f"paraphrase_key={key}"} if key else {}
    return requests.request(method, server.url + path, headers=headers, allow_redirects=False, timeout=PATIENCE_SECONDS)


def tab(server, key=None, host=None, origin=None, browser=""):
    """A websocket to our own server, whatever host it claims to be for."""
    return connect(
        f"ws://{host or f'127.0.0.1:{server.port}'}/_stcore/stream",
        sock=socket.create_connection(("127.0.0.1", server.port)),
        origin=origin,
        additional_headers={"Cookie": f"paraphrase_key={key}; paraphrase_browser={browser}"} if key else {},
        open_timeout=PATIENCE_SECONDS,
    )


def navigate(websocket, page):
    """The pages offered to this tab, and the one that it is given when it asks for `page`."""
    websocket.send(BackMsg(rerun_script={"page_name": page}).SerializeToString())
    while not (message := ForwardMsg.FromString(websocket.recv(PATIENCE_SECONDS))).HasField("navigation"):
        pass
    pages = {page.page_script_hash: page.page_name for page in message.navigation.app_pages}
    offered = [page.page_name for page in message.navigation.app_pages if not page.is_hidden]
    return offered, pages[message.navigation.page_script_hash]


def test_on_loopback_nobody_signs_in(local):
    assert ask(local, "/train").status_code == 200
    assert ask(local, "/compare?a=x%26y&b=z").headers["Location"] == "/?a=x%26y&b=z"
    with tab(local, origin=local.url) as websocket:
        assert navigate(websocket, "projects")[1] == "Projects"


@pytest.mark.parametrize("kind", ["local", "shared", "proxied"])
def test_a_foreign_host_or_origin_is_refused_even_with_a_key(request, kind):
    server = request.getfixturevalue(kind)
    for host in "foreign.example", f"localhost.foreign.example:{server.port}", "[":
        assert ask(server, key=server.owner, Host=host).status_code == 403
    for origin in "https://foreign.example", f"http://127.0.0.1:{server.port + 1}", "null":
        assert ask(server, key=server.owner, Origin=origin).status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            tab(server, server.owner, origin=origin)
    with pytest.raises(InvalidStatus, match="403"):
        tab(server, server.owner, host="foreign.example", origin="http://foreign.example")


def test_a_proxy_that_the_app_was_not_told_of_is_refused(local):
    answer = ask(local, **{"X-Forwarded-For": "192.0.2.1"})
    assert (answer.status_code, "PARAPHRASE_PUBLIC_URL" in answer.text) == (403, True)


@pytest.mark.parametrize("kind", ["shared", "proxied"])
@pytest.mark.parametrize("key", [None, "guess"])
def test_without_a_good_key_nothing_is_served(request, kind, key):
    server = request.getfixturevalue(kind)
    assert {ask(server, path, key).status_code for path in [*PATHS, "/?key=guess", "/?key="]} == {401}
    assert ask(server, "/_stcore/upload_file/session/file", key, "PUT").status_code == 401
    with pytest.raises(InvalidStatus, match="403"):
        tab(server, key)


def test_a_link_is_exchanged_for_a_cookie_that_scripts_cannot_read(shared):
    answer = ask(shared, f"/?key={shared.annotator}")
    assert (answer.status_code, answer.headers["Location"]) == (303, "/label")
    assert ask(shared, f"/?key={shared.owner}").headers["Location"] == "/"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert requests.get(f"{shared.url}/label", cookies=answer.cookies).status_code == 200


@pytest.mark.parametrize("leaving", ["/sign-out", "/?key={annotator}"])
def test_signing_out_or_in_as_another_ends_that_browsers_tabs_and_no_others(shared, leaving):
    here, elsewhere = (ask(shared, f"/?key={shared.owner}").cookies["paraphrase_browser"] for _ in range(2))
    with tab(shared, shared.owner, browser=here) as ended, tab(shared, shared.owner, browser=elsewhere) as kept:
        cookies = f"paraphrase_key={shared.owner}; paraphrase_browser={here}"
        assert shared.owner not in ask(shared, leaving.format(**vars(shared)), Cookie=cookies).headers["Set-Cookie"]
        with pytest.raises(ConnectionClosed, match="1008"):
            navigate(ended, "projects")
        assert navigate(kept, "projects")[1] == "Projects"


def test_a_link_signs_in_again_after_signing_out(shared):
    with requests.Session() as browser:
        paths = f"/?key={shared.annotator}", "/sign-out", "/", f"/?key={shared.annotator}"
        assert [browser.get(shared.url + path).status_code for path in paths] == [200, 200, 401, 200]


def test_an_owner_made_an_annotator_loses_their_open_tabs(shared):
    _, key = shared.store.users.add("Dee", "owner")
    with tab(shared, key) as websocket:
        shared.store.users.change_role("Dee", "annotator")
        with pytest.raises(ConnectionClosed, match="1008"):
            navigate(websocket, "projects")


def test_the_api_is_served_behind_the_same_guard(local, shared):
    def score(server, **headers):
        body = {"pairs": [["The shop is open.", "The shop is open!"]], "scorer": "tfidf"}
        return requests.post(f"{server.url}/api/v1/score", json=body, headers=headers, timeout=PATIENCE_SECONDS)

    assert score(shared).status_code == 401
    for answer in score(local), score(shared, Authorization=f"Bearer {shared.annotator}"):
        assert answer.json()["scores"] == [pytest.approx(1)]


def test_behind_a_tls_proxy_the_public_name_is_accepted_and_the_cookie_is_secure(proxied, shared):
    assert "Secure" in ask(proxied, f"/?key={proxied.owner}", Host=PUBLIC).headers["Set-Cookie"]
    for host in PUBLIC, None:  # A proxy may pass the name on, or not.
        assert ask(proxied, "/signed-in", proxied.owner, Host=host, Origin=f"https://{PUBLIC}").status_code == 200
        with tab(shared, shared.owner, host, f"http://{PUBLIC}") as websocket:
            assert navigate(websocket, "projects")[1] == "Projects"


def test_an_annotator_cannot_reach_an_owners_pages_or_files(shared):
    assert [ask(shared, "/media/a.csv", key).status_code for key in (shared.owner, shared.annotator)] == [404, 403]
    assert "Only owners" in ask(shared, "/_stcore/upload_file/session/file", shared.annotator, "PUT").text
    with tab(shared, shared.annotator) as websocket:
        assert navigate(websocket, "projects") == (["Compare", "Label"], "Projects")
        while not (alert := ForwardMsg.FromString(websocket.recv(PATIENCE_SECONDS)).delta.new_element.alert.body):
            pass
        assert alert.startswith("This page is for owners.")


def test_removing_a_user_ends_their_idle_tab(shared):
    _, key = shared.store.users.add("Cy")
    with tab(shared, key) as websocket:
        shared.store.users.remove("Cy")
        with pytest.raises(ConnectionClosed, match="1008"):
            websocket.recv(PATIENCE_SECONDS)
    assert ask(shared, key=key).status_code == 401


def test_only_our_own_welcome_is_printed(local, shared):
    assert f"The app is at {local.url}" in local.log.read_text()
    assert "personal link" in shared.log.read_text()
    assert "URL:" not in shared.log.read_text()  # Streamlit's, for which it looks up the public address


def test_beyond_loopback_the_app_does_not_start_until_there_is_a_user():
    result = run_process("serve", "--host", "0.0.0.0", "--port", free_port(), timeout=PATIENCE_SECONDS)
    assert (result.returncode, "users add" in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_nor_under_plain_streamlit_from_another_folder(tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", f"--server.port={free_port()}"]
    environment = os.environ | {"PARAPHRASE_PUBLIC_URL": f"https://{PUBLIC}"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=PATIENCE_SECONDS)
    assert (result.returncode, b"users add" in result.stderr, result.stdout) == (2, True, b"")


def test_a_busy_port_or_a_bad_host_gets_a_message(local, cli):
    busy, bad = cli("serve", "--port", local.port), cli("serve", "--host", "not:an:address")
    assert (busy.code, "--port" in busy.err) == (2, True)
    assert (bad.code, "not an address of this machine" in bad.err) == (2, True)
