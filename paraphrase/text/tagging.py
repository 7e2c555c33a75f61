"""Parts of speech, by the lexicon that ships with TextBlob's PatternTagger."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from paraphrase.core.lazy import once
from paraphrase.text.tokens import Token


class _Pattern:
    @once
    def parser(self) -> Any:
        from textblob.en import parser

        len(parser.lexicon)  # It loads itself on first use, and a second thread would see it half filled.
        return parser


_PATTERN = _Pattern()


def is_known(spelling: str) -> bool:
    """Whether the tagger has seen exactly this spelling. It knows most names only with their capital."""
    return spelling in _spellings()


@cache
def _spellings() -> frozenset[str]:
    """Read from the lexicon's file, since importing TextBlob imports nltk, which takes seconds."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lexicon = path.read_text(encoding="utf-8")
    return frozenset(line.split()[0] for line in lexicon.splitlines() if line.strip() and not line.startswith(";;;"))


def tag(tokens: Sequence[Token]) -> tuple[str, ...]:
    """A Penn Treebank tag for each token."""
    # Left as they are, the words of headlines and shouting would all be taken for names.
    spellings = [token.lower if is_known(token.lower) else token.text for token in tokens]
    return tuple(tag for _, tag in _PATTERN.parser.find_tags(spellings))
