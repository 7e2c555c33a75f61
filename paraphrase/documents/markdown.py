"""A document's headings, lists, tables, code and links, as markdown-it reads them.

Plain text is read as Markdown too, since nothing says which a pasted text is. The parser gives no offsets and discards
what it does not understand, so a cursor follows it through the source: it places every word, and whatever it has to
jump over comes back as a block of code.
"""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from paraphrase.documents.excerpts import Excerpt, Span, concatenated

BULLET = "•"
SHORTEST_PARAGRAPH = 12  # words, for prose that is indented among code

_OTHER_LINE_ENDS = str.maketrans("\v\f\x85\u2028\u2029\ufeff", "\n\n\n\n\n ")
_NOT_MARKUP = re.compile(r"""[^\s#>*+\-_=~`|:\[\]()!<\\."']""")
_OPENS_A_SENTENCE = re.compile(
    r"""\s*(?![A-Z]+ [*a-z])(?:[-*•]\s|\(?\w{1,4}[.)]|\d+\.\d|["“‘']?[^\W\d_a-z]\w*[\s,:"”’'])"""
)
_SIGNS_OF_CODE = re.compile(r"[=<>{}\\|`]|\s--?[a-z]|[^\W\d]\((?!s\))|[a-z]_[a-z]")
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)(?=[\s/>])")
_TARGET = re.compile(r"""\s(?:href|src)\s*=\s*["']?([^"'\s>]+)""")
_STYLING_TAGS = {"a", "b", "big", "center", "code", "em", "font", "i", "ins", "kbd", "mark", "small", "span", "strong"}
_STYLING_TAGS |= {"u", "tbody", "thead", "tfoot", "col", "colgroup", "picture"}
_BLOCK_TAGS = {"blockquote", "details", "div", "hr", "li", "ol", "p", "summary", "table", "tr", "ul"}
_BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}


class Verbatim(NamedTuple):
    """Inline code or a link's target: its exact spelling is its meaning."""

    kind: Literal["code", "link"]
    text: str
    span: Span
    place: int  # of a word that it belongs to


@dataclass(eq=False)
class Block:
    """A paragraph, heading or item with its lines; a line of code; or a table's row with its cells."""

    kind: Literal["prose", "code", "row"]
    parts: list[Excerpt]
    heading: int = 0  # its level, if it is one
    marker: str = ""  # an item's bullet or number
    depth: int = 0  # how many lists it stands in
    header: "Block | None" = None  # the first row of its table, if it is another


class Parsed(NamedTuple):
    blocks: list[Block]
    verbatims: list[Verbatim]


def parse(document: str) -> Parsed:
    reader = _Reader(document.translate(_OTHER_LINE_ENDS))
    reader.read()
    return Parsed(reader.blocks, reader.verbatims)


