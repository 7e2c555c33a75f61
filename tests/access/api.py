"""The API and its guard on a thread of this process, with no pages."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from starlette.routing import Mount, Router

from paraphrase.core.address import Address
from paraphrase.http import API_PATH
from paraphrase.http.api import create_api
from paraphrase.http.guard import Guard


@contextmanager
def serving_api(workspace, public_url=None):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = Address(*listener.getsockname(), public_url)
        app = Guard(Router([Mount(API_PATH, create_api())]), lambda: workspace, lambda: address)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{address.port}{API_PATH}"
        finally:
            server.should_exit = True
            thread.join()
