"""Find which sentences of two documents correspond, in any order: one to one, or several to one.

Identical sentences are paired by look-up, and so is one that was edited where it stands. The rest are embedded.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from paraphrase.documents.sentences import LONGEST_SENTENCE, Sentence, joined, wording
from paraphrase.documents.similarity import Embed, Similarity, length

EDITED = 0.6  # the share of their words that a sentence and its edited form have in common
SMALL_EDIT = 0.85  # and the share from which it was not rewritten at all
LEAST_SIMILARITY = 0.3
TAKEN_IN = 0.4  # the share of a sentence's words that must recur in another which it was merged into
CLOSE_MEANING = 0.75  # the cosine that pairs two sentences wherever they stand
RARE = 10  # uses of a word, in the sentences that are not identical
NEARBY = 3  # sentences or groups, on either side
READ_WHOLE = 3  # so many sentences against a single one are not taken apart


class Group(NamedTuple):
    """Sentences that correspond. One side may have none."""

    a: tuple[Sentence, ...]
    b: tuple[Sentence, ...]
    cell: str = ""  # in a table, the names of their row and column

    @property
    def has_both(self) -> bool:
        return bool(self.a and self.b)

    @property
    def is_prose(self) -> bool:
        """Without code, links or cells."""
        return all(each.kind == "prose" and not each.verbatims for each in self.a + self.b) and not self.cell

    @property
    def is_rewritten_prose(self) -> bool:
        """Only from this may a detail have moved: what a small edit takes away is not made good elsewhere."""
        return self.is_prose and shared_words(joined(self.a).text, joined(self.b).text) < SMALL_EDIT


def align(a: Sequence[Sentence], b: Sequence[Sentence], embed: Embed) -> list[Group]:
    """Each sentence is in one group. They are in A's order, and what only B has follows its predecessor in B."""
    if is_one_piece(a, b):
        return [Group(tuple(a), tuple(b))]
    # Ties are broken by position, so the same document always goes first.
    first, second = sorted((a, b), key=lambda sentences: [each.wording for each in sentences])
    group_of = _Aligner(first, second, embed).groups()
    if first is not a:
        group_of = {sentence: Group(group.b, group.a) for sentence, group in group_of.items()}

    numbers = {sentence: number for number, sentence in enumerate(a)}
    places = {group_of.get(sentence, Group((sentence,), ())): (numbers[sentence], 0) for sentence in reversed(a)}
    place = -1
    for number, sentence in enumerate(b, 1):
        if sentence in group_of:
            place = numbers[group_of[sentence].a[0]]
        else:
            places[Group((), (sentence,))] = place, number
    return sorted(places, key=places.__getitem__)


def is_one_piece(a: Sequence[Sentence], b: Sequence[Sentence]) -> bool:
    """One sentence against a few others needs no aligning, unless it is among them."""
    fewer, more = sorted((a, b), key=len)
    if len(more) <= 1:
        return True
    if len(fewer) != 1 or len(more) > READ_WHOLE or any(each.kind != "prose" for each in (*a, *b)):
        return False
    return fewer[0].wording not in (each.wording for each in more)


def shared_words(a: str, b: str) -> float:
    """The share of two texts' words that both have."""
    in_a, in_b = (Counter(re.findall(r"\w+", text.lower())) for text in (a, b))
    return 2 * (in_a & in_b).total() / max(in_a.total() + in_b.total(), 1)


def stems(sentences: Sequence[Sentence]) -> Counter[str]:
    return Counter(each for sentence in sentences for each in sentence.stems)


