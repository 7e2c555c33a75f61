"""One spelling of white space, so that "Paris , France" and "Paris,  France" are the same input.

It also hides which corpus a pair is from: only PAWS puts a space before its commas.
"""

import re

_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u200b": None, "\ufeff": None, "\xad": None})
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        (r"``|''", '"'),
        (r'" ?([^"]*?) ?"', r' "\1" '),
        (r"([(\[])", r" \1"),
        (r"([)\];!?])(?=\w)", r"\1 "),
        (r"\s+", " "),
        (r" (?=[,;:!?%)\]]|\.(?!\d)|'(?:s|re|ve|ll|d|m)\b|n't\b)", ""),
        (r"(?<=[(\[$£€]) ", ""),
        (r"(?<=[,:])(?=[^\W\d])|(?<=\D[,:])(?=\d)|(?<=[a-z]{2}\.)(?=[A-Z][a-z])", " "),
        (r"(?<=[^\W\d]) ?([-/]) ?(?=[^\W\d])", r"\1"),
    )
]


def respace(text: str) -> str:
    text = text.translate(_PLAIN)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip()
