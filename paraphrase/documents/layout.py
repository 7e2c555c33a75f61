"""The layout that people type by hand: wrapped lines, bullets, clause numbers, headings, blanks and dot leaders.

When in doubt a character is kept: a stray mark costs little, and a lost figure is a change that nobody sees.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from paraphrase.documents.excerpts import Excerpt, concatenated
from paraphrase.documents.markdown import BULLET, Block

WRAP_WIDTHS = range(30, 133)
LONGEST_HEADING = 10  # words
TYPED_HEADING = 7  # the level of a heading that only looks like one: below Markdown's six

_RULE = re.compile(r"[-=_*~#|:+ ]{3,}")
_BULLET = re.compile(r"[-*+–—]\s+|[•◦▪‣●■·\uf0b7\uf0a7]\s*")
_NUMBER = re.compile(r"\(?((?:\d{1,3}\.)*)(\d{1,4}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})([.)]?)\s+(?=\S)")
_NUMBER_WITHIN = re.compile(r" \((\w{1,4})\)(?: |$)")
_CITES = re.compile(r"\b(?:section|clause|article|paragraph|version)s?$", re.IGNORECASE)
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_ROMAN += [f"x{numeral}" for numeral in _ROMAN]
_FIELD_OR_ENTRY = re.compile(r"___\s*$|(?:\. ?){4,}\s*\w*$|^\||\t.*\t")  # of a form, a contents page or a table
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\u200b\u2060\xad]+", ""),
        (r"_{3,}", " ___ "),
        (r"(?:[.·] ?){4,}|…{2,}\.*", " … "),
        (r"\[X\]|[☑☒]\ufe0f?(?=\s*\w)", "[x] "),
        (r"☐(?=\s*\w)", "[ ] "),
        (r"\s{2,}|[^\S ]", " "),
    ]
]


class _Line(NamedTuple):
    words: Excerpt
    marker: str
    width: int
    closes: bool


def tidied(words: Excerpt) -> Excerpt:
    """With one spelling for spaces, blanks, leaders and checkboxes."""
    for pattern, replacement in _TIDYING:
        words = words.replaced(pattern, replacement)
    return words.stripped()


def laid_out(blocks: Sequence[Block], document: str) -> list[Block]:
    """Each paragraph, heading and item as a block of one line. No sentence runs from one into the next."""
    lines = (line.stripped().text for block in blocks if block.kind == "prose" for line in block.parts)
    numbers = {(match[1], match[2]) for line in lines if (match := _NUMBER.match(line))}
    found: list[Block] = []
    for block in blocks:
        found += _unwrapped(block, document, numbers) if block.kind == "prose" else [block]
    for previous, block, following in zip([None, *found], found, found[1:], strict=False):
        if _looks_like_a_heading(previous, block, following):
            block.heading = TYPED_HEADING
    return found


def is_fragment(text: str) -> bool:
    """Whether a line lacks the stop that would end a sentence."""
    return not re.search(r"""[.!?:;,。！？।؟]["'”’)\]」]*$""", text)


def ordinals(number: str) -> set[int]:
    """What the last part of a clause's number may count: "(i)" is the first, or the ninth."""
    last = re.findall(r"\w+", number.lower())[-1]
    if last.isdecimal():
        return {int(last)}
    as_letter = {ord(last) - ord("a") + 1} if len(last) == 1 else set()
    return as_letter | ({_ROMAN.index(last) + 1} if last in _ROMAN else set())


def _unwrapped(block: Block, document: str, numbers: set[tuple[str, str]]) -> Iterator[Block]:
    parts = [part.stripped() for part in block.parts]
    parts = [part for part in parts if part and not _RULE.fullmatch(part.text)]
    if not parts:
        return
    running_on = _numbers_that_run_on([part.text for part in parts])
    lines = [_line(part, document, set() if n in running_on else numbers) for n, part in enumerate(parts)]
    lines[0] = lines[0]._replace(marker=lines[0].marker or block.marker)
    width = max(line.width for line in lines)
    runs = [lines[:1]]
    for line, following in pairwise(lines):
        if _wraps(line, following, width):
            runs[-1].append(following)
        else:
            runs.append([following])
    for run in runs:
        words = (
            line.words if re.search(r"\w-$", line.words.text) else line.words.followed_by(" ")
            for line in run
            if line.words
        )
        if whole := tidied(concatenated(words)):
            yield replace(block, parts=[whole], marker=run[0].marker, heading=block.heading if run is runs[-1] else 0)


