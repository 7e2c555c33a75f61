"""`users`: who may sign in to a shared app."""

import socket
from typing import Annotated, Literal

import typer

from paraphrase.cli.console import AsJson, print_json, print_table, remark, workspace

commands = typer.Typer()
users = typer.Typer(help="Say who may sign in when the app is shared.", no_args_is_help=True)
commands.add_typer(users, name="users")

Role = Literal["owner", "annotator"]


@users.command()
def add(
    name: str,
    role: Annotated[Role | None, typer.Option(help="Default: owner for the first user, annotator after.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The app's port, for the link.")] = 8501,
    as_json: AsJson = False,
) -> None:
    """Print a personal sign-in link."""
    shared = workspace()
    user, key = shared.store.users.add(name, role)
    link = f"{shared.settings.public_url or f'http://{socket.gethostname()}:{port}'}/?key={key}"
    if as_json:
        print_json({"name": user.name, "role": user.role, "link": link})
        return
    remark(f"Added {user.name} as an {user.role}. Send this link privately; it is shown only once.")
    print(link)


@users.command()
def remove(name: str, as_json: AsJson = False) -> None:
    """Stop a person's link working and end their open tabs. Their labels stay."""
    user = workspace().store.users.remove(name)
    if as_json:
        print_json({"name": user.name, "role": user.role})
    else:
        print(f"{user.name} can no longer sign in. Their labels stay.")


@users.command("list")
def list_users(as_json: AsJson = False) -> None:
    """Show who may sign in."""
    active = workspace().store.users.active()
    if as_json:
        print_json([{"name": user.name, "role": user.role} for user in active])
    elif active:
        print_table(("Name", "Role"), [(user.name, user.role) for user in active])
    else:
        remark("There are no users. Add the first, an owner, with `paraphrase users add YOUR_NAME`.")
