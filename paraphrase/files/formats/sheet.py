"""Moved to `files.table`."""

from paraphrase.files.table import cell_text  # noqa: F401