class _Aligner:
    _similarity: Similarity  # of the sentences that look-up has left, like the next
    _rare: Counter[str]

    def __init__(self, a: Sequence[Sentence], b: Sequence[Sentence], embed: Embed) -> None:
        self._a, self._b, self._in_a, self._embed = a, b, set(a), embed
        self._numbers = {sentence: number for side in (a, b) for number, sentence in enumerate(side)}
        self._group_of: dict[Sentence, Group] = {}

    def groups(self) -> dict[Sentence, Group]:
        headings = {**_headings(self._a), **_headings(self._b)}

        def in_its_setting(sentence: Sentence) -> Hashable:
            lead_in = sentence.lead_in.wording if sentence.lead_in else ""
            return sentence.wording, headings[sentence], lead_in, *(each.text for each in sentence.verbatims)

        def by_first_cell(row: Sentence) -> Hashable:
            name = wording(row.cells[0]) if row.header else None  # headers are paired whatever they say
            return (name, headings[row]) if row.cells else row

        self._pair_equal(in_its_setting)
        self._pair_equal(lambda sentence: (sentence.wording, headings[sentence]))
        self._pair_equal(lambda sentence: sentence.wording)
        self._pair_equal(by_first_cell, only_unique=True)
        self._pair_edited()
        self._pair_similar()
        self._pair_in_place()
        self._merge_lone()
        return self._group_of

    def _free(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if sentence not in self._group_of]

    def _join(self, group: Group) -> None:
        self._group_of |= dict.fromkeys(group.a + group.b, group)

    def _beside(self, a: Sentence, step: int) -> tuple[Sentence, Sentence] | None:
        """The two free sentences that follow, or precede, this one and its counterpart."""
        counterpart = self._group_of[a].b[-1 if step > 0 else 0]
        return self._free_at(self._numbers[a] + step, self._numbers[counterpart] + step)

    def _free_at(self, i: int, j: int) -> tuple[Sentence, Sentence] | None:
        if 0 <= i < len(self._a) and 0 <= j < len(self._b) and len(self._free([self._a[i], self._b[j]])) == 2:
            return self._a[i], self._b[j]
        return None

    def _pair_equal(self, key: Callable[[Sentence], Hashable], *, only_unique: bool = False) -> None:
        """Heckel's way: unique keys first, then their neighbours, so that a recurring sentence is paired in place."""
        keys = {sentence: key(sentence) for sentence in self._free([*self._a, *self._b])}
        counts = Counter(keys[each] for each in self._free(self._a))
        waiting = defaultdict[Hashable, deque[Sentence]](deque)
        for b in self._free(self._b):
            waiting[keys[b]].append(b)
        for a in self._free(self._a):
            if counts[keys[a]] == 1 == len(waiting[keys[a]]):
                self._join(Group((a,), (waiting[keys[a]].pop(),)))
        for step in (1, -1):
            for a in self._a[::step]:
                if a in self._group_of and (pair := self._beside(a, step)) and keys[pair[0]] == keys[pair[1]]:
                    self._join(Group(pair[:1], pair[1:]))
        for a in [] if only_unique else self._free(self._a):
            while waiting[keys[a]] and a not in self._group_of:
                if (b := waiting[keys[a]].popleft()) not in self._group_of:
                    self._join(Group((a,), (b,)))

    def _pair_edited(self) -> None:
        """A sentence that stands alone between paired ones, and resembles the one in its place, needs no embedder."""
        is_only_edit = len(self._free(self._a)) == len(self._free(self._b)) == 1
        for a, b in list(self._in_place()):
            i, j = self._numbers[a] + 1, self._numbers[b] + 1
            is_alone = not self._free([*self._a[i : i + 1], *self._b[j : j + 1]])
            if is_alone and _can_correspond(a, b) and (is_only_edit or shared_words(a.text, b.text) >= EDITED):
                self._join(Group((a,), (b,)))

    def _pair_in_place(self) -> None:
        """Two free sentences that follow counterparts stand for each other, however unlike they look."""
        for a, b in self._in_place():
            if _can_correspond(a, b):
                self._join(Group((a,), (b,)))

    def _in_place(self) -> Iterator[tuple[Sentence, Sentence]]:
        if pair := self._free_at(0, 0):
            yield pair
        for a in self._a:
            if a in self._group_of and (pair := self._beside(a, 1)):
                yield pair

    def _pair_similar(self) -> None:
        """Two free sentences start a group. One joins its counterpart's, if that brings the two sides closer."""
        a, b = self._free(self._a), self._free(self._b)
        if not (a and b):
            return
        self._similarity = Similarity(a + b, self._embed)
        self._rare = Counter({word: count for word, count in stems(a + b).items() if count <= RARE})
        likeliest_first = self._similarity.likely_pairs(
            {each: self._numbers[each] / len(self._a) for each in a},
            {each: self._numbers[each] / len(self._b) for each in b},
        )
        paired = None
        while paired != len(self._group_of):  # each new group gives its neighbours a place
            paired = len(self._group_of)
            for link in likeliest_first:
                self._link(*link, self._belong_together)
        for link in likeliest_first:  # last, since two sentences far apart may share a few words by chance
            self._link(*link, self._share_words)

    def _link(self, a: Sentence, b: Sentence, is_likely: Callable[[Sentence, Sentence], bool]) -> None:
        free = self._free([a, b])
        if not (free and _can_correspond(a, b) and is_likely(a, b)):
            return
        if group := self._group_of.get(a) or self._group_of.get(b):
            grown = self._with(group, free[0])
            least = max(self._similarity.of_sides(group.a, group.b), LEAST_SIMILARITY)
            if _can_grow(grown) and self._similarity.of_sides(grown.a, grown.b) > least:
                self._join(grown)
        elif self._similarity.of(a, b) >= LEAST_SIMILARITY:
            self._join(Group((a,), (b,)))

    def _belong_together(self, a: Sentence, b: Sentence) -> bool:
        """By their places or a close meaning. Any two sentences on one subject are a little alike."""
        if group := self._group_of.get(a) or self._group_of.get(b):
            return group in self._groups_near(self._free([a, b])[0])
        counterparts = (each for group in self._groups_near(a) for each in group.b)
        return (
            max(self._numbers[a], self._numbers[b]) < NEARBY
            or any(abs(self._numbers[b] - self._numbers[each]) <= NEARBY for each in counterparts)
            or self._similarity.of_meanings(a, b) >= CLOSE_MEANING
        )

    def _share_words(self, a: Sentence, b: Sentence) -> bool:
        """Whether one holds enough of the other's rarer words. Those of a heading recur by chance."""
        free = self._free([a, b])
        if any(each.heading for each in free):
            return False
        if group := self._group_of.get(a) or self._group_of.get(b):
            is_taken_in = _share_in(free[0], self._unexplained(group, free[0]) & self._rare) >= TAKEN_IN
            return is_taken_in or group in self._groups_near(free[0])
        return max(_share_in(a, stems([b]) & self._rare), _share_in(b, stems([a]) & self._rare)) >= EDITED

    def _merge_lone(self) -> None:
        """A short sentence that was merged into a long one hardly moves its vector, but its words show where it is."""
        for lone in self._free([*self._a, *self._b]):
            shares = {
                grown: _share_in(lone, self._unexplained(group, lone))
                for group in self._groups_near(lone)
                if group.is_rewritten_prose and (grown := self._with(group, lone)).is_prose and _can_grow(grown)
            }
            if max(shares.values(), default=0) >= TAKEN_IN:
                self._join(max(shares, key=shares.__getitem__))

    def _groups_near(self, sentence: Sentence) -> list[Group]:
        side, place = self._a if sentence in self._in_a else self._b, self._numbers[sentence]
        near = side[max(place - NEARBY, 0) : place + NEARBY + 1]
        return [self._group_of[each] for each in near if each in self._group_of]

    def _unexplained(self, group: Group, sentence: Sentence) -> Counter[str]:
        """The words that the group lacks on this sentence's side."""
        return stems(group.b) - stems(group.a) if sentence in self._in_a else stems(group.a) - stems(group.b)

    def _with(self, group: Group, sentence: Sentence) -> Group:
        def added_to(side: Sequence[Sentence]) -> tuple[Sentence, ...]:
            return tuple(sorted([*side, sentence], key=self._numbers.__getitem__))

        return Group(added_to(group.a), group.b) if sentence in self._in_a else Group(group.a, added_to(group.b))


def _headings(sentences: Sequence[Sentence]) -> dict[Sentence, tuple[str, ...]]:
    """The wordings of the headings that each sentence stands under."""
    found, above = {}, list[Sentence]()
    for sentence in sentences:
        above = [heading for heading in above if not sentence.heading or heading.heading < sentence.heading]
        found[sentence] = tuple(heading.wording for heading in above)
        above += [sentence] if sentence.heading else []
    return found


def _can_correspond(a: Sentence, b: Sentence) -> bool:
    """Code stands only for code, and a table's header only for a header."""
    if a.cells and b.cells:
        return (a.header is None) == (b.header is None)
    return (a.kind == "code") == (b.kind == "code")


def _can_grow(group: Group) -> bool:
    """Lines of code are compared one by one, and so are two tables' rows."""
    has_rows = all(any(each.cells for each in side) for side in (group.a, group.b))
    return group.a[0].kind != "code" and not has_rows and max(length(group.a), length(group.b)) <= LONGEST_SENTENCE


def _share_in(sentence: Sentence, words: Counter[str]) -> float:
    return (stems([sentence]) & words).total() / max(len(sentence.stems), 1)
