"""What was changed, added, dropped and moved between two documents, with offsets into each."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple, get_args

from paraphrase.core.decision import Outcome, Verdict
from paraphrase.core.messages import abridged
from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity
from paraphrase.documents.alignment import Group
from paraphrase.documents.excerpts import Excerpt, Span, concatenated
from paraphrase.documents.literals import Mismatch, became, edits
from paraphrase.documents.sentences import Sentence, joined
from paraphrase.scorers.pipeline import HIGHEST
from paraphrase.text.differences import Difference, differences

Status = Literal["changed", "added", "dropped", "moved", "unsure", "reworded", "identical"]

OUTCOMES: tuple[Outcome, ...] = ("different", "unsure", "same")  # the worst first
CONCLUSIONS: dict[Outcome, str] = {"same": "Same facts", "different": "Not the same facts", "unsure": "Unsure"}
UNDECIDED = "Those who labelled this disagree, or were unsure."
MOST_REASONS = 3  # in the verdict on a whole pair


class Passage(NamedTuple):
    """One sentence. `text` is `document[start:end]`, and `words` is that without its layout."""

    text: str
    start: int
    end: int
    words: Excerpt

    def cut_at(self, marks: Mapping[Span, str]) -> list[tuple[str, str]]:
        """Its words in runs, each with the first of the marks that covers it in the document, or with none."""
        own = [next((mark for (i, j), mark in marks.items() if i <= at < j), "") for at in self.words.places]
        for space in re.finditer(r" (?=.)", self.words.text):  # one that joins two lines is placed on the last word
            own[space.start()] = own[space.start()] if own[space.start()] == own[space.end()] else ""
        runs = groupby(zip(self.words.text, own, strict=True), key=itemgetter(1))
        return [("".join(character for character, _ in run), mark) for mark, run in runs]


@dataclass(frozen=True)
class Piece:
    """Sentences that correspond: one row of a diff."""

    group: Group = field(repr=False)
    documents: Pair = field(repr=False)
    verdict: Verdict
    pair: Pair | None = None  # what a person's label is about; None if there is nothing to decide
    mismatches: tuple[Mismatch, ...] = ()
    moved: bool = False
    settled: bool = False  # by a person's label

    @property
    def status(self) -> Status:
        """A reworded piece lacks a side if that side says nothing new."""
        if self.outcome == "same":
            return "reworded" if self.pair else "identical"
        if self.moved:
            return "moved"
        if self.outcome == "unsure":
            return "unsure"
        return "changed" if self.group.has_both else "added" if self.group.b else "dropped"

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    @property
    def same(self) -> bool:
        return self.outcome == "same"

    @property
    def score(self) -> float:
        return self.verdict.score

    @property
    def reasons(self) -> tuple[str, ...]:
        return self.verdict.reasons

    @property
    def explanations(self) -> tuple[str, ...]:
        """The reasons or, where the model found a change and gave none, what was edited."""
        if self.reasons or self.status != "changed":
            return self.reasons
        return (self.edit or f"The model gives this rewording a score of {self.score:.2f}.",)

    @property
    def edit(self) -> str:
        """In words, if there is just one. Among several, nothing tells which is to blame."""
        if len(self._edits) != 1:
            return ""
        return became(*(each.text and f"“{abridged(each.text)}”" for each in self._edits[0]))

    @property
    def heading(self) -> str:
        """The one that it stands under, if any."""
        heading = (self.group.a or self.group.b)[0].under
        return heading.text if heading else ""

    @property
    def a(self) -> tuple[Passage, ...]:
        return tuple(_passage(self.documents.a, sentence) for sentence in self.group.a)

    @property
    def b(self) -> tuple[Passage, ...]:
        return tuple(_passage(self.documents.b, sentence) for sentence in self.group.b)

    @property
    def texts(self) -> Pair:
        """Each side as running text, without its layout."""
        return Pair(joined(self.group.a).text, joined(self.group.b).text)

    @property
    def changed_words(self) -> tuple[list[Span], list[Span]]:
        """Where the two sides' words differ at all, in each document."""
        return [old.span for old, _ in self._edits if old], [new.span for _, new in self._edits if new]

    @cached_property
    def _edits(self) -> list[tuple[Excerpt, Excerpt]]:
        if not (self.pair and self.group.has_both):
            return []
        a, b = (concatenated(each.words.followed_by(" ") for each in side) for side in (self.group.a, self.group.b))
        return list(edits(a, b))

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        """The most important first. Where no words can be blamed, the sentences are."""
        if self.same:
            return ()
        a, b = joined(self.group.a), joined(self.group.b)
        found = [self._difference(each.a, each.b) for each in self.mismatches]
        if a and b and not any(each.sure for each in self.mismatches) and not self.texts.fault():
            for each in differences(self.texts, same_facts=False) if self._edits else ():
                spans = (
                    words[slice(*span)].span if span else None for words, span in ((a, each.a_span), (b, each.b_span))
                )
                found.append(replace(self._difference(*spans), kind=each.kind, conflict=each.conflict, note=each.note))
        return tuple(found) or (self._difference(a.span if a else None, b.span if b else None),)

    def settle(self, label: int | None) -> "Piece":
        if label is None:
            verdict = replace(self.verdict, sure=self.outcome == "different", reasons=(UNDECIDED, *self.reasons))
            return replace(self, verdict=verdict)
        return replace(
            self, verdict=Verdict(float(label), same=bool(label), sure=True, reasons=self.reasons), settled=True
        )

    def _difference(self, a: Span | None, b: Span | None) -> Difference:
        kind: Literal["changed", "added", "dropped"] = "changed" if a and b else "added" if b else "dropped"
        return Difference(kind, a and self.documents.a[slice(*a)], b and self.documents.b[slice(*b)], a, b)