class _Parser(MarkdownIt):
    """Nothing is rendered, so a link's target stays as it was typed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"inline_definitions": True}).enable(["table", "strikethrough"])
    parser.disable(["html_block", "text_join"])  # tags are read one by one, and an entity keeps its own token
    parser.block.ruler.at("blockquote", _quotation, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return parser


def _quotation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In "> 65 years" the sign is a comparison."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    return not re.match(r">[ =]*(?!\d+[.)] )[\d$£€]", line) and rules_block.blockquote(state, start, end, silent)


def _is_prose(indented: str) -> bool:
    """Markdown takes all that is indented for code, but contracts and letters indent their paragraphs."""
    return bool(_OPENS_A_SENTENCE.match(indented)) and not _SIGNS_OF_CODE.search(indented)


def _margin(code: str) -> int:
    return min((len(line) - len(line.lstrip()) for line in code.split("\n") if line.strip()), default=0)


@dataclass
class _Cursor:
    source: str
    place: int = 0
    end: int = 0  # of the lines that are being read
    jumped: list[Span] = field(default_factory=list)

    def take(self, text: str) -> Excerpt:
        """Where this text next stands. Text that the parser has respelt is placed at the cursor."""
        start = self.source.find(text, self.place, self.end)
        if start >= 0:
            self.move_to(start)
            self.place += len(text)
            return Excerpt.at(text, start)
        if len(words := re.findall(r"\S+|\s+", text)) > 1:
            return concatenated(self.take(word) if word.strip() else self.here(word) for word in words)
        return self.here(text)

    def here(self, text: str) -> Excerpt:
        place = max(self.place - 1, 0)
        return Excerpt.standing_for(text, (place, place + 1))

    def skip(self, pattern: str) -> bool:
        if match := re.compile(pattern).match(self.source, self.place, self.end):
            self.place = match.end()
        return bool(match)

    def move_to(self, place: int) -> None:
        if _NOT_MARKUP.search(self.source, self.place, place):
            self.jumped.append((self.place, place))
        self.place = max(self.place, place)


class _Reader:
    def __init__(self, source: str) -> None:
        self.blocks: list[Block] = []
        self.verbatims: list[Verbatim] = []
        self._source = source
        self._line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", source)), len(source)]
        self._cursor = _Cursor(source)
        self._depth = 0
        self._bullet = ""  # of the item that has just opened
        self._number = Excerpt()  # likewise: whether it is a figure is decided later, as for numbers in plain text

    def read(self) -> None:
        tokens = _parser().parse(self._source)
        linked = {child.attrs.get("href", child.attrs.get("src")) for each in tokens for child in each.children or ()}
        header = None
        for previous, token in zip([None, *tokens], tokens, strict=False):
            if token.map:
                self._cursor.move_to(self._line_starts[token.map[0]])
                self._cursor.end = self._line_starts[token.map[1]]
            match token.type:
                case "list_item_open":
                    self._depth += 1
                    self._open_item(token)
                case "list_item_close":
                    self._depth -= 1
                    self._prose([])  # a number with no words after it
                case "table_open":
                    header = None
                case "tr_open":
                    self.blocks.append(Block("row", [], depth=self._depth, header=header))
                    header = header or self.blocks[-1]
                case "inline" if previous and previous.tag in ("th", "td"):
                    lines = (line for block in self._inline(token.children or []) for line in block.parts)
                    self.blocks[-1].parts.append(concatenated(line.followed_by(" ") for line in lines if line))
                case "inline":
                    level = int(previous.tag[1]) if previous and previous.type == "heading_open" else 0
                    self._prose(token.children or [], level)
                case "code_block":
                    self._indented(token.content)
                case "fence":
                    self._fenced(token)
                case "definition" if token.meta["url"] in linked:
                    self._cursor.place = self._cursor.end  # its target is compared where it is used
        self._cursor.move_to(len(self._source))
        self._keep_what_was_jumped()

    def _open_item(self, token: Token) -> None:
        self._prose([])
        mark = self._cursor.take(token.info + token.markup)
        if token.info:
            self._number = mark.followed_by(" ")
        else:
            self._bullet = BULLET

    def _prose(self, children: Sequence[Token], heading: int = 0) -> None:
        if not (children or self._number):
            return
        first, *others = self._inline(children)
        first.heading, first.marker = heading, self._bullet
        first.parts[0] = concatenated([self._number, first.parts[0]])
        self._bullet, self._number = "", Excerpt()
        self.blocks += [first, *others]

    def _indented(self, content: str) -> None:
        is_all_prose, margin = _is_prose(content), _margin(content)
        for paragraph in re.split(r"\n\s*\n", content):
            if is_all_prose or (_is_prose(paragraph) and len(paragraph.split()) >= SHORTEST_PARAGRAPH):
                self._prose(_parser().parseInline(paragraph.strip())[0].children or [])
            else:
                self._code(paragraph, margin)

    def _fenced(self, token: Token) -> None:
        self._cursor.take(token.markup)
        self._cursor.skip(r" *[\w+-]*")  # the language only chooses the colours
        self._cursor.move_to(self._line_starts[token.map[0] + 1] if token.map else 0)
        self._code(token.content, _margin(token.content))

    def _code(self, content: str, margin: int) -> None:
        self._prose([])
        self._bullet = ""
        for line in filter(None, map(str.rstrip, content.split("\n"))):
            code = self._cursor.take(line.strip())
            indent = Excerpt.standing_for(line[margin : -len(code.text)], code[:1].span)
            self.blocks.append(Block("code", [concatenated([indent, code])], depth=self._depth))

    def _inline(self, children: Sequence[Token]) -> list[Block]:
        inline = _Inline(self._cursor, self._depth)
        inline.read(children)
        self.verbatims += inline.verbatims
        return inline.blocks

    def _keep_what_was_jumped(self) -> None:
        """Such as a row's cells beyond its header's, or the definition of a link that nothing uses."""
        for start, end in self._cursor.jumped:
            for line in re.compile(r"\S[^\r\n]*").finditer(self._source, start, end):
                if _NOT_MARKUP.search(line[0]):
                    self.blocks.append(Block("code", [Excerpt.at(line[0].rstrip(), line.start())]))


class _Inline:
    """The words of one paragraph or cell. It is one block, unless HTML's tags divide it."""

    def __init__(self, cursor: _Cursor, depth: int) -> None:
        self.blocks = [Block("prose", [], depth=depth)]
        self.verbatims: list[Verbatim] = []
        self._cursor = cursor
        self._line: list[Excerpt] = []
        self._strikes = 0
        self._in_row = False

    def read(self, children: Sequence[Token]) -> None:
        self._read(children)
        self._end_line()

    def _read(self, children: Sequence[Token]) -> None:
        link = None
        closing_tags = {token.content for token in children if token.content.startswith("</")}
        for token, following in zip(children, [*children[1:], None], strict=False):
            match token.type:
                case "text":
                    self._add(self._cursor.take(token.content))
                case "text_special":
                    self._add(Excerpt.standing_for(token.content, self._cursor.take(token.markup).span))
                case "softbreak" | "hardbreak" if self._in_row or self._strikes:
                    self._add(self._cursor.here(" "))
                case "softbreak" | "hardbreak":
                    self._end_line()
                case "code_inline":
                    self._cursor.take(token.markup)
                    self._add(code := self._cursor.take(token.content))
                    self._add_verbatim("code", token.content, code.span)
                    self._cursor.take(token.markup)
                case "s_open" | "s_close":
                    self._cursor.take(token.markup)
                    self._strikes += token.nesting
                case "em_open" | "em_close" | "strong_open" | "strong_close":
                    self._emphasis(token)
                case "link_open":
                    link = token
                    self._cursor.take("<" if token.markup == "autolink" else "[")
                    if following and following.type == "link_close":
                        self._add(self._cursor.here("(link)"))
                case "link_close" if link:
                    self._target(link, "href")
                case "image":
                    self._cursor.take("![")
                    self._read(token.children or [])
                    if not token.content.strip():
                        self._add(self._cursor.here("(picture)"))
                    self._target(token, "src")
                case "html_inline":
                    self._tag(self._cursor.take(token.content), closing_tags)

    def _add(self, words: Excerpt) -> None:
        if words and not self._strikes:
            self._line.append(words)

    def _add_verbatim(self, kind: Literal["code", "link"], text: str, span: Span, place: int | None = None) -> None:
        if not self._strikes:
            last_word = self._line[-1].places[-1] if self._line else span[0]
            self.verbatims.append(Verbatim(kind, text, span, last_word if place is None else place))

    def _end_line(self) -> None:
        self.blocks[-1].parts.append(concatenated(self._line))
        self._line = []

    def _emphasis(self, token: Token) -> None:
        """The stars of 2*3*4 are no emphasis."""
        marks = self._cursor.take(token.markup)
        start, end = marks.span
        source = self._cursor.source
        if token.markup == "*" and source[start - 1 : start].isalnum() and source[end : end + 1].isalnum():
            self._add(marks)

    def _target(self, link: Token, attribute: str) -> None:
        target, title = str(link.attrs[attribute]), str(link.attrs.get("title", ""))
        if link.markup == "autolink":
            span = self._cursor.place - len(target.removeprefix("mailto:")), self._cursor.place
        elif self._cursor.skip(r"\s*\]\("):
            start = self._cursor.place
            self._cursor.take(target)
            self._cursor.take(title)
            span = start, self._cursor.place
        else:
            start = self._cursor.place
            self._cursor.skip(r"\s*\](\[[^\]]*\])?")
            span = start, self._cursor.place
        self._add_verbatim("link", f"{target} {title}".strip(), span)

    def _tag(self, tag: Excerpt, closing_tags: set[str]) -> None:
        """A comment is text, and so is a placeholder such as <name>."""
        match = _TAG.match(tag.text)
        closes, name = (bool(match[1]), match[2]) if match else (False, "")
        if name in ("s", "del", "strike") and f"</{name}>" in closing_tags:
            self._strikes = max(self._strikes + (-1 if closes else 1), 0)
        elif name in _BLOCK_TAGS:
            self._end_line()
            level = int(name[1]) if name[1:].isdigit() and not closes else 0
            bullet = BULLET if name == "li" and not closes else ""
            self.blocks.append(Block("prose", [], level, bullet, self.blocks[0].depth))
            self._in_row = name == "tr" and not closes
        elif name == "br":
            self._end_line()
        elif name in ("td", "th"):
            self._add(Excerpt.standing_for(" " if closes else " | ", tag.span))
        elif name == "sup" and not closes:
            self._add(Excerpt.standing_for("^", tag.span))
        elif name == "img":
            alt = re.search(r"""\salt\s*=\s*(["'])(.+?)\1""", tag.text)
            self._add(tag[slice(*alt.span(2))] if alt else Excerpt.standing_for("(picture)", tag.span))
        elif name not in (*_STYLING_TAGS, "sub", "sup"):
            self._add(tag)
        if name in ("a", "img") and (target := _TARGET.search(tag.text)):
            place = tag.span[1] if name == "a" else None
            self._add_verbatim("link", html.unescape(target[1]), tag[slice(*target.span(1))].span, place)
