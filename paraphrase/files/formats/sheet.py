"""Moved to `files.table`."""

from paraphrase.files.table import MAX_BYTES, Sheet, cell_text, text_lines  # noqa: F401
