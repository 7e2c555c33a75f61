"""What was changed, added and dropped between two documents, with offsets into each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple

from paraphrase.core.decision import is_same
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.alignment import AlignedGroup, Alignment, Embed
from paraphrase.documents.judging import PieceJudge, judge
from paraphrase.documents.layout import Excerpt
from paraphrase.documents.splitting import joined, split
from paraphrase.text.differences import Difference, differences

PieceStatus = Literal["identical", "reworded", "changed", "added", "dropped"]


class Passage(NamedTuple):
    """One sentence: `text` is `document[start:end]`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Piece:
    """Sentences that correspond. A reworded piece lacks a side if the other document says the same elsewhere."""

    status: PieceStatus
    a: tuple[Passage, ...]
    b: tuple[Passage, ...]
    score: float
    differences: tuple[Difference, ...]  # the most important first
    pair: Pair | None = field(repr=False)  # both sides as the model read them, without their layout

    @property
    def same(self) -> bool:
        return self.status in ("identical", "reworded")


@dataclass(frozen=True)
class Diff:
    """Two documents state the same facts if every piece does."""

    a: str = field(repr=False)
    b: str = field(repr=False)
    pieces: tuple[Piece, ...] = field(repr=False)  # in A's order
    model: str
    threshold: float
    signature: str = field(repr=False)

    @property
    def same(self) -> bool:
        return all(piece.same for piece in self.pieces)

    @property
    def score(self) -> float:
        return min(piece.score for piece in self.pieces)

    @property
    def differences(self) -> tuple[Difference, ...]:
        """Conflicts of values first, and then those of the surest pieces."""
        found = [each for piece in sorted(self.pieces, key=lambda piece: piece.score) for each in piece.differences]
        return tuple(sorted(found, key=lambda difference: not difference.conflict))

    @property
    def notes(self) -> tuple[str, ...]:
        """Doubts about what was passed, such as an ambiguous date. A difference carries its own."""
        passed = (piece.pair for piece in self.pieces if piece.status == "reworded" and piece.pair)
        return tuple(dict.fromkeys(each.note for pair in passed for each in differences(pair, same_facts=True)))

    def to_json(self) -> dict[str, Any]:
        """What `paraphrase diff --json` prints."""
        return {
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
                    "score": piece.score,
                    "a": [{"text": text, "span": span} for text, *span in piece.a],
                    "b": [{"text": text, "span": span} for text, *span in piece.b],
                }
                for piece in self.pieces
            ],
        }


def compare_documents(a: str, b: str, model: PieceJudge, embed: Embed, progress: Progress = silent) -> Diff:
    alignment = Alignment(split(a), split(b), embed)
    pieces = _pieces(a, b, alignment, judge(alignment, model, progress), model.threshold)
    return Diff(a, b, tuple(pieces), model.name, model.threshold, model.signature)


def _pieces(
    a: str, b: str, alignment: Alignment, scores: Mapping[AlignedGroup, float], threshold: float
) -> Iterator[Piece]:
    for group, score in scores.items():
        in_a, in_b = ([alignment.sentences[n] for n in side] for side in group)
        status = _status(group, identical=group in alignment.identical, same=is_same(score, threshold))
        pair = Pair(joined(in_a).text, joined(in_b).text)
        found = [] if status in ("identical", "reworded") else _differences(pair)
        placed = [
            replace(difference, **_placed("a", a, in_a, difference.a_span), **_placed("b", b, in_b, difference.b_span))
            for difference in found
        ]
        yield Piece(status, _passages(a, in_a), _passages(b, in_b), score, tuple(placed), pair if all(pair) else None)


def _status(group: AlignedGroup, *, identical: bool, same: bool) -> PieceStatus:
    if same:
        return "identical" if identical else "reworded"
    return "changed" if group.a and group.b else "added" if group.b else "dropped"


def _differences(pair: Pair) -> Sequence[Difference]:
    """Where no words can be blamed, the sentences are."""
    a, b = ((0, len(text)) if text else None for text in pair)
    whole = Difference("changed" if a and b else "added" if b else "dropped", pair.a or None, pair.b or None, a, b)
    return (differences(pair, same_facts=False) if a and b else ()) or [whole]


def _placed(side: str, document: str, sentences: Sequence[Excerpt], span: tuple[int, int] | None) -> dict[str, Any]:
    """One side of a difference, as the document has it."""
    if span is None:
        return {}
    start, end = joined(sentences)[slice(*span)].span
    return {side: document[start:end], f"{side}_span": (start, end)}


def _passages(document: str, sentences: Sequence[Excerpt]) -> tuple[Passage, ...]:
    return tuple(Passage(document[slice(*sentence.span)], *sentence.span) for sentence in sentences)


def _difference_json(difference: Difference) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(difference).items()}
