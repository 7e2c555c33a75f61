"""Who may sign in to a shared app: `paraphrase.users.add("Ada").link`."""

from __future__ import annotations

from paraphrase import api
from paraphrase.library.current import workspace
from paraphrase.store.users import Role, User


def add(name: str, role: Role | None = None, *, port: int = 8501) -> api.users.Invitation:
    """A new user, with a personal `link` that is given only once. By default only the first user is an owner."""
    return api.users.add(workspace(), name, role, port)


def replace_link(name: str, *, port: int = 8501) -> api.users.Invitation:
    """A new `link` for someone who lost theirs. The old one stops working."""
    return api.users.replace_link(workspace(), name, port)


def change_role(name: str, role: Role) -> User:
    """Make someone an "owner" or an "annotator". The last owner stays one."""
    return api.users.change_role(workspace(), name, role)


def remove(name: str) -> User:
    """Stop a person's link working, unless they are the last owner. Their labels stay."""
    return api.users.remove(workspace(), name)


def active() -> list[User]:
    """Everyone who may sign in, with their `name` and `role`."""
    return api.users.active(workspace())
