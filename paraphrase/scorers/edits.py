"""Where two nearly identical texts differ, and what only one text has. A network that reads both whole misses these."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from paraphrase.core.pair import Pair
from paraphrase.text.pieces import CLAUSE, Side, Stretch, drop_rewordings, sides
from paraphrase.text.vocabulary import NEGATIONS

NEARLY_IDENTICAL = 0.7  # the share of the shorter text's words that the other has in the same order
CONTEXT = 2  # words either side of an edit

# In a script without spaces each character stands for a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\W_]+(?:['’]\w+)*|[\p{S}%&#@]")
_ARTICLES = {"a", "an", "the"}
_BEFORE_ITEM = re.compile(r"(?:[,;/]|\band|\bor)\s*(?:(?:an?|the)\s+)?$", re.IGNORECASE)
_AFTER_ITEM = re.compile(r"\s*(?:[,;/]|and\b|or\b)")


class Edit(NamedTuple):
    words: Pair  # what each text has in that place. One may be empty.
    window: Pair  # the same, with a few words either side


def small_edits(pair: Pair) -> list[Edit]:
    """None unless the texts are nearly identical. Case, punctuation, articles and words that only move are no edit."""
    if pair > pair.swapped():
        return [Edit(edit.words.swapped(), edit.window.swapped()) for edit in small_edits(pair.swapped())]
    a, b = (list(_WORD.finditer(text)) for text in pair)
    keys_a, keys_b = ([word[0].casefold().replace("’", "'") for word in side] for side in (a, b))
    matcher = SequenceMatcher(None, keys_a, keys_b, autojunk=False)
    if sum(run.size for run in matcher.get_matching_blocks()) < NEARLY_IDENTICAL * min(len(a), len(b)):
        return []
    changes = [(slice(i, j), slice(k, m)) for tag, i, j, k, m in matcher.get_opcodes() if tag != "equal"]
    moved = {key for here, _ in changes for key in keys_a[here]} & {
        key for _, there in changes for key in keys_b[there]
    }
    places = _joined(
        [
            (here, there)
            for here, there in changes
            if {*keys_a[here], *keys_b[there]} - moved - _ARTICLES and "".join(keys_a[here]) != "".join(keys_b[there])
        ]
    )
    return [
        Edit(Pair(_text(a, here), _text(b, there)), Pair(_text(a, here, CONTEXT), _text(b, there, CONTEXT)))
        for here, there in places
    ]


def _joined(places: list[tuple[slice, slice]]) -> list[tuple[slice, slice]]:
    """Edits that would stand in each other's windows are one."""
    joined = places[:1]
    for here, there in places[1:]:
        last_here, last_there = joined[-1]
        if here.start - last_here.stop <= CONTEXT:
            joined[-1] = slice(last_here.start, here.stop), slice(last_there.start, there.stop)
        else:
            joined.append((here, there))
    return joined


def _text(words: list[regex.Match[str]], place: slice, context: int = 0) -> str:
    chosen = words[max(place.start - context, 0) : place.stop + context]
    return chosen[0].string[chosen[0].start() : chosen[-1].end()] if chosen else ""


def one_sided(pair: Pair) -> list[str]:
    """The names, list items and clauses that one English text has and the other lacks, even in other words."""
    if pair > pair.swapped():
        return one_sided(pair.swapped())
    a, b = sides(Pair(*(text.replace("_", " ") for text in pair)))
    only_adds = [not side.free for side in (b, a)]  # the other text has no word of its own to stand in their place
    drop_rewordings(a, b)
    found = []
    for own, other, text, adds in zip((a, b), (b, a), pair, only_adds, strict=True):
        stretches = own.runs("name")
        if adds and _negations(own) == _negations(other):
            stretches += [run for run in own.runs() if run.weight]
        if len(_at_separators(own)) > sum(run.weight > 0 for run in other.runs()):
            stretches += _at_separators(own)
        if len(_list_items(own)) > len(_at_separators(other)):
            stretches += _list_items(own)
        if _weight(own) >= CLAUSE * _weight(other):
            stretches += [run for run in own.runs() if run.weight >= CLAUSE + _weight(other)]
        found += [text[each.start : each.end] for each in _outermost(stretches)]
    return found


def _negations(side: Side) -> int:
    return sum(word.lower in NEGATIONS for word in side.words)


def _at_separators(side: Side) -> list[Stretch]:
    """Unmatched words at either end of a list item, or of a clause."""
    return [run for run in side.runs() if run.weight and any(_separators(side, run))]


def _list_items(side: Side) -> list[Stretch]:
    """Unmatched words that are a whole item."""
    return [run for run in side.runs() if run.weight and all(_separators(side, run))]


def _separators(side: Side, run: Stretch) -> tuple[bool, bool]:
    return bool(_BEFORE_ITEM.search(side.text[: run.start])), bool(_AFTER_ITEM.match(side.text, run.end))


def _weight(side: Side) -> int:
    return sum(stretch.weight for stretch in side.free)


def _outermost(stretches: list[Stretch]) -> list[Stretch]:
    kept: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: each.start - each.end):
        if not any(map(stretch.overlaps, kept)):
            kept.append(stretch)
    return sorted(kept)
