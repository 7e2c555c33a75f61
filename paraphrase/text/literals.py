"""Text whose exact spelling is its meaning."""

import re

from paraphrase.core.sentences import identity

_CASED = re.compile(r"`[^`]+`|(?<![\w-])--?[A-Za-z]\S*|(?<=\w)[/\\]\S+|(?<=\d) ?[mMkKGT][bBWΩ]\b")


def repeat_key(text: str) -> str:
    """Two rows are exact repeats if they share this. Spacing and Unicode form never count, and case seldom does."""
    text = identity(text)
    return "\0".join([text.casefold(), *_CASED.findall(text)])
