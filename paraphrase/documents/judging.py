"""Whether the two sides of each aligned group say the same: by rule where one applies, and else by the scorer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, in_chunks
from paraphrase.documents import tables
from paraphrase.documents.alignment import NEARBY, Group, stems
from paraphrase.documents.literals import Mismatch
from paraphrase.documents.sentences import joined, wording
from paraphrase.scorers import Judge
from paraphrase.text.unmatched import stem

PAIRS_A_STEP = 32  # between two reports of progress
MOST_GUESSES = 3  # at what a pronoun stands for

_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them)\b", re.IGNORECASE)
_WORD = re.compile(r"\b(?:[Tt]he )?(\w+)")  # with its article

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
        verdicts[group] = _reconsidered(verdicts[group], together.get(pair, DIFFERENT))

    refused = (group for group in pairs if verdicts[group].outcome == "different" and _new_pronouns(group))
    guesses = [(group, *guess) for group in refused for guess in _with_pronouns_spelt_out(group)]
    spelt_out = _ask(scorer, [pair for _, _, pair in guesses], progress)
    for group, reason, pair in guesses:
        if verdicts[group].outcome == "different" and spelt_out[pair].same:
            verdicts[group] = _doubted(verdicts[group], reason)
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

    def may_explain(group: Group, other: Group) -> bool:
        if verdicts[group].outcome == "different":
            return _has_moved_words(group, other)
        return verdicts[group].score >= sure_from or verdicts[other].outcome != "same" or bool(_new_pronouns(group))

    rewritten = {place for place, group in enumerate(groups) if group.has_both and group.is_rewritten_prose}
    for place in sorted(rewritten):
        group = groups[place]
        if verdicts[group].outcome == "same":
            continue
        nearest_first = (place + step * distance for distance in range(1, NEARBY + 1) for step in (-1, 1))
        nearby = [other for other in nearest_first if other in rewritten and may_explain(group, groups[other])]
        supplied = {other: _words_supplied(group, groups[other]) for other in nearby}
        if any(supplied.values()):
            first, last = sorted([place, max(supplied, key=supplied.__getitem__)])
            yield group, _together(groups[first : last + 1])  # a pronoun may stand for anything in between


def _reconsidered(alone: Verdict, in_context: Verdict) -> Verdict:
    """Context can lift a doubt. Where two sentences surely differ it only raises one, since a detail has moved."""
    if alone.outcome == "different":
        return _doubted(alone, "A sentence nearby may say what differs here.") if in_context.same else alone
    return in_context if in_context.outcome == "same" else alone


def _doubted(verdict: Verdict, reason: str) -> Verdict:
    return replace(verdict, sure=False, reasons=(*verdict.reasons, reason))


def _words_supplied(group: Group, other: Group) -> int:
    """How many of the words that one side of a group lacks the other group has on that side."""
    in_a, in_b, other_a, other_b = (set(stems(side)) for side in (group.a, group.b, other.a, other.b))
    return len(((in_a - in_b) & other_b) | ((in_b - in_a) & other_a))


def _has_moved_words(group: Group, other: Group) -> bool:
    """Whether one group has lost a word that the other has gained."""
    in_a, in_b, other_a, other_b = map(stems, (group.a, group.b, other.a, other.b))
    return bool((in_a - in_b) & (other_b - other_a) or (in_b - in_a) & (other_a - other_b))


def _new_pronouns(group: Group) -> set[str]:
    """Without what one stands for, a model cannot tell whether it names the same thing."""
    in_a, in_b = (set(_PRONOUN.findall(text.lower())) for text in as_read(group))
    return in_a ^ in_b


def _with_pronouns_spelt_out(group: Group) -> Iterator[tuple[str, Pair]]:
    """Each guess at what a pronoun on one side stands for, among the words that only the other side has."""
    pair, new = as_read(group), _new_pronouns(group)
    for own, other, lacking in (
        (pair.a, pair.b, set(stems(group.b)) - set(stems(group.a))),
        (pair.b, pair.a, set(stems(group.a)) - set(stems(group.b))),
    ):
        guesses = [match[0] for match in _WORD.finditer(other) if stem(match[1].lower()) in lacking]
        for pronoun, guess in product(_PRONOUN.finditer(own), guesses if len(guesses) <= MOST_GUESSES else ()):
            if pronoun[0].lower() in new:
                spelt_out = own[: pronoun.start()] + guess + own[pronoun.end() :]
                yield f"“{pronoun[0]}” may stand for “{guess}”.", Pair(*sorted([spelt_out, other]))


def _together(groups: Sequence[Group]) -> Pair:
    sides = [each for group in groups for each in group.a], [each for group in groups for each in group.b]
    return Pair(*(joined(sorted(side, key=lambda sentence: sentence.span)).text for side in sides))


def _ask(scorer: Judge, pairs: Sequence[Pair], progress: Progress) -> dict[Pair, Verdict]:
    distinct = sorted(set(pairs), key=lambda pair: (len(pair.a) + len(pair.b), pair))  # so that a batch pads little
    verdicts: dict[Pair, Verdict] = {}
    for step in in_chunks(distinct, PAIRS_A_STEP, progress, "Comparing sentences"):
        verdicts.update(zip(step, scorer.judge(step), strict=True))
    return verdicts