def _numbers_that_run_on(lines: Sequence[str]) -> set[int]:
    """The lines that open with a number only because a sentence wraps there: "(a) pays, and | (b)", "section | 7."."""
    opening = {n: match[2] for n, line in enumerate(lines) if (match := _NUMBER.match(line))}
    within = {number for line in lines for number in _NUMBER_WITHIN.findall(line)} - {*opening.values()}
    return {
        n
        for n, number in opening.items()
        if n and (_CITES.search(lines[n - 1]) or (lines[n][0] == "(" and within & {*_neighbours(number)}))
    }


def _line(words: Excerpt, document: str, numbers: set[tuple[str, str]]) -> _Line:
    end = words.span[1]
    width = len(re.split(r"[\r\n]", document[max(end - WRAP_WIDTHS.stop, 0) : end])[-1])
    if bullet := _BULLET.match(words.text):
        marker, words = BULLET, words[bullet.end() :]
    elif numbers and (number := _NUMBER.match(words.text)) and _is_numbering(number, numbers):
        marker, words = number[0].strip(), words[number.end() :]
    else:
        marker = ""
    closes = bool(_FIELD_OR_ENTRY.search(words.text[-WRAP_WIDTHS.stop :]))
    if words.text.count("\t") > 1:
        words = words.replaced(re.compile(r"\t"), " | ")  # cells, of which an empty one counts
    return _Line(words, marker, width, closes)


def _is_numbering(match: re.Match[str], numbers: set[tuple[str, str]]) -> bool:
    """A number that opens a line is a figure, unless it is "1." or the one before or after it opens a line too."""
    section, last, mark = match.groups()
    rest = match.string[match.end() :]
    if not (mark or (section and re.match(r"\W*[A-Z](?:[a-z ]|[A-Z]{3})", rest))):  # not "1.5 GB"
        return False
    if last.isupper() and re.match(r"[A-Z]\.", rest):  # initials
        return False
    parent = section.removesuffix(".").rpartition(".")
    is_first = last in ("1", "a", "i") and (not section or (parent[0] + parent[1], parent[2]) in numbers)
    return is_first or any((section, other) in numbers for other in _neighbours(last))


def _neighbours(number: str) -> Iterator[str]:
    for step in (-1, 1):
        if number.isdecimal():
            yield str(int(number) + step)
        elif len(number) == 1:
            yield chr(ord(number) + step)
        if number.lower() in _ROMAN:
            numeral = _ROMAN[(_ROMAN.index(number.lower()) + step) % len(_ROMAN)]
            yield numeral.upper() if number.isupper() else numeral


def _wraps(line: _Line, following: _Line, width: int) -> bool:
    """Whether a line ends only because it is full. Otherwise its writer ended it, as after a heading."""
    if line.closes or following.closes or following.marker:
        return False
    if not line.words:  # a bullet alone on its line
        return True
    is_heading = is_fragment(following.words.text) and following.width < width / 2
    if is_heading and line.words.text[-1] in ".!?":
        return False
    next_word = following.words.text.split()[0]
    is_full = width in WRAP_WIDTHS and line.width + 1 + len(next_word) > 0.9 * width
    return is_full or next_word[0].islower() or line.words.text.endswith(",")


def _looks_like_a_heading(previous: Block | None, block: Block, following: Block) -> bool:
    """A short line without a stop, above a sentence, a table or a list that it is no part of."""
    if block.kind != "prose" or block.heading or following.heading or block.marker == BULLET:
        return False
    text = block.parts[0].text
    has_title_case = (
        bool(block.marker) and text.endswith(".") and not re.search(r"\b(?!and|for|the|this|with)[a-z]{3}", text)
    )
    if (
        not _is_short(block)
        or text[0].islower()
        or not (is_fragment(text) or has_title_case)
        or re.search(r"___|…|\|", text)
    ):
        return False
    if block.marker and following.marker:  # "2. Refunds" is a heading above "2.1", and a step above "3."
        return following.marker.startswith(block.marker.rstrip(".") + ".") and following.marker != block.marker
    if block.marker:  # not the last of some steps, nor one with its explanation indented below it
        is_step = previous is not None and previous.marker not in ("", BULLET) and _is_short(previous)
        return not (is_step or following.depth or following.kind != "prose" or is_fragment(following.parts[0].text))
    return following.kind != "prose" or bool(following.marker) or not is_fragment(following.parts[0].text)


def _is_short(block: Block) -> bool:
    return len(block.parts[0].text.split()) <= LONGEST_HEADING
