"""Moved to the package above."""
