"""The panels of the Errors page."""

from paraphrase.ui.link import Link

LINK = Link("errors", typed=("search", "jump"))
