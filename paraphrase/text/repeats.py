"""When two rows are exact repeats, which no model needs to see."""

import re

from paraphrase.core.sentences import identity
from paraphrase.text.values.literals import exact_literals
from paraphrase.text.values.units import CASED_SYMBOLS
from paraphrase.text.values.value import Literal

_AFTER_A_FIGURE = re.compile(r"(?<=\d)[ -]?([^\W\d_]{2,4}|[tT](?!-))\b")
_RANDOM_TOKEN = re.compile(r"\b(?=[a-zA-Z]*\d)[a-zA-Z\d]*[a-z]\d*[A-Z][a-zA-Z\d]*")


def repeat_key(text: str) -> str:
    """Two rows are exact repeats if they share this. Spacing and Unicode form never count.

    Case counts only in code, flags, paths, a URL's path, tokens such as "aB3x" and symbols such as mW and MW.
    """
    text = identity(text)
    spellings = (value.readings[0] for value in exact_literals(text))
    cased = [each.characters for each in spellings if isinstance(each, Literal)]
    if re.search(r"\d", text):
        cased += [symbol for symbol in _AFTER_A_FIGURE.findall(text) if symbol.lower() in CASED_SYMBOLS]
        cased += _RANDOM_TOKEN.findall(_AFTER_A_FIGURE.sub("", text))
    # Not `casefold`, to which German "Maße" and "Masse" are one word.
    return "\0".join([text.lower(), *(each for each in cased if each != each.lower())])
