"""Where the app can be reached, and so whether visitors must sign in."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

_EVERY_INTERFACE = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    public_url: str | None = None

    @property
    def needs_sign_in(self) -> bool:
        """Whether other machines can reach the app."""
        return bool(self.public_url) or not is_loopback(self.host)

    @property
    def url(self) -> str:
        host = socket.gethostname() if self.host in _EVERY_INTERFACE else self.host
        return self.public_url or (f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}")

    def answers_to(self, hostname: str, local_address: str) -> bool:
        """Any other name that leads here belongs to someone else's site (DNS rebinding)."""
        names = {self.host.lower(), local_address, urlsplit(self.public_url or "").hostname}
        if not is_loopback(self.host):
            names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        return is_loopback(hostname) or hostname in names


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