@dataclass(frozen=True)
class Diff:
    """Two documents state the same facts if every piece surely does."""

    a: str = field(repr=False)
    b: str = field(repr=False)
    pieces: tuple[Piece, ...] = field(repr=False)  # in A's order
    model: str
    threshold: float
    signature: str = field(repr=False)
    remarks: tuple[str, ...] = ()  # on the run as a whole, such as that the documents are not in English

    @property
    def outcome(self) -> Outcome:
        return min((piece.outcome for piece in self.pieces), key=OUTCOMES.index)

    @property
    def same(self) -> bool:
        return self.outcome == "same"

    @property
    def score(self) -> float:
        return min(piece.score for piece in self.pieces)

    @property
    def verdict(self) -> Verdict:
        """On the documents as one pair."""
        worst = [piece for piece in self.pieces if piece.outcome == self.outcome]
        reasons = (reason for piece in worst for reason in piece.reasons or _one_sided(piece))
        same, capped = all(piece.verdict.same for piece in worst), any(piece.verdict.capped for piece in worst)
        score = self.score if identity(self.a) == identity(self.b) else min(self.score, HIGHEST)
        return Verdict(score, same, self.outcome != "unsure", tuple(dict.fromkeys(reasons))[:MOST_REASONS], capped)

    @property
    def worst_first(self) -> list[Piece]:
        """The pieces that are not identical: the different, then the unsure, then those that passed."""
        return sorted((piece for piece in self.pieces if piece.pair), key=lambda piece: OUTCOMES.index(piece.outcome))

    @property
    def differences(self) -> tuple[Difference, ...]:
        """Conflicts of values first, and then those of the surest pieces."""
        pieces = sorted(self.pieces, key=lambda piece: (OUTCOMES.index(piece.outcome), piece.score))
        found = [difference for piece in pieces for difference in piece.differences]
        return tuple(sorted(found, key=lambda difference: not difference.conflict))

    @property
    def notes(self) -> tuple[str, ...]:
        """The remarks, and why any piece is in doubt."""
        doubts = (reason for piece in self.pieces if piece.outcome == "unsure" for reason in piece.reasons)
        return tuple(dict.fromkeys([*self.remarks, *doubts]))

    @property
    def summary(self) -> str:
        """How many pieces fared how: "1 changed, 12 reworded, 3 identical"."""
        counts = Counter(piece.status for piece in self.pieces)
        return ", ".join(f"{counts[status]:,} {status}" for status in get_args(Status) if counts[status])

    @property
    def conclusion(self) -> str:
        return f"{CONCLUSIONS[self.outcome]}: {self.summary}."

    def settled(self, labels: Mapping[str, int | None]) -> "Diff":
        """With people's labels, by `Pair.key()`, in place of the verdicts. None is a dispute: it never passes."""
        keys = {piece: piece.pair.key() for piece in self.pieces if piece.pair}
        pieces = (piece.settle(labels[keys[piece]]) if keys.get(piece) in labels else piece for piece in self.pieces)
        return replace(self, pieces=tuple(pieces))

    def to_json(self) -> dict[str, Any]:
        """What `paraphrase diff --json` prints."""
        return {
            "outcome": self.outcome,
            "same": self.same,
            "score": self.score,
            "threshold": self.threshold,
            "model": self.model,
            "signature": self.signature,
            "differences": [_difference_json(difference) for difference in self.differences],
            "notes": list(self.notes),
            "pieces": [
                {
                    "status": piece.status,
                    "outcome": piece.outcome,
                    "score": piece.score,
                    "reasons": list(piece.reasons),
                    "settled": piece.settled,
                    "a": [{"text": each.text, "span": [each.start, each.end]} for each in piece.a],
                    "b": [{"text": each.text, "span": [each.start, each.end]} for each in piece.b],
                }
                for piece in self.pieces
            ],
        }


def _one_sided(piece: Piece) -> list[str]:
    return [] if piece.group.has_both else [f"Only one text says “{joined(piece.group.a + piece.group.b).text}”"]


def _passage(document: str, sentence: Sentence) -> Passage:
    start, end = sentence.span
    return Passage(document[start:end], start, end, sentence.words)


def _difference_json(difference: Difference) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(difference).items()}
