"""Compare two names by their spelling alone, for when there are no articles to count."""

import re
import unicodedata

_LINKING_WORDS = {"the", "of", "and", "for"}


def same_name(a: str, b: str) -> bool:
    """Whether two names differ at most in case, accents, punctuation or a possessive."""
    return (_words(a) or a.split()) == (_words(b) or b.split())


def names_match(a: str, b: str) -> bool:
    """Whether one name is the other, a part of it ("Chamberlain", "Joseph Chamberlain") or its initials."""
    first, second = ([word for word in _words(name) if word not in _LINKING_WORDS] for name in (a, b))
    return same_name(a, b) or _shortens(first, second) or _shortens(second, first)


def _shortens(short: list[str], full: list[str]) -> bool:
    is_part = bool(short) and set(short) <= set(full)
    is_initials = len(full) > 1 and short == ["".join(word[0] for word in full)]
    return is_part or is_initials


def _words(name: str) -> list[str]:
    plain = "".join(mark for mark in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(mark))
    plain = re.sub(r"['’]s\b", "", plain)
    plain = re.sub(r"(?<=\b\w)\.(?=\w\b)", "", plain)  # U.S. is US
    return re.findall(r"[^\W_]+[+#]*", plain)
