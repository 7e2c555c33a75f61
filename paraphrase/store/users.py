"""Who may sign in. A key is shown once, and only its hash is kept."""

import hashlib
import secrets
from typing import Literal, NamedTuple, get_args

import sqlalchemy as sa

from paraphrase.errors import InputError, Remedy
from paraphrase.store.database import Database
from paraphrase.store.records import check_name
from paraphrase.store.schema import leases, now, users

Role = Literal["owner", "annotator"]

_ACTIVE = sa.select(users.c.name, users.c.role).where(users.c.revoked_at.is_(None))


class User(NamedTuple):
    name: str
    role: Role


class Users:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, role: Role | None = None) -> tuple[User, str]:
        """The user and their new key. Unless `role` says otherwise, only the first user of all is an owner."""
        check_name(name, "user's name")
        key = _new_key()
        with self._database.write() as connection:
            if connection.execute(_ACTIVE.where(users.c.name == name)).first():
                raise InputError(f"{name!r} already has a link.", Remedy("replace it", command="users link NAME"))
            others = connection.execute(sa.select(users.c.id).where(users.c.name != name)).first()
            user = User(name, _checked(role or ("annotator" if others else "owner")))
            connection.execute(users.delete().filter_by(name=name))
            connection.execute(users.insert().values(**user._asdict(), key_hash=_hashed(key)))
        return user, key

    def replace_key(self, name: str) -> tuple[User, str]:
        key = _new_key()
        return self._update(name, key_hash=_hashed(key)), key

    def change_role(self, name: str, role: Role) -> User:
        return self._update(name, role=_checked(role))._replace(role=role)

    def remove(self, name: str) -> User:
        """The pairs that were reserved for them return to the queue."""
        user = self._update(name, revoked_at=now())
        with self._database.write() as connection:
            connection.execute(leases.delete().filter_by(annotator=name))
        return user

    def active(self) -> list[User]:
        with self._database.read() as connection:
            return [User(*row) for row in connection.execute(_ACTIVE.order_by(users.c.id))]

    def with_key(self, key: str) -> User | None:
        with self._database.read() as connection:
            found = connection.execute(_ACTIVE.where(users.c.key_hash == _hashed(key))).first()
        return User(*found) if found else None

    def _update(self, name: str, **values: object) -> User:
        """The user as they were. No change may take away the last owner."""
        check_name(name, "user's name")
        with self._database.write() as connection:
            found = connection.execute(_ACTIVE.where(users.c.name == name)).first()
            if found is None:
                raise InputError(f"There is no user named {name!r}.", Remedy("see who there is", command="users list"))
            connection.execute(users.update().filter_by(name=name).values(values))
            if found.role == "owner" and not connection.execute(_ACTIVE.where(users.c.role == "owner")).first():
                raise InputError(
                    f"{name!r} is the only owner, so nothing was changed.",
                    Remedy("replace a lost link", command="users link NAME"),
                    Remedy("first make another owner", command="users role NAME owner"),
                )
        return User(*found)


def replace_all_keys(connection: sa.Connection) -> dict[User, str]:
    """Give everyone who may sign in a new key, inside the caller's transaction."""
    keys = {User(*row): _new_key() for row in connection.execute(_ACTIVE.order_by(users.c.id))}
    for user, key in keys.items():
        connection.execute(users.update().filter_by(name=user.name).values(key_hash=_hashed(key)))
    return keys


def _new_key() -> str:
    return secrets.token_urlsafe(32)


def _checked(role: Role) -> Role:
    if role not in get_args(Role):
        raise InputError(f"There is no role {role!r}. Choose owner or annotator.")
    return role


def _hashed(key: str) -> str:
    # A key is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
