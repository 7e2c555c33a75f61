"""Wording that every face shares."""

import errno
import logging

from paraphrase.errors import ParaphraseError, Spelling

DISK_FULL = "The disk is full. Free some space, then try again."
LONGEST_QUOTE = 80  # characters


def as_flag(option: str, value: str | None) -> str:
    flag = f"--{option.replace('_', '-')}"
    return flag if value is None else f"{flag} {value}"


def as_control(option: str, value: str | None) -> str:
    """On a page the control stands beside the message, and needs no name."""
    return ""


def explain(error: Exception, spelling: Spelling = as_control) -> str:
    """One message for any failure. A fault of ours is logged whole."""
    if isinstance(error, ParaphraseError):
        return error.worded(spelling)
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OSError) and error.strerror:
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror}{place}. Check the path, its permissions and the free disk space, then try again."
    logging.getLogger("paraphrase").error("Unexpected failure", exc_info=error)
    return f"Something unexpected went wrong ({type(error).__name__}). The log has the details."


def is_disk_full(error: BaseException) -> bool:
    """As the system says it, as SQLite does, or as PostgreSQL does."""
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(error, "sqlstate", None) == "53100"
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def abridged(text: str) -> str:
    """A user's words on one line, cut at a space if they are too long to quote."""
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_QUOTE else f"{line[:LONGEST_QUOTE].rsplit(' ', 1)[0]}…"
