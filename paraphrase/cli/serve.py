"""`serve`: the app."""

from typing import Annotated

import typer

from paraphrase.api.workspace import current_workspace

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Beyond loopback, people sign in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
) -> None:
    """Open the app."""
    current_workspace()  # a wrong setting is one message here, and would be a traceback in the server
    from paraphrase.ui import server

    server.run(host, port)
