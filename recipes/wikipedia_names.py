"""Rebuild the table of names from a dump: `python -m recipes.wikipedia_names DUMP`.

The first pass chooses the names, and the second finds the articles that hold them.
"""

import hashlib
import re
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import regex

from paraphrase.core.progress import silent
from paraphrase.text.vocabulary import STOP_WORDS
from paraphrase.wikipedia import dumps, table

FEWEST_ARTICLES = 3  # that must capitalise a phrase which is no article's title
LONGEST_PHRASE = 5  # in words

_CAPITALISED = r"\p{Lu}[\p{L}\p{N}]*"
_BETWEEN = r"[ .'’&-]| & |(?<=\b\p{Lu}|\bSt)\. | (?:of the|of|for|de|da|del|van|von|bin|al)[ -]"
_RUN = regex.compile(rf"\b{_CAPITALISED}(?:(?:{_BETWEEN}){_CAPITALISED})*")
_GAP_AND_WORD = re.compile(r"([\W_]*)([^\W_]+)")
_WITHIN_A_SENTENCE = {" ", ", ", " (", "-"}

_folded = cache(table.folded)


def build(dump: Path, target: Path = table.TABLE) -> table.NameTable:
    read = partial(dumps.read, dump, silent)
    holding, articles = _holding(_names(read()), read())
    digest = hashlib.blake2b(digest_size=4)
    for name in sorted(holding):
        digest.update(f"{name}{list(holding[name])}".encode())
    _save(target, f"built-in:{dump.name}@{digest.hexdigest()}", articles, holding)
    return table.NameTable(target)


def _names(articles: Iterable[tuple[str, str]]) -> set[str]:
    """Titles, without a "(film)" or an ", Ohio", and the capitalised phrases that several articles use."""
    titles, uses = set(), Counter[str]()
    for title, text in articles:
        if title != title.lower() and not title.startswith("List of"):
            titles.add(table.folded(re.split(r" \(|, ", title)[0]))
        uses.update({phrase for run in set(_RUN.findall(text)) for phrase in _phrases(run)})
    return titles | {phrase for phrase, count in uses.items() if count >= FEWEST_ARTICLES}


@cache
def _phrases(run: str) -> list[str]:
    """The parts of a run of capitalised words that could be names: not "In France" or "Bank of"."""
    words = [word for _, word in _GAP_AND_WORD.findall(run)]
    bounds = [
        n for n, word in enumerate(words) if word.isupper() or (word[0].isupper() and word.lower() not in STOP_WORDS)
    ]
    spans = ((first, last) for first in bounds for last in bounds if 0 <= last - first < LONGEST_PHRASE)
    return [" ".join(map(_folded, words[first : last + 1])) for first, last in spans]


def _holding(names: set[str], articles: Iterable[tuple[str, str]]) -> tuple[dict[str, Sequence[int]], int]:
    """The articles that hold each name, and how many articles there are.

    Case is ignored, as in the local index, except for a name that is more often a common word: "Apple" is not "apple".
    """
    beginnings = {name.rsplit(" ", cut)[0] for name in names for cut in range(name.count(" ") + 1)}
    anyhow, as_name = (defaultdict[str, "array[int]"](partial(array, "i")) for _ in range(2))
    as_word, number = Counter[str](), -1
    for number, (title, text) in enumerate(articles):
        uses = {use for part in (title, text) for use in _uses(part, names, beginnings)}
        for name in {name for name, _ in uses}:
            anyhow[name].append(number)
        for name in {name for name, is_name in uses if is_name} | ({table.folded(title)} & names):
            as_name[name].append(number)
        as_word.update(name for name, is_name in uses if is_name is False)
    common = {name for name in anyhow if as_word[name] > len(as_name[name])}
    holding = {
        name: as_name[name] if name in common else anyhow[name] for name in anyhow.keys() - (common & STOP_WORDS)
    }
    return {name: numbers for name, numbers in holding.items() if numbers}, number + 1


def _uses(text: str, names: set[str], beginnings: set[str]) -> Iterator[tuple[str, bool | None]]:
    """Each name in the text, and whether it has a name's capital: None if it only opens a sentence with one."""
    written = _GAP_AND_WORD.findall(text)
    words = [*(_folded(word) for _, word in written), "."]
    for first, (gap, word) in enumerate(written):
        phrase, last = words[first], first
        is_name = False if word.islower() else True if gap in _WITHIN_A_SENTENCE else None
        while phrase in beginnings:
            if last > first and written[last][1][0].isupper():
                is_name = True
            if phrase in names:
                yield phrase, is_name
            last += 1
            phrase = f"{phrase} {words[last]}"


def _save(path: Path, name: str, articles: int, holding: Mapping[str, Sequence[int]]) -> None:
    """`holding` gives the rising numbers of the articles that hold each folded name."""
    names = sorted(holding)
    sizes = np.array([len(holding[name]) for name in names], dtype=np.int32)
    numbers = np.concatenate([holding[name] for name in names]).astype(np.int32)
    gaps, firsts = np.diff(numbers, prepend=0), sizes.cumsum() - sizes
    gaps[firsts] = numbers[firsts]
    text = np.frombuffer("\n".join(names).encode(), dtype=np.uint8)
    np.savez_compressed(
        path, name=name, articles=articles, names=text, sizes=sizes, gaps=(gaps >> table.SHIFTS).astype("u1")
    )


if __name__ == "__main__":
    built = build(Path(sys.argv[1]))
    print(f"{built.name}: {built.articles:,} articles in {built.path.stat().st_size / 1e6:.1f} MB")
