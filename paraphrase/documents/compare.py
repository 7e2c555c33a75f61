"""Compare two documents: read their sentences, align them, judge each group, and see what has moved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents import literals, tables
from paraphrase.documents.alignment import Group, align
from paraphrase.documents.judging import as_read, is_identical, judge
from paraphrase.documents.literals import Mismatch, became
from paraphrase.documents.moves import Move, moves
from paraphrase.documents.report import Diff, Piece
from paraphrase.documents.sentences import Sentence, joined, split
from paraphrase.documents.similarity import Embed
from paraphrase.scorers import Judge
from paraphrase.text.embeddings import Embedder, Vectors
from paraphrase.text.language import LONGEST_READ, language

SHORT_CELL = 60  # characters. A longer cell is not quoted whole in a reason.

sentences_of = lru_cache(4)(split)  # a caller checks a document before it is compared, and one is often compared again


def compare_documents(a: str, b: str, scorer: Judge, embed: Embed | None = None, progress: Progress = silent) -> Diff:
    embed = embed or _embedding(Pair(a, b), progress)
    in_a = sentences_of(a)
    in_b = split(b) if a == b else sentences_of(b)  # a sentence is known by its identity, so the sides may share none
    aligned = align(in_a, in_b, embed)
    moved = moves(aligned, in_a, in_b)
    groups = [each for group in aligned for each in ([group] if group in moved else tables.by_cell(group, embed))]
    mismatches = {group: literals.mismatches(group) if group.has_both else [] for group in groups}
    verdicts = judge(mismatches, scorer, progress)

    neighbours = {**_neighbours(in_a), **_neighbours(in_b)}
    pieces = []
    for group in groups:
        move, found = moved.get(group), mismatches[group]
        is_plain = is_identical(group) and not found and not move
        pair = None if is_plain else _to_label(group, found, move, neighbours)
        verdict = _overruled(verdicts[group], [*([move] if move else []), *found])
        verdict = _with_cell_named(verdict, group) if group.cell else verdict
        has_moved = move is not None and verdicts[group].outcome != "different"
        pieces.append(Piece(group, Pair(a, b), verdict, pair, tuple(found), has_moved))
    return Diff(a, b, tuple(pieces), scorer.name, scorer.threshold, scorer.signature)


def _embedding(documents: Pair, progress: Progress) -> Embed:
    """A translation is aligned by the multilingual embedder. Within one language, spelling helps the English one."""

    def embed(texts: Sequence[str]) -> Vectors:
        is_translation = len({language(document[:LONGEST_READ]) for document in documents}) > 1
        return (Embedder("multilingual") if is_translation else Embedder()).sentences(texts, progress)

    return embed


def _overruled(verdict: Verdict, objections: Sequence[Move | Mismatch]) -> Verdict:
    """A verdict on the words, given what the structure says against it."""
    if not objections:
        return verdict
    reasons = (*dict.fromkeys(objection.reason for objection in objections), *verdict.reasons)
    if any(objection.sure for objection in objections):
        return Verdict(0.0, same=False, sure=True, reasons=reasons)
    return replace(verdict, sure=verdict.outcome == "different", reasons=reasons)


def _with_cell_named(verdict: Verdict, group: Group) -> Verdict:
    if verdict.outcome == "same":
        return verdict
    old, new = joined(group.a).text, joined(group.b).text
    reasons = verdict.reasons
    if old != new and max(len(old), len(new)) <= SHORT_CELL:
        reasons = (became(old, new), *(reasons if verdict.outcome == "unsure" else ()))
    return replace(verdict, reasons=tuple(f"{group.cell}: {reason}" for reason in reasons or ["the text changed."]))


def _neighbours(sentences: Sequence[Sentence]) -> dict[Sentence, Sentence]:
    """The sentence before each, or after the first."""
    return dict(zip(sentences, [*sentences[1:2], *sentences], strict=False))


def _to_label(
    group: Group, mismatches: Sequence[Mismatch], move: Move | None, neighbours: dict[Sentence, Sentence]
) -> Pair:
    """Two texts that hold all that is in question, so that a label on them settles this and nothing else."""
    a, b = as_read(group)
    if not (a and b):
        neighbour = neighbours[(group.a or group.b)[0]].text
        a, b = f"{neighbour} {a}".strip(), f"{neighbour} {b}".strip()
    if move:
        a, b = (_after(setting, text) for setting, text in zip(move.settings, (a, b), strict=True))
    if mismatches:
        a, b = (text + _link_targets(side) for text, side in ((a, group.a), (b, group.b)))
    return Pair(a, b)


def _after(setting: str, text: str) -> str:
    return f"{setting}{' ' if setting[-1] in '.!?:)' else ': '}{text}" if setting else text


def _link_targets(sentences: Sequence[Sentence]) -> str:
    return "".join(f" <{each.text}>" for sentence in sentences for each in sentence.verbatims if each.kind == "link")
