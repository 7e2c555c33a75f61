"""Where two nearly identical texts differ, and what only one text has. A network that reads both whole misses these."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from paraphrase.core.pair import Pair
from paraphrase.lexicon.wordnet import load_wordnet
from paraphrase.text.differences import differ_plainly
from paraphrase.text.sides import CLAUSE, Side, Stretch, drop_rewordings, sides
from paraphrase.text.tokens import tokenise
from paraphrase.text.values.reading import values
from paraphrase.text.vocabulary import NEGATIONS, STOP_WORDS

NEARLY_IDENTICAL, ALL_BUT_IDENTICAL = 0.7, 0.85  # shares of words
CONTEXT = 2  # words either side of an edit
SHORTEST_TYPO = 5  # letters: a shorter unknown word is often a command or an abbreviation

# In a script without spaces each character stands for a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\W_]+(?:['’]\w+)*|[\p{S}%&#@]")
_ARTICLES = {"a", "an", "the"}
_BEFORE_ITEM = re.compile(r"(?:[,;/]|\band|\bor)\s*(?:(?:an?|the)\s+)?$", re.IGNORECASE)
_AFTER_ITEM = re.compile(r"\s*(?:[,;/]|and\b|or\b)")


class Edit(NamedTuple):
    words: Pair  # what each text has in that place. One may be empty.
    window: Pair  # the same, with a few words either side
    is_lone: bool  # nothing else was edited, so it is no part of a rewording

    def swapped(self) -> "Edit":
        return Edit(self.words.swapped(), self.window.swapped(), self.is_lone)


def small_edits(pair: Pair) -> list[Edit]:
    """None unless the texts are nearly identical. Case, punctuation, articles, typos and moves are no edit."""
    if pair > pair.swapped():
        return [edit.swapped() for edit in small_edits(pair.swapped())]
    a, b = (list(_WORD.finditer(text)) for text in pair)
    keys_a, keys_b = map(_keys, pair)
    shared = shared_words(pair)
    if shared < NEARLY_IDENTICAL:
        return []
    opcodes = SequenceMatcher(None, keys_a, keys_b, autojunk=False).get_opcodes()
    changes = [(slice(i, j), slice(k, m)) for tag, i, j, k, m in opcodes if tag != "equal"]
    removed = {key for here, _ in changes for key in keys_a[here]}
    moved = removed & {key for _, there in changes for key in keys_b[there]}
    places = _joined(
        [
            (here, there)
            for here, there in changes
            if {*keys_a[here], *keys_b[there]} - moved - _ARTICLES and not _is_respelt(_text(a, here), _text(b, there))
        ]
    )
    is_reordered = bool(moved - STOP_WORDS)
    is_lone = shared >= ALL_BUT_IDENTICAL and len(places) == 1 and not is_reordered and not _regroups_values(pair)
    return [
        Edit(Pair(_text(a, here), _text(b, there)), Pair(_text(a, here, CONTEXT), _text(b, there, CONTEXT)), is_lone)
        for here, there in places
    ]


def _regroups_values(pair: Pair) -> bool:
    """As in "120/80" and "120 over 80", where a word may stand for a sign."""
    a, b = ([value.text for value in values(text) if not value.is_spelt] for text in pair)
    return bool(a and b) and a != b and re.findall(r"\d", pair.a) == re.findall(r"\d", pair.b)


def shared_words(pair: Pair) -> float:
    """The share of the shorter text's words that the other has in the same order."""
    a, b = sorted(map(_keys, pair))
    runs = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs) / max(min(len(a), len(b)), 1)


def _keys(text: str) -> list[str]:
    return [word.casefold().replace("’", "'") for word in _WORD.findall(text)]


def _is_respelt(a: str, b: str) -> bool:
    """As "e-mail" for "email", or "projects" for "projectws". Two names may well differ by a letter."""
    if "".join(_keys(a)) == "".join(_keys(b)):
        return True
    if not all(
        word.isascii() and word.isalpha() and word[0].islower() and len(word) >= SHORTEST_TYPO for word in (a, b)
    ):
        return False
    is_one_slip = regex.fullmatch(f"(?:{a}){{e<=1}}", b, regex.IGNORECASE) is not None or sorted(a) == sorted(b)
    return is_one_slip and _is_word(a) != _is_word(b)


def _is_word(word: str) -> bool:
    return word.lower() in STOP_WORDS or load_wordnet().has_form(word.lower())


def is_telling(edit: Edit) -> bool:
    """Whether it only adds or drops words, or swaps a figure, name, opposite, modal or condition. For English."""
    if any(word.lower in NEGATIONS for words in edit.words for word in tokenise(words)):
        return False  # "did not chart" may be "failed to chart", and the network reads negation well
    only_adds = not all(edit.words) and any(map(_weight, sides(edit.window)))
    return only_adds or differ_plainly(edit.window)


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
    if _is_respelt(*pair):
        return []
    a, b = sides(Pair(*(text.replace("_", " ") for text in pair)))
    drop_rewordings(a, b)
    found = []
    for own, other, text in zip((a, b), (b, a), pair, strict=True):
        stretches = own.runs("name")
        if len(_list_items(own)) > len(_at_separators(other)):
            stretches += _list_items(own)
        if _weight(own) >= CLAUSE * _weight(other):
            stretches += [run for run in own.runs() if run.weight >= CLAUSE + _weight(other)]
        found += [text[each.start : each.end] for each in _outermost(stretches)]
    return found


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
