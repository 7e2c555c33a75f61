"""Who is using this browser tab."""

import getpass
from dataclasses import dataclass


@dataclass(frozen=True)
class Visitor:
    name: str
    is_owner: bool
    signed_in: bool


def visitor() -> Visitor:
    return Visitor(getpass.getuser(), is_owner=True, signed_in=False)
