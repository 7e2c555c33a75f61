"""Split a document into sentences that remember where they stood."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from paraphrase.core.sentences import identity
from paraphrase.documents.layout import Excerpt, blocks

LONGEST_SENTENCE = 1_000
SHORTEST_CUT = 200
AROUND_A_STOP = 24  # characters
CACHED_STOPS = 20_000

_STOP = re.compile(r"""[.!?…]["'”’)\]]{0,3} (?=\S)|[。！？।؟]["”」]? ?(?=\S)""")
_ABBREVIATION = re.compile(r"\b(?:approx|ca|cf|incl|excl|max|vol|para|tel|tbsp|tsp|oz|lbs?)\. (?![A-Z])", re.ASCII)
_QUOTES = str.maketrans("“”‘’", "\"\"''")


def split(text: str) -> list[Excerpt]:
    """Every word of the text is in one of them."""
    sentences: list[Excerpt] = []
    for block in blocks(text):
        ends = [stop.end() for stop in _STOP.finditer(block.text) if _ends_sentence(block.text, stop)]
        for start, end in pairwise([0, *ends, len(block.text)]):
            sentences += _shortened(block[start:end].stripped())
    return sentences


def wording(sentence: Excerpt) -> str:
    """Sentences with one wording are identical. An item loses its full stop, and a word processor curls its quotes."""
    return identity(sentence.text).translate(_QUOTES).removesuffix(".")


def joined(sentences: Sequence[Excerpt]) -> Excerpt:
    """As running text, for a model to read: headings and items get the punctuation that their lines stood for."""
    text, places = "", tuple[int, ...]()
    for sentence in sentences:
        gap = "" if not text else " " if text[-1] in '.!?…:;,"”。' else ", " if sentence.text[0].islower() else ". "
        text, places = text + gap + sentence.text, places + places[-1:] * len(gap) + sentence.places
    return Excerpt(text, places)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[0][0] not in ".!?":
        return stop[0][0] != "…" or text[stop.end()].isupper()
    before, after = text[max(stop.end() - AROUND_A_STOP, 0) : stop.end()], text[stop.end() :][:AROUND_A_STOP]
    is_abbreviation = any(match.end() == len(before) for match in _ABBREVIATION.finditer(before + after))
    return not is_abbreviation and _is_boundary(before, after)


@lru_cache(CACHED_STOPS)
def _is_boundary(before: str, after: str) -> bool:
    """pysbd sees only the words around one stop: on a whole page it is quadratic, and it can lose sentences."""
    import pysbd

    # Its pattern for citations, as in "shown.[1, 2]", takes exponential time on a bracket that is never closed.
    text = (before + after).replace("[", "(").replace("]", ")")
    return any(span.end == len(before) for span in pysbd.Segmenter(char_span=True).segment(text))


def _shortened(sentence: Excerpt) -> Iterator[Excerpt]:
    """Text without stops is cut where its own words decide, so that an edit does not move every later cut."""
    while len(text := sentence.text) > LONGEST_SENTENCE:
        _, _, cut = max(
            (" ,;".find(text[n - 1]) if text[n] == " " else -2, zlib.crc32(text[n - 12 : n].encode()), n)
            for n in range(SHORTEST_CUT, LONGEST_SENTENCE)
        )
        yield sentence[:cut].stripped()
        sentence = sentence[cut:].stripped()
    if sentence.text:
        yield sentence
