"""Split news and tweets alike into tokens that remember where they stood. No model is needed."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

_CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
# nltk takes seconds to import, so it waits for a text that may hold a link or an emoticon.
_MAY_BE_CASUAL = re.compile(r"(?i)https?://|www\.|(?<!\S)(?!\d)(?=\S{0,3}[:;=8<])(?:[^\w\s]|[dpo38]){2,4}(?!\S)")


class Token(NamedTuple):
    """`text` is `sentence[start:end]`."""

    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        """The spelling by which tokens are matched."""
        return unicodedata.normalize("NFKC", self.text).lower().replace("’", "'")

    @property
    def is_punctuation(self) -> bool:
        return all(unicodedata.category(character)[0] in "PC" or character == "`" for character in self.text)


@cache
def _pattern(*, casual: bool) -> Any:
    import regex

    kinds = (
        *(_casual_kinds() if casual else ()),
        r"[@\#]\w+",
        r"(?:\p{L}\.){2,}",  # U.S., p.m.
        r"(?:(?<!\S)[-−](?=\d))?\d+(?:[.,:/]\d+)*(?:(?:st|nd|rd|th|s)\b)?",
        _CLITIC,
        rf"\w+?(?={_CLITIC})",
        rf"\w+(?:(?!{_CLITIC})['’&]\w+)*",
        r"\.{2,}",
        r"(?=\S)\X",  # one character as a reader sees it, so that an emoji stays whole
    )
    return regex.compile("|".join(kinds), regex.VERBOSE | regex.IGNORECASE)


def _casual_kinds() -> tuple[str, str]:
    """Links and emoticons. TweetTokenizer rewrites its input and gives no offsets, so only its patterns are used."""
    from nltk.tokenize.casual import EMOTICONS, URLS

    return rf"(?=https?://|www\.)(?:{URLS})", rf"(?<!\S)(?!\d)(?:{EMOTICONS})(?!\S)"  # not the end of "(page 8)"


def tokenise(text: str) -> tuple[Token, ...]:
    """Links, @names, #tags, emoticons and numbers stay whole; "didn't" is "did" and "n't"."""
    pattern = _pattern(casual=bool(_MAY_BE_CASUAL.search(text)))
    return tuple(Token(match[0], *match.span()) for match in pattern.finditer(text))


def untagged(text: str) -> str:
    """The words of a #hashtag or @handle, as far as its capitals and underscores show them. Other text as it is."""
    if not re.fullmatch(r"[#@]\w+(['’]s)?", text):
        return text
    return re.sub(r"_|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text[1:])
