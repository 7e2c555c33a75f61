"""What every page starts from: the shared workspace, and messages that keep users' text as text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from paraphrase.api.failures import without_places
from paraphrase.api.workspace import current_workspace
from paraphrase.core.address import Address
from paraphrase.core.messages import explain
from paraphrase.errors import ParaphraseError

workspace = current_workspace


def address() -> Address:
    host = st.get_option("server.address") or "0.0.0.0"
    return Address(host, st.get_option("server.port"), workspace().settings.public_url)


def literal(text: str) -> str:
    """`text` for a widget or message that renders Markdown, so that it shows as it was typed."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    # The word joiner stops Streamlit's own passes, which run after escapes: links, emoji codes, arrows.
    return re.sub(r"[:@.\-<>=~]", "\\g<0>\u2060", escaped)


def for_visitor(message: str) -> str:
    """Where people sign in, a page does not say where the server keeps things."""
    return without_places(message) if address().needs_sign_in else message


def show_error(error: Exception) -> bool:
    st.error(literal(for_visitor(explain(error))), icon=":material/error:")
    return True


@contextmanager
def errors_shown() -> Iterator[None]:
    """A refusal ends the block, and is shown in its place."""
    try:
        yield
    except ParaphraseError as error:
        show_error(error)
