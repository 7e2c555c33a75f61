"""The stretches of a text that have no match in another: a word, a name, a value or a whole clause."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import Literal, NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Entry, load_wordnet
from paraphrase.text.tokens import Token, tokenise
from paraphrase.text.unmatched import Span, stem, unmatched
from paraphrase.text.vocabulary import NEGATIONS, STOP_WORDS

# A qualifier is a modal verb or a condition, and a link is any other stop word.
Role = Literal["number", "date", "negation", "name", "qualifier", "word", "link"]

CLAUSE = 3  # unmatched words
COMMON_SENSES = 3
LONGEST_BRIDGE = 3  # words between two unmatched ones that are still one stretch


class Stretch(NamedTuple):
    start: int
    end: int
    roles: tuple[Role, ...]  # one for each unmatched word or value in it

    @property
    def weight(self) -> int:
        return len(self.roles) - self.roles.count("link")

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end


class Side:
    """One text of a pair. `free` is what has no match and is not yet part of a difference."""

    def __init__(self, text: str, unmatched_words: Iterable[Span]) -> None:
        self.text = text
        self.words = [token for token in tokenise(text) if not token.is_punctuation]
        self._taken: set[int] = set()
        self.free = [
            Stretch(start, end, ("link" if text[start:end].lower() in STOP_WORDS else kind,))
            for start, end, kind in unmatched_words
            if kind != "negation"
        ]
        starts = {stretch.start for stretch in self.free}
        self._shared = [word for word in self.words if word.start not in starts and word.lower not in STOP_WORDS]

    def spelling(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end].lower()

    def add(self, start: int, end: int, role: Role) -> None:
        """Mark this as unmatched, in place of the marks that it overlaps."""
        if self.is_open(stretch := Stretch(start, end, (role,))):
            self.clear(stretch)
            self.free = sorted([*self.free, stretch])

    def clear(self, stretch: Stretch) -> None:
        self.free = [other for other in self.free if not other.overlaps(stretch)]

    def take(self, stretch: Stretch) -> Stretch:
        self.clear(stretch)
        self._taken.update(range(stretch.start, stretch.end))
        return stretch

    def is_open(self, stretch: Stretch) -> bool:
        return self._taken.isdisjoint(range(stretch.start, stretch.end))

    def runs(self, role: Role | None = None) -> list[Stretch]:
        """The free stretches, or those of one role, joined where only small words stand between them."""
        found: list[Stretch] = []
        for stretch in self.free:
            if role and stretch.roles != (role,):
                continue
            if found and self._is_bridge(found[-1], stretch, words=0 if role else LONGEST_BRIDGE):
                found[-1] = Stretch(found[-1].start, stretch.end, found[-1].roles + stretch.roles)
            else:
                found.append(stretch)
        return found

    def anchors(self, stretch: Stretch) -> tuple[str, str]:
        """The stem of the nearest word on each side of a stretch that the other text has too, or else nothing."""
        return _neighbours(self._shared, stretch)

    def in_place_of(self, other: "Side", stretch: Stretch) -> Stretch | None:
        """Take the word that stands between the neighbours of the other's stretch. It has a match, but elsewhere."""
        wanted = _neighbours(other.words, stretch)
        for word in self.words if stretch.weight == 1 else ():
            found = Stretch(word.start, word.end, ("word",))
            if _neighbours(self.words, found) == wanted and self.is_open(found):
                return None if any(map(found.overlaps, self.runs())) else self.take(found)
        return None

    def _is_bridge(self, first: Stretch, second: Stretch, words: int) -> bool:
        between = self.text[first.end : second.start].lower()
        if re.search(r"[.,;:!?()\n]", between) or not self.is_open(Stretch(first.end, second.start, ())):
            return False
        small = re.findall(r"'?\w+", between.replace("’", "'"))
        content_words = [word for word in small if word not in STOP_WORDS]
        allowed = 1 if first.weight > 1 else 0  # a clause may hold a word that the other text has too
        return len(small) <= words and len(content_words) <= allowed


def sides(pair: Pair) -> tuple[Side, Side]:
    found = unmatched(pair)
    return Side(pair.a, found.a), Side(pair.b, found.b)


