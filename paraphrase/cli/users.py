"""`users`: who may sign in to a shared app."""

from typing import Annotated, Literal

import typer

from paraphrase import api
from paraphrase.cli.console import AsJson, print_json, print_result, print_table, remark, workspace

commands = typer.Typer()
group = typer.Typer(help="Say who may sign in when the app is shared.", no_args_is_help=True)
commands.add_typer(group, name="users")

Role = Literal["owner", "annotator"]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The app's port, for the link.")]


@group.command()
def add(
    name: str,
    role: Annotated[Role | None, typer.Option(help="Default: owner for the first user, annotator after.")] = None,
    port: Port = 8501,
    as_json: AsJson = False,
) -> None:
    """Print a personal sign-in link."""
    invitation = api.users.add(workspace(), name, role, port)
    if not as_json:
        remark(f"Added {name} as an {invitation.role}. Send this link privately; it is shown only once.")
    print_result(invitation._asdict(), invitation.link, as_json)


@group.command()
def link(name: str, port: Port = 8501, as_json: AsJson = False) -> None:
    """Replace a lost link. The old one stops working; the role and the labels stay."""
    invitation = api.users.replace_link(workspace(), name, port)
    if not as_json:
        remark(f"{name}'s old link no longer works. Send this one privately; it is shown only once.")
    print_result(invitation._asdict(), invitation.link, as_json)


@group.command("role")
def change_role(name: str, role: Role, as_json: AsJson = False) -> None:
    """Make someone an owner or an annotator. Their link stays."""
    user = api.users.change_role(workspace(), name, role)
    print_result(user._asdict(), f"{name} is now an {role}.", as_json)


@group.command()
def remove(name: str, as_json: AsJson = False) -> None:
    """Stop a person's link working and end their open tabs. Their labels stay."""
    user = api.users.remove(workspace(), name)
    print_result(user._asdict(), f"{name} can no longer sign in. Their labels stay.", as_json)


@group.command("list")
def list_users(as_json: AsJson = False) -> None:
    """Show who may sign in."""
    active = api.users.active(workspace())
    if as_json:
        print_json([user._asdict() for user in active])
    elif active:
        print_table(("Name", "Role"), active)
    else:
        remark("There are no users. Add the first, an owner, with `paraphrase users add YOUR_NAME`.")
