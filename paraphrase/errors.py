"""Failures that a user can act on. An error carries its cause and its remedies, and each face words the remedies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Remedy:
    """Advice in lower case, such as "choose two", with the options or the command that carry it out."""

    advice: str
    options: tuple[str, ...] = ()  # by their Python names: ("positive_from",)
    value: str | None = None  # to give the option
    command: str | None = None  # such as "data fetch models"


Spelling = Callable[[str, str | None], str]  # how a face writes an option with its value; empty if it has no name there


def as_keyword(option: str, value: str | None) -> str:
    return f"{option}=" if value is None else f"{option}={value!r}"


class ParaphraseError(Exception):
    """A failure that is shown as one message, never as a traceback. `str` words it for Python."""

    def __init__(self, cause: str = "", *remedies: Remedy) -> None:
        self.cause = cause
        self.remedies = remedies
        super().__init__(self.worded(as_keyword))

    def worded(self, spelling: Spelling) -> str:
        advice = ", or ".join(_worded(remedy, spelling) for remedy in self.remedies)
        return f"{self.cause} {advice[0].upper()}{advice[1:]}." if advice else str(self.cause)

    def at(self, place: str) -> Self:
        """The same error, said of a file or a row."""
        return type(self)(f"{place}: {self.cause}", *self.remedies)


class InputError(ParaphraseError, ValueError):
    """A text, file or argument that cannot be used as it is."""


class StaleError(InputError):
    """A write that was refused because what the person saw has changed since."""


class UnavailableError(ParaphraseError):
    """A download, model, service or database that is out of reach or damaged."""


class InputWarning(UserWarning):
    """Something that was assumed about a table, or left out of it."""


def _worded(remedy: Remedy, spelling: Spelling) -> str:
    means = [spelling(option, remedy.value) for option in remedy.options]
    if remedy.command:
        means.append(f"`paraphrase {remedy.command}`")
    return f"{remedy.advice} with {' and '.join(filter(None, means))}" if any(means) else remedy.advice
