"""Failures that a user can act on. Each message names the cause and the remedy."""


class ParaphraseError(Exception):
    """A failure that is shown as one message, never as a traceback."""


class InputError(ParaphraseError, ValueError):
    """A text, file or argument that cannot be used as it is."""


class UnavailableError(ParaphraseError):
    """A download, model, service or database that is out of reach or damaged."""
