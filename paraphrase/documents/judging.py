"""Whether the two sides of each aligned group say the same: by rule where one applies, and else by the scorer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.documents import tables
from paraphrase.documents.alignment import Group, shared_words
from paraphrase.documents.literals import Mismatch
from paraphrase.documents.sentences import Sentence, joined, wording
from paraphrase.scorers import Judge
from paraphrase.text.unmatched import stem
from paraphrase.text.vocabulary import STOP_WORDS

PAIRS_A_STEP = 32  # between two reports of progress
NEARBY = 3  # groups on either side
ABSORBED = 0.4  # the share of a lone sentence's words above which another may have taken it in
SMALL_EDIT = 0.85  # the share of words in common from which a sentence was edited, not rewritten

_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them)\b")

SAME = Verdict(1.0, same=True, sure=True)
DIFFERENT = Verdict(0.0, same=False, sure=True)


def judge(mismatches: Mapping[Group, Sequence[Mismatch]], scorer: Judge, progress: Progress) -> dict[Group, Verdict]:
    """Each group's verdict on its words, wherever they stand. The groups come in the document's order."""
    by_rule = {group: _by_rule(group, found) for group, found in mismatches.items()}
    pairs = {group: as_read(group) for group, verdict in by_rule.items() if verdict is None}
    alone = _ask(scorer, list(pairs.values()), progress)
    verdicts = {group: verdict or alone[pairs[group]] for group, verdict in by_rule.items()}

    # A rewrite moves details between sentences, and puts pronouns for names.
    contexts = dict(_contexts(verdicts, scorer))
    together = _ask(scorer, [pair for pair in contexts.values() if not pair.fault()], progress)
    for group, pair in contexts.items():
        verdicts[group] = _reconsidered(group, verdicts[group], together.get(pair, DIFFERENT))
    return verdicts


def as_read(group: Group) -> Pair:
    """A cell means little without the names of its row and column."""
    a, b = joined(group.a).text, joined(group.b).text
    return Pair(f"{group.cell}: {a or '(empty)'}", f"{group.cell}: {b or '(empty)'}") if group.cell else Pair(a, b)


def is_identical(group: Group) -> bool:
    return group.has_both and wording(group.a) == wording(group.b)


def _by_rule(group: Group, mismatches: Sequence[Mismatch]) -> Verdict | None:
    if not group.has_both or any(mismatch.sure for mismatch in mismatches):
        return DIFFERENT
    if is_identical(group) or group.a[0].kind == group.b[0].kind == "code":
        return SAME
    if group.cell and tables.answer(group.a) == tables.answer(group.b) is not None:
        return SAME
    if as_read(group).fault():
        return Verdict(0.0, same=False, sure=False, reasons=("This is too long for the model, or mostly symbols.",))
    return None


def _contexts(verdicts: Mapping[Group, Verdict], scorer: Judge) -> Iterator[tuple[Group, Pair]]:
    """Each group that has not passed, read together with a rewritten one nearby that holds words which it lacks.

    A network overlooks more in a longer text, so this must not just give a low score a second chance.
    """
    groups = list(verdicts)
    sure_from = scorer.unsure[1] if scorer.unsure else scorer.threshold
    for place, group in enumerate(groups):
        if verdicts[group].outcome == "same" or not _is_rewritten_prose(group):
            continue
        nearby = [other for other in _nearby(place, len(groups)) if groups[other].has_both]
        nearby = [other for other in nearby if _is_rewritten_prose(groups[other])]
        if group.has_both and verdicts[group].score < sure_from and not _has_new_pronoun(group):
            nearby = [other for other in nearby if verdicts[groups[other]].outcome != "same"]
        shares = {other: _share_supplied(group, groups[other]) for other in nearby}
        if max(shares.values(), default=0) > (0 if group.has_both else ABSORBED):
            first, last = sorted([place, max(shares, key=shares.__getitem__)])
            # A pronoun may stand for anything in between. A lone sentence needs only the one that took it in.
            yield group, _together(groups[first : last + 1] if group.has_both else [groups[first], groups[last]])


def _reconsidered(group: Group, alone: Verdict, in_context: Verdict) -> Verdict:
    """Context can lift a doubt. Where two sentences surely differ it only raises one, since a detail has moved."""
    if in_context.outcome == "same" and not (group.has_both and alone.outcome == "different"):
        return in_context
    if alone.outcome == "different" and in_context.outcome != "different":
        return replace(alone, sure=False, reasons=(*alone.reasons, "A sentence nearby may say what differs here."))
    return alone


def _share_supplied(group: Group, other: Group) -> float:
    """Of the words that one side of a group lacks, the share that the other group has on that side."""
    in_a, in_b, other_a, other_b = map(_stems, (group.a, group.b, other.a, other.b))
    return len(((in_a - in_b) & other_b) | ((in_b - in_a) & other_a)) / max(len(in_a ^ in_b), 1)


def _nearby(place: int, count: int) -> list[int]:
    """The nearest first."""
    places = (place + step * distance for distance in range(1, NEARBY + 1) for step in (-1, 1))
    return [each for each in places if 0 <= each < count]


def _is_rewritten_prose(group: Group) -> bool:
    """What a small edit takes away is not made good elsewhere. Nor are code, links and cells."""
    is_prose = all(each.kind == "prose" and not each.verbatims for each in group.a + group.b) and not group.cell
    return is_prose and shared_words(*as_read(group)) < SMALL_EDIT


def _has_new_pronoun(group: Group) -> bool:
    """Without what it stands for, a model cannot tell whether it names the same thing."""
    in_a, in_b = (set(_PRONOUN.findall(text.lower())) for text in as_read(group))
    return in_a != in_b


def _stems(sentences: Sequence[Sentence]) -> set[str]:
    words = re.findall(r"\w+", joined(sentences).text.lower())
    return {stem(word) for word in words if word not in STOP_WORDS}


def _together(groups: Sequence[Group]) -> Pair:
    sides = [each for group in groups for each in group.a], [each for group in groups for each in group.b]
    return Pair(*(joined(sorted(side, key=lambda sentence: sentence.span)).text for side in sides))


def _ask(scorer: Judge, pairs: Sequence[Pair], progress: Progress) -> dict[Pair, Verdict]:
    distinct = sorted(set(pairs), key=lambda pair: (len(pair.a) + len(pair.b), pair))  # so that a batch pads little
    verdicts: dict[Pair, Verdict] = {}
    for start in range(0, len(distinct), PAIRS_A_STEP):
        progress("Comparing sentences", start, len(distinct))
        step = distinct[start : start + PAIRS_A_STEP]
        verdicts.update(zip(step, scorer.judge(step), strict=True))
    return verdicts
