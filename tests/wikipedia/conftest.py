import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


class StandIn(BaseHTTPRequestHandler):
    """Answers with `server.script` while that lasts, and then like a wiki of 1,000 articles."""

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append({"agent": self.headers["User-Agent"], **query})
        self.server.open.wait()
        hits = 10 if '" "' in query.get("srsearch", "") else 100
        usual = {"query": {"statistics": {"articles": 1_000}, "searchinfo": {"totalhits": hits}}}
        status, headers, body = self.server.script.pop(0) if self.server.script else (200, {}, usual)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(home, monkeypatch):
    """Name it before `workspace`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.script, server.requests, server.open = [], [], threading.Event()
        server.open.set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PARAPHRASE_WIKI_API", f"{server.url}/w/api.php")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.open.set()
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The client's waits between attempts, recorded and not slept."""
    from paraphrase.wikipedia import live as client

    waits = []
    monkeypatch.setattr(client, "SECONDS_A_REQUEST", 0)
    monkeypatch.setattr(client, "sleep", lambda seconds: seconds and waits.append(seconds))
    return waits
