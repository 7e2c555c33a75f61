"""`users`: who may sign in to a shared app."""

from typing import Any

import typer

from paraphrase.api import users
from paraphrase.cli.console import print_json, print_result, print_table, remark
from paraphrase.cli.options import AsJson, with_options
from paraphrase.store.users import Role

commands = typer.Typer()
group = typer.Typer(help="Say who may sign in when the app is shared.", no_args_is_help=True)
commands.add_typer(group, name="users")


@group.command()
@with_options(users.add)
def add(name: str, as_json: AsJson = False, **options: Any) -> None:
    """Print a personal sign-in link."""
    invitation = users.add(name, **options)
    if not as_json:
        remark(f"Added {name} as an {invitation.role}. Send this link privately; it is shown only once.")
    print_result(invitation._asdict(), invitation.link, as_json)


@group.command()
@with_options(users.replace_link)
def link(name: str, as_json: AsJson = False, **options: Any) -> None:
    """Replace a lost link. The old one stops working; the role and the labels stay."""
    invitation = users.replace_link(name, **options)
    if not as_json:
        remark(f"{name}'s old link no longer works. Send this one privately; it is shown only once.")
    print_result(invitation._asdict(), invitation.link, as_json)


@group.command("role")
def change_role(name: str, role: Role, as_json: AsJson = False) -> None:
    """Make someone an owner or an annotator. Their link stays."""
    user = users.change_role(name, role)
    print_result(user._asdict(), f"{name} is now an {role}.", as_json)


@group.command()
def remove(name: str, as_json: AsJson = False) -> None:
    """Stop a person's link working and end their open tabs. Their labels stay."""
    user = users.remove(name)
    print_result(user._asdict(), f"{name} can no longer sign in. Their labels stay.", as_json)


@group.command("list")
def list_users(as_json: AsJson = False) -> None:
    """Show who may sign in."""
    active = users.active()
    if as_json:
        print_json([user._asdict() for user in active])
    elif active:
        print_table(("Name", "Role"), active)
    else:
        remark("There are no users. Add the first, an owner, with `paraphrase users add YOUR_NAME`.")
