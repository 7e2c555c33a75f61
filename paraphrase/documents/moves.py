"""Find the sentences whose new place may change what they say. Bullets, rows and most prose may move freely."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from paraphrase.core.pair import Pair
from paraphrase.documents.alignment import Group, shared_words
from paraphrase.documents.layout import LONGEST_HEADING, is_fragment, ordinals
from paraphrase.documents.sentences import Sentence

LONGEST_VALUE = 3  # words
ALIKE = 0.6  # the share of words in common at which one sentence could be mistaken for another

_REFERS_BACK = re.compile(
    r"(?:he|she|it|they|his|her|its|their|this|that|these|those|such|otherwise|if so|if not|in (?:that|this) case"
    r"|then|next|afterwards?|(?:after|before) (?:that|this)|finally|lastly|except|however|but|therefore|instead)\b",
    re.IGNORECASE,
)


class Move(NamedTuple):
    sure: bool  # that the meaning has changed
    reason: str
    settings: Pair  # what stands before the sentences in each document, to be read with them


def moves(groups: Sequence[Group], a: Sequence[Sentence], b: Sequence[Sentence]) -> dict[Group, Move]:
    """Of several moves of one group, the surest."""
    places = _Places(groups, a, b)
    found: dict[Group, Move] = {}
    for group, move in (*places.to_other_headings(), *places.to_other_lists(), *places.out_of_order()):
        found.setdefault(group, move)
    for group, move in (*places.after_other_sentences(), *([] if found else places.renumbered())):
        found.setdefault(group, move)
    return found


class _Places:
    def __init__(self, groups: Sequence[Group], a: Sequence[Sentence], b: Sequence[Sentence]) -> None:
        self._documents = a, b
        self._groups = [group for group in groups if group.has_both]
        self._group_of = {sentence: group for group in self._groups for sentence in group.a + group.b}
        self._numbers = {sentence: number for side in (a, b) for number, sentence in enumerate(side)}
        self._heading_of = {**self._headings(a), **self._headings(b)}

    def to_other_headings(self) -> Iterator[tuple[Group, Move]]:
        for group in self._groups:
            before, after = ({self._heading_of[each] for each in side} - {group} for side in (group.a, group.b))
            if before and after and before != after:
                names = Pair(
                    self._title(group.a, before - after or before, 0), self._title(group.b, after - before or after, 1)
                )
                yield group, Move(before.isdisjoint(after), _from_to(names, "under no heading"), names)

    def to_other_lists(self) -> Iterator[tuple[Group, Move]]:
        """From under "You may:" to under "You must not:". A lead-in counts only if it is one in both documents."""
        in_a, in_b = ({self._group_of.get(each.lead_in) for each in side if each.lead_in} for side in self._documents)
        lead_ins = (in_a & in_b) - {None}
        for group in self._groups:
            a, b = group.a[0], group.b[0]
            old, new = (self._group_of.get(each.lead_in) if each.lead_in else None for each in (a, b))
            is_listed = all(each.marker or each.kind != "prose" for each in (a, b))
            if is_listed and old != new and {old, new} & lead_ins and group not in (old, new):
                names = Pair(*(each.lead_in.text if each.lead_in else "" for each in (a, b)))
                yield group, Move({old, new} <= lead_ins, _from_to(names, "outside that list"), names)

    def out_of_order(self) -> Iterator[tuple[Group, Move]]:
        """Numbered steps, and lines of code."""
        series = defaultdict[Hashable, list[Group]](list)
        for group in self._groups:
            a, b = group.a[0], group.b[0]
            if a.kind == "code" or a.is_numbered or b.is_numbered:
                parent = None if a.kind == "code" else a.lead_in
                series[a.kind, self._heading_of[a], self._heading_of[b], parent].append(group)
        for groups in series.values():
            # An item's own sentences may change places.
            groups.sort(key=lambda group: (self._numbers[group.a[0].item or group.a[0]], self._numbers[group.b[0]]))
            for index in _displaced([self._numbers[group.b[0]] for group in groups]):
                group = groups[index]
                a, b = group.a[0], group.b[0]
                if a.kind == "code":
                    yield group, Move(True, "This line of code changed its place.", self._predecessors(group))
                elif a.is_numbered and b.is_numbered and a.marker != b.marker:
                    kind = "Section" if a.heading or b.heading else "Step"
                    reason = f"{kind} {a.marker.rstrip('.')} became {kind.lower()} {b.marker.rstrip('.')}."
                    yield group, Move(False, reason, Pair(f"{kind} {a.marker}", f"{kind} {b.marker}"))
                else:
                    yield group, Move(False, "Its place in a numbered list changed.", self._predecessors(group))

    def after_other_sentences(self) -> Iterator[tuple[Group, Move]]:
        """A sentence that leans on the one before it, such as "It is free." or "Yes.", and now follows another."""
        for group in self._groups:
            a, b = group.a[0], group.b[0]
            if any(each.kind != "prose" or each.heading or each.item is each for each in (a, b)):
                continue
            old, new = self._before(a, 0), self._before(b, 1)
            if not (old and new) or old == new:
                continue
            leans = _leans_on(a, old.a[-1]) and _leans_on(b, new.b[-1])
            if leans or _introduces(old) or _introduces(new) or self._swaps(group, old, new):
                reason = f"It followed “{old.a[-1].text}” and now follows “{new.b[-1].text}”"
                yield group, Move(False, reason, Pair(old.a[-1].text, new.b[-1].text))

    def renumbered(self) -> Iterator[tuple[Group, Move]]:
        """The first clause that has a new number although none came or went. Other text may cite it by the old one."""
        items = [[each for each in side if each.item is each and each.is_numbered] for side in self._documents]
        if len(items[0]) != len(items[1]) or any(_counts_itself(side) for side in items):
            return
        for a, b in zip(*items, strict=True):
            sections = [re.findall(r"\d+(?=\.\d)", each.marker) for each in (a, b)]
            differs = ordinals(a.marker).isdisjoint(ordinals(b.marker)) or (
                all(sections) and sections[0] != sections[1]
            )
            if differs and (group := self._group_of.get(a)) and b in group.b:
                reason = f"Its number was {a.marker.rstrip('.')} and is now {b.marker.rstrip('.')}."
                yield group, Move(False, reason, Pair(a.marker, b.marker))
                return

    def _headings(self, sentences: Sequence[Sentence]) -> dict[Sentence, Group | None]:
        """The heading above each sentence, among those that both documents have: a new one is reported by itself.

        What is a heading in one document counts as one in the other, where it may be a plain line.
        """
        found, above = {}, list[tuple[int, Group]]()
        for sentence in sentences:
            group = self._group_of.get(sentence)
            level = _level(group) if group else 0
            above = [(higher, heading) for higher, heading in above if not level or higher < level]
            found[sentence] = above[-1][1] if above else None
            above += [(level, group)] if group and level else []
        return found

    def _title(self, sentences: Sequence[Sentence], headings: set[Group | None], side: int) -> str:
        """The heading right above the first sentence in these sections, even if only its own document has it."""
        sentence = next(each for each in sentences if self._heading_of[each] in headings)
        shared = self._heading_of[sentence]
        above = [(shared.a, shared.b)[side][0] if shared else None, None if sentence.heading else sentence.under]
        nearest = max(filter(None, above), key=self._numbers.__getitem__, default=None)
        return nearest.text if nearest else ""

    def _before(self, sentence: Sentence, side: int, step: int = -1) -> Group | None:
        number = self._numbers[sentence] + step
        return self._group_of.get(self._documents[side][number]) if 0 <= number < len(self._documents[side]) else None

    def _predecessors(self, group: Group) -> Pair:
        numbers = self._numbers[group.a[0]], self._numbers[group.b[0]]
        return Pair(*(side[n - 1].text if n else "" for side, n in zip(self._documents, numbers, strict=True)))

    def _swaps(self, group: Group, old: Group, new: Group) -> bool:
        """Whether it has changed places with a sentence like itself, as two people's salaries might."""
        rival = self._before(old.b[-1], 1, step=1)
        if rival is None or rival != self._before(new.a[-1], 0, step=1) or rival in (old, new):
            return False
        return shared_words(group.a[0].text, rival.a[0].text) >= ALIKE


