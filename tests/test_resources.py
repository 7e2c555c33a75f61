import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from paraphrase.catalogue import RESOURCES, File, Resource
from paraphrase.errors import UnavailableError
from paraphrase.resources import Resources
from tests.support import free_port

BODY = b"one\ttwo\n" * 1000


def list_download(monkeypatch, port):
    file = File("toy/toy.tsv", f"http://127.0.0.1:{port}/toy.tsv", hashlib.sha256(BODY).hexdigest(), len(BODY))
    monkeypatch.setitem(RESOURCES, "toy", Resource("Toy", "us", "free", (file,)))


@pytest.fixture
def replies(monkeypatch):
    """A server that answers each request with the next body in this list."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write(bodies.pop(0))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        list_download(monkeypatch, server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield bodies
        server.shutdown()


@pytest.mark.parametrize(("body", "cause"), [(BODY[:100], "download failed"), (BODY.upper(), "checksum")])
def test_a_cut_or_corrupt_download_is_not_kept_nor_retried_unasked(replies, tmp_path, body, cause):
    replies += [body, BODY]
    resources = Resources(tmp_path / "downloads")
    for _ in range(2):
        with pytest.raises(UnavailableError, match=f"{cause}.*paraphrase data fetch toy"):
            resources.fetch("toy")
    assert len(replies) == 1 and not resources.has("toy")
    assert resources.fetch("toy", retry=True)["toy.tsv"].read_bytes() == BODY


def test_a_file_is_downloaded_once_and_again_only_if_damaged(replies, tmp_path):
    replies += [BODY, BODY]
    path = Resources(tmp_path).fetch("toy")["toy.tsv"]
    Resources(tmp_path).fetch("toy")
    assert len(replies) == 1
    path.write_bytes(b"damaged")
    assert Resources(tmp_path).fetch("toy")["toy.tsv"].read_bytes() == BODY


def test_no_network_names_the_remedy(monkeypatch, tmp_path):
    list_download(monkeypatch, free_port())
    with pytest.raises(UnavailableError, match="Check the network"):
        Resources(tmp_path).fetch("toy")


def test_a_mirror_is_held_to_the_checksums(cli, monkeypatch, tmp_path):
    (tmp_path / "trec9").mkdir()
    (tmp_path / "trec9/trec9variants").write_text("something else")
    monkeypatch.setenv("PARAPHRASE_MIRROR", str(tmp_path))
    result = cli("data", "fetch", "trec9")
    assert result.code == 2 and "checksum" in result.err


def test_fetched_data_stays_when_the_mirror_goes(mirror, cli, monkeypatch, tmp_path):
    assert cli("data", "fetch", "catvar", "trec9").code == 0
    monkeypatch.setenv("PARAPHRASE_MIRROR", str(tmp_path / "gone"))
    present = {row["name"] for row in json.loads(cli("data", "list", "--json").out) if row["present"]}
    assert present & set(RESOURCES) == {"catvar", "trec9"}
    assert cli("data", "fetch", "nonesuch").code == 2
