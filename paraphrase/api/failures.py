"""What a shared server may tell its users about a failure."""

import logging
import re
from contextlib import suppress

from paraphrase.api.workspace import current_workspace
from paraphrase.errors import InputError

_PATH = re.compile(r"""(?<![^\s('"])(?!/api/)(/|[A-Z]:\\)[^\s'"()]*[^\s'"().,:]""")


def without_places(message: str) -> str:
    """Where the server keeps things is for its operator, who finds the whole message in the log."""
    workspace, shown = current_workspace(), message
    places = [workspace.settings.home, workspace.settings.mirror]
    with suppress(InputError):  # the database's address may be the very thing that is wrong
        shown = shown.replace(f" at {workspace.store.database}", "")
    for place in filter(None, places):  # these may hold spaces
        shown = shown.replace(str(place), "/place")
    shown = _PATH.sub("a place on the server", shown)
    if shown != message:
        logging.getLogger("paraphrase").warning("%s", message)
    return shown
