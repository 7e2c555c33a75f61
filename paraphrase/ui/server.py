"""Start the app in this process, and say where it is."""

import errno
import importlib
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit.web import cli

from paraphrase.core.settings import app_root
from paraphrase.errors import InputError, ParaphraseError
from paraphrase.ui.door import door
from paraphrase.ui.session import workspace


def run(host: str, port: int) -> None:
    _check_address(host, port)
    cli.main(["run", str(app_root() / "app.py"), f"--server.address={host}", f"--server.port={port}"])


@asynccontextmanager
async def opening(_app: object) -> AsyncIterator[None]:
    """The app's lifespan, however it was started. Streamlit's own welcome is off: it looks up the public address."""
    entrance = door()
    try:
        entrance.check()
    except ParaphraseError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(2)  # The server would print any exception, SystemExit too, as a traceback.
    with suppress(ParaphraseError, OSError):  # the pages explain a database that is away
        workspace().store.projects.all()  # made or migrated now, and not while the first visitor waits
    importlib.import_module("paraphrase.ui.compare.verdict")
    url = entrance.url(st.get_option("server.port"))
    sign_in = "Everyone signs in with a personal link. " if entrance.locked else ""
    print(f"The app is at {url}\n{sign_in}Press Ctrl+C to stop it.", flush=True)
    if not entrance.locked and _on_a_desktop():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    yield


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"Port {port} is in use or reserved. Stop what is using it, or choose another with --port."
            ) from error
        raise InputError(
            f"{host!r} is not an address of this machine. "
            "Give --host 127.0.0.1 for this machine alone, or --host 0.0.0.0 for every network."
        ) from error


def _on_a_desktop() -> bool:
    has_screen = sys.platform in ("darwin", "win32") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    return has_screen and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ
