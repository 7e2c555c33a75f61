"""A document as sentences, each of which knows its place: under a heading, in a list, in a table or in code."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Literal

from paraphrase.core.sentences import identity
from paraphrase.documents.excerpts import Excerpt, Span, concatenated
from paraphrase.documents.layout import laid_out, tidied
from paraphrase.documents.markdown import BULLET, Block, Verbatim, parse
from paraphrase.text.unmatched import stem
from paraphrase.text.vocabulary import STOP_WORDS

LONGEST_SENTENCE = 1_000
SHORTEST_CUT = 200
AROUND_A_STOP = 24  # characters
CACHED_STOPS = 20_000

_STOP = re.compile(r"""[.!?…]["'”’)\]]{0,3} (?![ .'"”’)\]]*$)|[。！？।؟]["”」]? ?(?=\S)""")
_PLAIN_STOP = re.compile(  # between two words that leave no doubt
    r"""(?:[a-z]{4,}[.!?]|\S*[a-z]{4}["”]?\.["”]?\)) [A-Z][a-z ].*|"""
    r"[^\s.]{3,}[.!?] (?:The|This|These|It|In|If|He|She|They|We|You|Any|However),? .*"
)
_ABBREVIATION = re.compile(r"\b(?:approx|ca|cf|incl|excl|max|vol|para|tel|tbsp|tsp|oz|lbs?)\. (?![A-Z])", re.ASCII)
_QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(eq=False)
class Sentence:
    """Also a heading, an item, a line of code or a table's row."""

    words: Excerpt
    kind: Literal["prose", "code", "row"] = "prose"
    heading: int = 0  # its level, if it is one
    under: "Sentence | None" = field(default=None, repr=False)  # the last heading before it
    marker: str = ""  # the bullet or number of its item
    item: "Sentence | None" = field(default=None, repr=False)  # the first sentence of its item
    lead_in: "Sentence | None" = field(default=None, repr=False)  # what introduces its list, code or table
    header: "Sentence | None" = field(default=None, repr=False)  # the first row of its table, if it is another
    cells: "list[list[Sentence]]" = field(default_factory=list, repr=False)
    verbatims: list[Verbatim] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.words.text

    @property
    def is_numbered(self) -> bool:
        return self.marker not in ("", BULLET)

    @property
    def span(self) -> Span:
        spans = [self.words.span, *(each.span for each in self.verbatims)]
        return min(start for start, _ in spans), max(end for _, end in spans)

    @cached_property
    def wording(self) -> str:
        """Sentences with one wording are identical. A row's is that of its cells, each with its column's name."""
        if self.kind == "code":
            return self.text
        if self.kind == "row":
            cells = zip(self.columns, map(wording, self.cells), strict=True)
            return "\n".join(sorted(f"{column}\t{cell}" for column, cell in cells))
        return _wording(self.text)

    @cached_property
    def stems(self) -> list[str]:
        """Of the words that carry its meaning."""
        return [stem(word) for word in re.findall(r"\w+", self.text.lower()) if word not in STOP_WORDS]

    @cached_property
    def columns(self) -> list[str]:
        """The names of a row's columns. One that has none, or shares it, also goes by its place."""
        if self.header:
            return self.header.columns
        names = [wording(cell) for cell in self.cells]
        return [name if name and names.count(name) == 1 else f"{name}\t{n}" for n, name in enumerate(names)]


def split(document: str) -> list[Sentence]:
    """Every word of the document that is not struck through is in one of them."""
    blocks, verbatims = parse(document)
    sentences: list[Sentence] = []
    headers: dict[Block | None, Sentence] = {}
    lists = _Lists()
    for block in laid_out(blocks, document):
        if block.kind == "row":
            own = [headers.setdefault(block, _row(block, headers.get(block.header)))]
        elif block.kind == "code":
            own = [Sentence(block.parts[0], "code")]
        else:
            own = _sentences(block.parts[0])
            own[-1].heading = block.heading
        if own[0].words:
            lists.place(own, block)
            sentences += own
    for previous, sentence in pairwise(sentences):
        for each in (sentence, *chain.from_iterable(sentence.cells)):
            each.under = previous if previous.heading else previous.under
    _share_out(verbatims, sentences)
    return sentences


def wording(sentences: Sequence[Sentence]) -> str:
    """The same however the words are divided into lines."""
    return sentences[0].wording if len(sentences) == 1 else _wording(" ".join(each.text for each in sentences))


def joined(sentences: Sequence[Sentence]) -> Excerpt:
    """As running text, for a model to read: headings and items get the punctuation that their lines stood for."""
    parts = []
    for sentence, following in pairwise(sentences):
        has_stop = sentence.text[-1] in '.!?…:;,"”。'
        stop = "," if following.text[0].islower() else "."
        parts.append(sentence.words.followed_by(" " if has_stop else f"{stop} "))
    return concatenated([*parts, *(last.words for last in sentences[-1:])])


def _wording(text: str) -> str:
    """An item loses its full stop, and a word processor curls its quotes."""
    return re.sub(r"(?<=[^\s.])\.$", "", identity(text).translate(_QUOTES))


class _Lists:
    """Follows the nesting of lists, to say which item a sentence is in and what introduces it."""

    def __init__(self) -> None:
        self._open: list[tuple[Block, list[Sentence]]] = []  # items, the outermost first
        self._opening: Sentence | None = None  # a sentence outside any list, which ends in a colon

    def place(self, sentences: list[Sentence], block: Block) -> None:
        if block.marker:
            self._close_items_before(block)
        else:
            self._open = [(item, own) for item, own in self._open if 0 < item.depth <= block.depth]
        lead_in = self._open[-1][1][-1] if self._open else self._opening
        for sentence in sentences:
            if block.marker:
                sentence.marker, sentence.item, sentence.lead_in = block.marker, sentences[0], lead_in
            elif block.kind != "prose":
                sentence.lead_in = lead_in
            elif self._open:  # an item's later paragraph
                first = self._open[-1][1][0]
                sentence.marker, sentence.item, sentence.lead_in = first.marker, first, first.lead_in
        if block.heading:
            self._open, self._opening = [], None
        elif block.marker:
            self._open.append((block, sentences))
        elif block.kind == "prose" and not self._open:
            self._opening = sentences[-1] if sentences[-1].text.endswith(":") else None

    def _close_items_before(self, block: Block) -> None:
        """Leave open the items that this one stands under. A typed list has no depth, only its style of marker."""
        styles = [_style(item) for item, _ in self._open]
        if _style(block) in styles:
            del self._open[styles.index(_style(block)) :]
        while self._open:
            item, sentences = self._open[-1]
            introduces = item.marker != BULLET or sentences[-1].text.endswith(":")
            if item.depth < block.depth or (introduces and (item.depth == block.depth or not block.depth)):
                return
            self._open.pop()


def _style(item: Block) -> tuple[int, str]:
    """Alike for "(a)" and "(b)", or for "4.1" and "4.2"."""
    return item.depth, re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", item.marker)))


def _row(block: Block, header: Sentence | None) -> Sentence:
    cells = [_sentences(tidied(cell)) for cell in block.parts]
    words = concatenated(joined(cell).followed_by(" | ") for cell in cells if cell)[: -len(" | ")]
    return Sentence(words, "row", header=header, cells=cells)


def _share_out(verbatims: Sequence[Verbatim], sentences: Sequence[Sentence]) -> None:
    """Give each to the sentence that it stands in, and in a row to its cell's sentence too."""
    in_order = sorted(sentences, key=lambda sentence: sentence.words.span)
    ends = [sentence.words.span[1] for sentence in in_order[:-1]]
    for verbatim in verbatims if in_order else ():
        sentence = in_order[bisect_right(ends, verbatim.place)]
        sentence.verbatims.append(verbatim)
        _share_out([verbatim], [each for cell in sentence.cells for each in cell])


def _sentences(words: Excerpt) -> list[Sentence]:
    ends = [stop.end() for stop in _STOP.finditer(words.text) if _ends_sentence(words.text, stop)]
    whole = (words[start:end].stripped() for start, end in pairwise([0, *ends, len(words.text)]))
    return [Sentence(part) for sentence in whole for part in _shortened(sentence)]


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[0][0] not in ".!?":
        return stop[0][0] != "…" or text[stop.end()].isupper()
    before, after = text[max(stop.end() - AROUND_A_STOP, 0) : stop.end()], text[stop.end() : stop.end() + AROUND_A_STOP]
    if _PLAIN_STOP.fullmatch(f"{before.rstrip().rpartition(' ')[2]} {after}"):  # most are, and pysbd is slow
        return True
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
    text, start = sentence.text, 0
    while len(text) - start > LONGEST_SENTENCE:
        _, _, cut = max(
            (" ,;".find(text[n - 1]) if text[n] == " " else -2, zlib.crc32(text[n - 12 : n].encode()), n)
            for n in range(start + SHORTEST_CUT, start + LONGEST_SENTENCE)
        )
        yield sentence[start:cut].stripped()
        start = cut
    if rest := sentence[start:].stripped():
        yield rest
