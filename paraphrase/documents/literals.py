"""What a document's structure makes literal: code, a link's target, a checkbox, and a cell's yes or no."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from paraphrase.documents import tables
from paraphrase.documents.alignment import Group
from paraphrase.documents.excerpts import Excerpt, Span
from paraphrase.documents.markdown import Verbatim
from paraphrase.documents.sentences import Sentence, joined

_CHECKBOX = re.compile(r"\[[ x]\]")
_HOST = re.compile(r"^\w+://[^/?#]+|^mailto:[^?]+")


class Mismatch(NamedTuple):
    sure: bool  # that the meaning has changed
    reason: str
    a: Span | None
    b: Span | None


def mismatches(group: Group) -> list[Mismatch]:
    """Of a group that has both sides."""
    a, b = joined(group.a), joined(group.b)
    if group.a[0].kind == group.b[0].kind == "code":
        return list(_in_code(a, b))
    return [
        *_in_cells(group, a, b),
        *_in_checkboxes(a, b),
        *_in_verbatims(group, "code"),
        *_in_verbatims(group, "link"),
    ]


def edits(a: Excerpt, b: Excerpt, word: str = r"\w+|[^\w\s]") -> Iterator[tuple[Excerpt, Excerpt]]:
    """Each run of words that was replaced, with what replaced it. One of the two may be empty."""
    in_a, in_b = (list(re.finditer(word, each.text)) for each in (a, b))
    matcher = SequenceMatcher(None, [each[0] for each in in_a], [each[0] for each in in_b], autojunk=False)
    for action, a_start, a_end, b_start, b_end in matcher.get_opcodes():
        if action != "equal":
            yield _covering(a, in_a[a_start:a_end]), _covering(b, in_b[b_start:b_end])


def became(old: str, new: str) -> str:
    if old and new:
        return f"{old} became {new}."
    return f"{old} was dropped." if old else f"{new} was added."


def _covering(whole: Excerpt, words: Sequence[re.Match[str]]) -> Excerpt:
    return whole[words[0].start() : words[-1].end()] if words else Excerpt()


def _in_code(a: Excerpt, b: Excerpt) -> Iterator[Mismatch]:
    if a.text.split() == b.text.split() and a.text != b.text:
        yield Mismatch(False, "The spacing of this code changed.", a.span, b.span)
    for old, new in edits(a, b, r"\S+"):
        reason = became(*(each.text and f"`{each.text}`" for each in (old, new)))
        yield Mismatch(True, reason, old.span if old else None, new.span if new else None)


def _in_cells(group: Group, a: Excerpt, b: Excerpt) -> Iterator[Mismatch]:
    """A model cannot read a tick, and need not read "Yes" against "No"."""
    answers = {tables.answer(group.a), tables.answer(group.b)}
    are_signs = not any(map(str.isalnum, a.text + b.text))
    if group.cell and (answers == {True, False} or (None in answers and are_signs and a.text != b.text)):
        yield Mismatch(True, became(a.text, b.text), a.span, b.span)


def _in_checkboxes(a: Excerpt, b: Excerpt) -> Iterator[Mismatch]:
    boxes = ([each[slice(*box.span())] for box in _CHECKBOX.finditer(each.text)] for each in (a, b))
    for old, new in zip_longest(*boxes, fillvalue=Excerpt()):
        if old and new and old.text != new.text:
            yield Mismatch(True, f"A box was {'ticked' if new.text == '[x]' else 'unticked'}.", old.span, new.span)
        elif not (old and new):
            reason = became(old.text and "A checkbox", new.text and "A checkbox")
            yield Mismatch(False, reason, old.span if old else None, new.span if new else None)


def _in_verbatims(group: Group, kind: str) -> Iterator[Mismatch]:
    in_a, in_b = ([each for sentence in side for each in sentence.verbatims if each.kind == kind] for side in group[:2])
    only_a, only_b = _missing(in_a, in_b, group.b), _missing(in_b, in_a, group.a)
    for old, new in zip_longest(only_a, only_b):
        # A link that comes or goes leaves the words as they were.
        sure = kind == "code" or bool(old and new)
        reason = became(_quoted(old), _quoted(new).replace("The link to ", "") if old else _quoted(new))
        yield Mismatch(sure, reason, old and old.span, new and new.span)
    spellings_a, spellings_b = ([_spelling(each) for each in side] for side in (in_a, in_b))
    if spellings_a != spellings_b and sorted(spellings_a) == sorted(spellings_b):
        old, new = next(pair for pair in zip(in_a, in_b, strict=True) if _spelling(pair[0]) != _spelling(pair[1]))
        nothing_else_moved = _around(group.a, in_a) == _around(group.b, in_b)
        yield Mismatch(nothing_else_moved, f"{_quoted(old)} changed places with {new.text}.", old.span, new.span)


def _missing(own: Sequence[Verbatim], others: Sequence[Verbatim], sentences: Sequence[Sentence]) -> list[Verbatim]:
    """Those that the other side has neither as such nor among its words."""
    spare = Counter(map(_spelling, others))
    text, missing = joined(sentences).text, []
    for verbatim in own:
        spare[_spelling(verbatim)] -= 1
        is_in_words = re.search(rf"(?<![\w/-]){re.escape(verbatim.text)}(?![\w/-]|\.\w)", text)
        is_in_other_code = any(verbatim.text in other.text for other in others)
        if spare[_spelling(verbatim)] < 0 and (is_in_other_code or not is_in_words):
            missing.append(verbatim)
    return missing


def _around(sentences: Sequence[Sentence], verbatims: Sequence[Verbatim]) -> str:
    words = joined(sentences)
    kept = (not any(start <= place < end for _, _, (start, end), _ in verbatims) for place in words.places)
    return "".join(character for character, is_kept in zip(words.text, kept, strict=True) if is_kept)


def _spelling(verbatim: Verbatim) -> str:
    """Case counts, except in a host or an e-mail address."""
    return _HOST.sub(lambda host: host[0].lower(), verbatim.text) if verbatim.kind == "link" else verbatim.text


def _quoted(verbatim: Verbatim | None) -> str:
    if verbatim is None:
        return ""
    return f"`{verbatim.text}`" if verbatim.kind == "code" else f"The link to {verbatim.text}"
