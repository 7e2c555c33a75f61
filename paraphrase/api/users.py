"""Who may sign in, and who is asking."""

import getpass
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.address import Address
from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.store.records import check_name
from paraphrase.store.users import Role, User

KEY_COOKIE = "paraphrase_key"
BROWSER_COOKIE = "paraphrase_browser"


class ForbiddenError(InputError):
    """Something that only an owner may do."""


class Invitation(NamedTuple):
    name: str
    role: Role
    link: str  # holds the key, of which only a hash is stored


class Credentials(NamedTuple):
    """A key and, from a browser, the random id that its tabs share."""

    key: str
    browser: str = ""

    @classmethod
    def from_cookies(cls, cookies: Mapping[str, str]) -> Self:
        browser = str(cookies.get(BROWSER_COOKIE))
        return cls(cookies.get(KEY_COOKIE, ""), browser if re.fullmatch("[0-9a-f]{32}", browser) else "")


def new_browser_id() -> str:
    return secrets.token_hex(16)


def add(name: str, role: Role | None = None, *, port: int = 8501) -> Invitation:
    """A new user, with a personal `link` that is given only once.

    Args:
        role: By default, owner for the first user and annotator after that.
        port: The app's port, for the link.
    """
    check_port(port)
    user, key = current_workspace().store.users.add(name, role)
    return Invitation(*user, link_with(key, port))


def replace_link(name: str, *, port: int = 8501) -> Invitation:
    """A new `link` for someone who lost theirs. The old one stops working, and the role stays.

    Args:
        port: The app's port, for the link.
    """
    check_port(port)
    user, key = current_workspace().store.users.replace_key(name)
    return Invitation(*user, link_with(key, port))


def change_role(name: str, role: Role) -> User:
    """Make someone an "owner" or an "annotator". The last owner stays one."""
    return current_workspace().store.users.change_role(name, role)


def remove(name: str) -> User:
    """Stop a person's link working, unless they are the last owner. Their labels stay."""
    return current_workspace().store.users.remove(name)


def active() -> list[User]:
    """Everyone who may sign in, with their `name` and `role`."""
    return current_workspace().store.users.active()


def signed_in(workspace: Workspace, credentials: Credentials) -> User | None:
    if credentials.browser and workspace.store.preferences.get(f"signed out/{credentials.browser}"):
        return None
    return workspace.store.users.with_key(credentials.key)


def sign_out(workspace: Workspace, credentials: Credentials) -> None:
    """Open tabs keep the cookies that they started with, in any process, so the database must know."""
    if credentials.browser and (user := signed_in(workspace, credentials)):
        workspace.store.preferences.set(f"signed out/{credentials.browser}", True)
        workspace.store.queue.release(user.name)


def check_may_use(workspace: Workspace, user: User | None, scorer: str) -> None:
    """Naming a new model makes the server download it, or read a folder. `user` is None where nobody signs in."""
    if user and user.role != "owner" and scorer.startswith("hf:") and scorer not in workspace.scorers.names():
        raise ForbiddenError(
            f"Only an owner may name a new model, such as {scorer!r}.",
            Remedy(f"choose from {', '.join(workspace.scorers.names())}"),
        )


def prepare_to_serve(workspace: Workspace, address: Address) -> None:
    """Refuse an address at which nobody could sign in. The database is made now, not while a visitor waits."""
    if address.public_url and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?", address.public_url):
        raise InputError(
            "PARAPHRASE_PUBLIC_URL must be a scheme and a host with no path, such as https://paraphrase.example.org."
        )
    if not address.needs_sign_in:
        with suppress(UnavailableError):  # the pages explain a database that is away
            workspace.store.users.active()
    elif not workspace.store.users.active():
        raise InputError(
            "The app would be open to other machines, and nobody could sign in.",
            Remedy("first add yourself", command="users add YOUR_NAME"),
        )


def chosen_name(workspace: Workspace, browser: str) -> str | None:
    """The name that a browser labels under, where nobody signs in. Only the first has this machine's account name."""
    preferences, key = workspace.store.preferences, f"annotator in browser {browser}"
    if name := preferences.get(key):
        return str(name)
    first = preferences.get("first browser") or preferences.update("first browser", lambda first: first or key)
    return _account_name() if first == key else None


def choose_name(workspace: Workspace, browser: str, name: str) -> None:
    check_name(name := " ".join(name.split()), "name")
    workspace.store.preferences.set(f"annotator in browser {browser}", name)


def _account_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "me"


def check_port(port: int) -> None:
    if not 1 <= port <= 65535:
        raise InputError(f"There is no port {port}.", Remedy("give one from 1 to 65535", ("port",)))


def link_with(key: str, port: int) -> str:
    return f"{Address('0.0.0.0', port, current_workspace().settings.public_url).url}/?key={key}"
