"""Start the app in this process, and say where it is."""

import errno
import importlib
import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pandas  # noqa: F401  Plotly takes it from sys.modules, where another thread may have it half imported.
from streamlit.web import cli

from paraphrase.api import users
from paraphrase.core.settings import app_root
from paraphrase.errors import InputError, ParaphraseError, Remedy
from paraphrase.ui.session import address, workspace


def run(host: str, port: int) -> None:
    _check_address(host, port)
    cli.main(["run", str(app_root() / "app.py"), f"--server.address={host}", f"--server.port={port}"])


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """The app's lifespan, however it was started. Streamlit's own welcome is off: it looks up the public address."""
    served_at = address()
    try:
        users.prepare_to_serve(workspace(), served_at)
    except ParaphraseError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(2)  # The server would print any exception, SystemExit too, as a traceback.
    logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_without_traceback)
    importlib.import_module("paraphrase.ui.compare.verdict")  # now, and not while the first visitor waits
    sign_in = "Everyone signs in with a personal link. " if served_at.needs_sign_in else ""
    print(f"The app is at {served_at.url}\nIts HTTP API is described at {served_at.url}/api/v1/docs")
    print(f"{sign_in}Press Ctrl+C to stop it.", flush=True)
    if not served_at.needs_sign_in and _on_a_desktop():
        threading.Thread(target=webbrowser.open, args=(served_at.url,), daemon=True).start()
    yield


def _without_traceback(record: logging.LogRecord) -> bool:
    """A download that we refuse, as that of a deleted project, is no crash: its message is enough for the log."""
    error = record.exc_info and record.exc_info[1]
    if error and isinstance(error.__cause__, ParaphraseError):
        record.msg, record.args, record.exc_info = "A download was refused: %s", (error.__cause__,), None
    return True


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            remedies = Remedy("stop what is using it"), Remedy("choose another", ("port",))
            raise InputError(f"Port {port} is in use or reserved.", *remedies) from error
        raise InputError(
            f"{host!r} is not an address of this machine.",
            Remedy("serve this machine alone", ("host",), "127.0.0.1"),
            Remedy("every network", ("host",), "0.0.0.0"),
        ) from error


def _on_a_desktop() -> bool:
    has_screen = sys.platform in ("darwin", "win32") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    return has_screen and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ
