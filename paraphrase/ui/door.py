"""Where the app can be reached, and so whether visitors must sign in."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st

from paraphrase.errors import InputError
from paraphrase.ui.session import workspace

KEY_COOKIE = "paraphrase_key"
BROWSER_COOKIE = "paraphrase_browser"  # tells browsers apart where nobody signs in

_EVERY_INTERFACE = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Door:
    host: str
    public_url: str | None

    @property
    def locked(self) -> bool:
        """Whether anyone but this machine's users could knock."""
        return bool(self.public_url) or not is_loopback(self.host)

    def url(self, port: int) -> str:
        host = socket.gethostname() if self.host in _EVERY_INTERFACE else self.host
        return self.public_url or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")

    def answers_to(self, hostname: str, local_address: str) -> bool:
        """Any other name that leads here belongs to someone else's site (DNS rebinding)."""
        names = {self.host.lower(), local_address, urlsplit(self.public_url or "").hostname}
        if not is_loopback(self.host):
            names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        return is_loopback(hostname) or hostname in names

    def check(self) -> None:
        if self.public_url and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?", self.public_url):
            raise InputError(
                "PARAPHRASE_PUBLIC_URL must be a scheme and a host with no path, such as https://paraphrase.example.org."
            )
        if self.locked and not workspace().store.users.active():
            raise InputError(
                "The app would be open to other machines, and nobody could sign in. "
                "Run `paraphrase users add YOUR_NAME` first."
            )


def door() -> Door:
    return Door(st.get_option("server.address") or _EVERY_INTERFACE[0], workspace().settings.public_url)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