def paired(
    a: Side, b: Side, here: Sequence[Stretch], there: Sequence[Stretch], least: int = 0
) -> Iterator[tuple[Stretch, Stretch]]:
    """Take stretches of like size that share `least` anchors. With none shared, they must be the last two."""
    anchors_a, anchors_b = (
        {stretch: side.anchors(stretch) for stretch in own} for side, own in ((a, here), (b, there))
    )
    options = [(_likeness(anchors_a[x], anchors_b[y]), x, y) for x, y in product(here, there)]
    for shared, x, y in sorted(options, key=lambda option: -option[0]):
        is_placed = shared >= max(least, 1) or (not least and len(anchors_a) == len(anchors_b) == 1)
        if is_placed and x in anchors_a and y in anchors_b and (shared == 2 or abs(x.weight - y.weight) < CLAUSE):
            del anchors_a[x], anchors_b[y]
            yield a.take(x), b.take(y)


def surplus(side: Side, own: Sequence[Stretch], other: Side, others: Sequence[Stretch]) -> list[Stretch]:
    """Where a side has more stretches of some kind than the other, those whose places are least like the other's."""
    places = {other.anchors(stretch) for stretch in others}

    def likeness(stretch: Stretch) -> int:
        anchors = side.anchors(stretch)
        return max((_likeness(anchors, place) for place in places), default=0)

    return sorted(own, key=likeness)[: max(0, len(own) - len(others))]


def mark_negations(a: Side, b: Side) -> None:
    """Those that one side has more of. "n't" is marked with its verb."""
    in_a, in_b = _open_negations(a), _open_negations(b)
    for side, own, other, others in ((a, in_a, b, in_b), (b, in_b, a, in_a)):
        for start, end, _ in surplus(side, own, other, others):
            side.add(start, end, "negation")
            side.add(next((word.start for word in side.words if word.end == start), start), end, "negation")


def _open_negations(side: Side) -> list[Stretch]:
    negations = (Stretch(word.start, word.end, ()) for word in side.words if word.lower in NEGATIONS)
    return list(filter(side.is_open, negations))


def drop_rewordings(a: Side, b: Side) -> None:
    """Clear the words that have a synonym or a relative among the other side's, and names against their initials."""
    in_a, in_b = (
        {stretch: _meanings(side.spelling(stretch)) for stretch in side.free if stretch.roles[0] in ("word", "name")}
        for side in (a, b)
    )
    for side, own, others in ((a, in_a, in_b), (b, in_b, in_a)):
        known = set().union(*others.values())
        side.free = [stretch for stretch in side.free if known.isdisjoint(own.get(stretch, ()))]
    for short, full in ((a, b), (b, a)):
        for word in short.words:
            if word.text.isupper() and (name := spelt_out(word.text, full.words)):
                short.clear(Stretch(word.start, word.end, ()))
                full.clear(name)


def _neighbours(words: Sequence[Token], stretch: Stretch) -> tuple[str, str]:
    first, after = (bisect_left(words, place, key=lambda word: word.start) for place in (stretch.start, stretch.end))
    return stem(words[first - 1].lower) if first else "", stem(words[after].lower) if after < len(words) else ""


def _likeness(anchors: tuple[str, str], others: tuple[str, str]) -> int:
    return (anchors[0] == others[0]) + (anchors[1] == others[1])


def _meanings(word: str) -> set[int | str]:
    """Its common senses, and the nouns derived from it."""
    wordnet, found = load_wordnet(), set[int | str]()
    for pos in (NOUN, VERB, ADJECTIVE, ADVERB):
        lemma = wordnet.lemmatise(word, pos, inflected=True)
        found |= {lemma, *wordnet.senses(Entry(lemma, pos))[:COMMON_SENSES]}
        found.update(wordnet.derived_nouns.get(pos, {}).get(lemma, ()))
    return found


def spelt_out(initials: str, words: Sequence[Token]) -> Stretch | None:
    """Where the words hold a name with these initials. Another name may follow it, as in "… States and Zurich"."""
    letters = initials.replace(".", "")
    for run in _capitalised_runs(word for word in words if word.lower not in ("of", "and", "for", "the")):
        for end in range(len(run), len(letters) - 1, -1) if len(letters) > 1 else ():
            name = run[end - len(letters) : end]
            is_whole = end == len(run) or run[end].start > name[-1].end + 1  # more than a space comes between
            if is_whole and "".join(word.text[0] for word in name) == letters:
                return Stretch(name[0].start, name[-1].end, ())
    return None


def _capitalised_runs(words: Iterable[Token]) -> Iterator[list[Token]]:
    return (list(run) for is_capital, run in groupby(words, lambda word: word.text[0].isupper()) if is_capital)