def _level(group: Group) -> int:
    """Its level as a heading, or 0. One that was merged into a sentence is a heading no longer."""
    both = group.a + group.b
    if len(both) == 2 and all(each.heading or len(each.text.split()) <= LONGEST_HEADING for each in both):
        return min((each.heading for each in both if each.heading), default=0)
    return 0


def _leans_on(sentence: Sentence, predecessor: Sentence) -> bool:
    """Whether it opens with a word such as "it", is a bare value, or answers a question or a form's label."""
    is_value = is_fragment(sentence.text) and len(sentence.text.split()) <= LONGEST_VALUE
    is_label = is_fragment(predecessor.text) and not predecessor.marker
    is_answer = predecessor.kind == "prose" and (predecessor.text.endswith(("?", ":")) or is_label)
    return bool(_REFERS_BACK.match(sentence.text)) or is_value or is_answer


def _introduces(group: Group) -> bool:
    """As "Warning:" or a question does, in both documents."""
    return all(side[-1].kind == "prose" and side[-1].text.endswith(("?", ":")) for side in (group.a, group.b))


def _counts_itself(items: Sequence[Sentence]) -> bool:
    """Markdown lets every item be "1."."""
    return any(
        item.marker == following.marker and item.lead_in is following.lead_in for item, following in pairwise(items)
    )


def _from_to(names: Pair, nowhere: str) -> str:
    old, new = (f"under “{name.removesuffix('.')}”" if name else nowhere for name in names)
    return f"It stood {old} and now stands {new}."


def _displaced(numbers: Sequence[int]) -> list[int]:
    """The indices of the fewest numbers that must move for the rest to ascend."""
    ends, previous = list[int](), dict[int, int | None]()
    for index, number in enumerate(numbers):
        length = bisect_left(ends, number, key=numbers.__getitem__)
        previous[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = previous[last]
    return [index for index in range(len(numbers)) if index not in kept]
