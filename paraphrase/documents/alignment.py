"""Find which sentences of two documents correspond, in any order: one to one, or several to one."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.lazy import once
from paraphrase.documents.layout import Excerpt
from paraphrase.documents.splitting import LONGEST_SENTENCE, joined, wording
from paraphrase.text.embeddings import Vectors

Embed = Callable[[Sequence[str]], Vectors]

SPELLING_SHARE = 0.4  # of a similarity. The rest is meaning, which alone would confuse clauses that differ in a name.
LEAST_SIMILARITY = 0.3
DISTANCE_COST = 0.05  # from one end of the document to the other: it only settles near ties
IMBALANCE_COST = 0.15
CANDIDATES = 5
READ_WHOLE = 3  # so many sentences against a single one are not taken apart


class AlignedGroup(NamedTuple):
    """Sentences that correspond, by their numbers in `Alignment.sentences`. One side may have none."""

    a: tuple[int, ...]
    b: tuple[int, ...]


def is_one_piece(a: Sequence[Excerpt], b: Sequence[Excerpt]) -> bool:
    """One sentence against a few others needs no aligning, unless it is among them."""
    fewer, more = sorted((a, b), key=len)
    if len(more) <= 1 or not fewer:
        return True
    return len(fewer) == 1 and len(more) <= READ_WHOLE and wording(fewer[0]) not in map(wording, more)


class Alignment:
    def __init__(self, a: Sequence[Excerpt], b: Sequence[Excerpt], embed: Embed) -> None:
        self.sentences = [*a, *b]
        self._a, self._b = range(len(a)), range(len(a), len(self.sentences))
        self._embed = embed
        self._wordings = [wording(sentence) for sentence in self.sentences]
        self.identical = set(self._identical())
        self._open = sorted({*self._a, *self._b} - {n for group in self.identical for n in group.a + group.b})

    @once
    def groups(self) -> list[AlignedGroup]:
        """Each sentence is in one. They are in A's order, and what only B has follows its predecessor in B."""
        if not self.identical and is_one_piece(self.sentences[: len(self._a)], self.sentences[len(self._a) :]):
            return [AlignedGroup(tuple(self._a), tuple(self._b))]
        group_of = {n: group for group in self.identical for n in group.a + group.b}
        for a, b in self._links():
            if group := self._linked(a, b, group_of.get(a), group_of.get(b)):
                group_of |= dict.fromkeys(group.a + group.b, group)
        self._pair_in_place(group_of)
        places, place = dict[AlignedGroup, tuple[int, int]](), -1
        for n in (*self._a, *self._b):
            group = group_of.get(n) or (AlignedGroup((n,), ()) if n in self._a else AlignedGroup((), (n,)))
            place = group.a[0] if group.a else -1 if n == self._b.start else place
            places.setdefault(group, (place, n))
        return sorted(places, key=places.__getitem__)

    def excerpt(self, numbers: Iterable[int]) -> Excerpt:
        return joined([self.sentences[n] for n in numbers])

    def premises(self, sentence: int, counterparts: Sequence[int]) -> list[tuple[int, ...]]:
        """What the other document says that could bear a sentence out: its counterparts, alone or with one more.

        A network overlooks what a long premise says, so several short ones do better than all of them as one.
        """
        other = self._b if sentence in self._a else self._a
        closest = [other[n] for n in np.argsort(-self._similarities[sentence, other], kind="stable")[:2]]
        own = counterparts or closest[:1]
        more = [n for n in (own[0] - 1, own[-1] + 1, *closest) if n in other]
        return list(dict.fromkeys([tuple(own), *(tuple(sorted({*own, n})) for n in more)]))

    def _identical(self) -> Iterator[AlignedGroup]:
        """Runs first, so that a sentence that recurs is matched where it stands, and then whatever has moved."""
        a, b = self._wordings[: len(self._a)], self._wordings[len(self._a) :]
        runs = SequenceMatcher(None, a, b).get_matching_blocks()
        matched = {i + n: self._b[j + n] for i, j, size in runs for n in range(size)}
        waiting = defaultdict[str, deque[int]](deque)
        for n in sorted({*self._b} - {*matched.values()}):
            waiting[self._wordings[n]].append(n)
        for n in self._a:
            if n in matched or waiting[a[n]]:
                yield AlignedGroup((n,), (matched[n] if n in matched else waiting[a[n]].popleft(),))

    @once
    def _similarities(self) -> NDArray[np.float32]:
        """Between all sentences of both documents. Those that both have are not embedded."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True, dtype=np.float32)
        spellings = letters.fit_transform([sentence.text for sentence in self.sentences])
        meanings = self._embed([self.sentences[n].text for n in self._open])
        similarities: NDArray[np.float32] = SPELLING_SHARE * (spellings @ spellings.T).toarray()
        similarities[np.ix_(self._open, self._open)] += (1 - SPELLING_SHARE) * meanings @ meanings.T
        return similarities

    def _links(self) -> list[tuple[int, int]]:
        """Each unmatched sentence with its likeliest counterparts, the likeliest of all first."""
        a, b = (np.array([n for n in self._open if n in side]) for side in (self._a, self._b))
        if not (a.size and b.size):
            return []
        distances = np.abs(a[:, None] / len(self._a) - (b - self._b.start) / len(self._b))
        likely = self._similarities[np.ix_(a, b)] - DISTANCE_COST * distances
        links = {(i, j) for i, row in enumerate(likely) for j in np.argsort(-row)[:CANDIDATES]}
        links |= {(i, j) for j, column in enumerate(likely.T) for i in np.argsort(-column)[:CANDIDATES]}
        return [(int(a[i]), int(b[j])) for i, j in sorted(links, key=lambda link: (-likely[link], link))]

    def _linked(self, a: int, b: int, of_a: AlignedGroup | None, of_b: AlignedGroup | None) -> AlignedGroup | None:
        """Two free sentences start a group. One joins its counterpart's, if that brings the two sides closer."""
        if of_a and of_b:
            return None
        if (group := of_a or of_b) is None:
            return AlignedGroup((a,), (b,)) if self._similarities[a, b] >= LEAST_SIMILARITY else None
        grown = AlignedGroup(tuple(sorted({*group.a, a})), tuple(sorted({*group.b, b})))
        is_short = max(map(self._length, grown)) <= LONGEST_SENTENCE
        return grown if is_short and self._fit(grown) > max(self._fit(group), LEAST_SIMILARITY) else None

    def _pair_in_place(self, group_of: dict[int, AlignedGroup]) -> None:
        """Two free sentences that follow counterparts stand for each other, however unlike they look."""
        for a in self._a:
            before = group_of[a - 1].b[-1] if a - 1 in group_of else self._b.start - 1 if a == 0 else None
            if before is not None and before + 1 in self._b and not {a, before + 1} & group_of.keys():
                group_of[a] = group_of[before + 1] = AlignedGroup((a,), (before + 1,))

    def _fit(self, group: AlignedGroup) -> float:
        """A rewording is about as long as its source, which shows where a short sentence was merged into a long one."""
        return self._cosine(group) - IMBALANCE_COST * abs(math.log(self._length(group.a) / self._length(group.b)))

    def _cosine(self, group: AlignedGroup) -> float:
        """Between the sums of each side's vectors, which grow with the root of a sentence's length."""
        numbers = group.a + group.b
        lengths = np.sqrt([len(self.sentences[n].text) for n in numbers])
        products = self._similarities[np.ix_(numbers, numbers)] * np.outer(lengths, lengths)
        a, b = slice(len(group.a)), slice(len(group.a), None)
        return float(products[a, b].sum() / np.sqrt(products[a, a].sum() * products[b, b].sum()))

    def _length(self, numbers: Iterable[int]) -> int:
        return sum(len(self.sentences[n].text) + 1 for n in numbers)
