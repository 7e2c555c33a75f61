"""`dedupe` and `match` beside semhash and plain cosine: the tables of docs/duplicates.md.

    python -m benchmarks.duplicates [TABLE...] [--split dev] [--errors]

Limits are chosen with `--split dev`. Vectors and scores are cached in the home folder, so a stopped run resumes.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from semhash import SemHash

from benchmarks.duplicate_lists import FAQS, LISTS, NO_ANSWER, SHOPS, Meanings, german, hint3, published_faq
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.match import find_matches
from paraphrase.api.workspace import current_workspace
from paraphrase.text.embeddings import Embedder

Row = Sequence[object]
Labelled = Sequence[tuple[str, int]]

THRESHOLDS = 0.5, 0.6, 0.7, 0.75, *(n / 100 for n in range(80, 92)), 0.94
GERMAN_RULES = (0, 0.9), (0.5, 0.6), (0.5, 0.9), (0.9, 0.6)  # the least score of `multilingual`, and the least cosine
FREER_MATCH = 0.8  # on the development lists, this threshold is about as precise as the model's sure limit
WANTED_PRECISION = 0.9
SHOWN_ERRORS = 12


class Links(NamedTuple):
    """Of rows to the rows that they were found to repeat."""

    right: int
    wrong: int
    repeats: int  # the rows that do repeat another: all but one of each meaning

    @classmethod
    def of(cls, meanings: Meanings, originals: Mapping[int, int]) -> "Links":
        numbers = list(meanings.values())
        right = sum(numbers[line - 1] == numbers[original - 1] for line, original in originals.items())
        return cls(right, len(originals) - right, len(numbers) - len(set(numbers)))

    @property
    def recall(self) -> float:
        return self.right / self.repeats

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong) if self.right else 0


class Tables(NamedTuple):
    split: str
    shows_errors: bool

    def dedupe(self) -> Iterator[Row]:
        yield "List", "Rows", "Repeats removed", "Removals right", "Repeats removed or offered", "Offers right"
        rows = []
        for name, meanings in self._lists():
            deduped = find_duplicates(list(meanings))
            removed, offered = Links.of(meanings, deduped.removed), Links.of(meanings, deduped.possible)
            rows.append([removed.recall, removed.precision, removed.recall + offered.recall, offered.precision])
            yield name, f"{len(meanings):,}", *rows[-1]
            self._errors(meanings, deduped.removed)
        yield "Mean", "", *map(fmean, zip(*rows, strict=True))

    def semhash(self) -> Iterator[Row]:
        """semhash with all-MiniLM, at its default threshold of 0.9. Ours is moved until it is as precise."""
        yield (
            "List",
            "Its precision",
            "Its recall",
            "Our recall at that precision",
            "Its wrong removals",
            "Ours, by default",
        )
        for name, meanings in self._lists():
            texts, lines = list(meanings), {text: line for line, text in enumerate(meanings, 1)}
            no_encoder: Any = None  # it is only asked about new texts
            index = SemHash.from_embeddings(Embedder("minilm").sentences(texts), texts, no_encoder)
            filtered: Any = index.self_deduplicate().filtered
            theirs = Links.of(meanings, {lines[found.record]: lines[found.duplicate_of] for found in filtered})
            ours = [Links.of(meanings, find_duplicates(texts, threshold=x).removed) for x in (None, *THRESHOLDS)]
            best = max((links.recall for links in ours if links.precision >= theirs.precision), default="Not reached")
            yield name, theirs.precision, theirs.recall, best, theirs.wrong, ours[0].wrong

    def faqs(self) -> Iterator[Row]:
        yield "Published FAQ", "Rows", "Removed", "Offered"
        for name in FAQS if self.split == "test" else ():
            deduped = find_duplicates(texts := published_faq(name))
            yield name, len(texts), len(deduped.removed), len(deduped.possible)
            self._errors(dict(zip(texts, range(len(texts)), strict=True)), deduped.removed)

    def german(self) -> Iterator[Row]:
        """What the multilingual models would remove if they were trusted, and what is offered instead."""
        yield "German COVID-QA", "Rows", "Right", "Repeats found"
        meanings = german(self.split)
        for threshold, cosine in GERMAN_RULES:
            removed = find_duplicates(list(meanings), threshold=threshold, min_cosine=cosine).removed
            links = Links.of(meanings, removed)
            rule = f"Removed from a score of {threshold} and a cosine of {cosine}"
            yield rule, len(removed), links.precision, links.recall
            self._errors(meanings, removed)
        offered = find_duplicates(list(meanings)).possible
        links = Links.of(meanings, offered)
        yield "Offered by default", len(offered), links.precision, links.recall

    def hint3(self) -> Iterator[Row]:
        """Of the messages that have an answer, the share that is matched rightly; and the precision.

        The last three columns are that share at each ranking's best cut-off with a precision of 0.9.
        """
        yield "Shop", "Messages", "Sure", f"`--threshold {FREER_MATCH}`", "By score", "By our cosine", "By all-MiniLM's"
        for shop in SHOPS:
            messages, examples = hint3(shop, self.split)
            answerable = sum(number != NO_ANSWER for _, number in messages)
            matched = find_matches([text for text, _ in messages], [text for text, _ in examples])
            found = [(matches[0], messages[line - 1][1]) for line, matches in matched.matches.items() if matches]
            right = np.array([examples[best.line - 1][1] == number for best, number in found])
            scores = np.array([best.verdict.score for best, _ in found])
            sure = np.array([best.verdict.outcome == "same" for best, _ in found])
            accepted = (right[sure], right[scores >= FREER_MATCH])
            shares = (f"{some.sum() / answerable:.2f} ({some.mean():.2f})" for some in accepted)
            curves = [(scores, right), *(_by_cosine(name, messages, examples) for name in ("requests", "minilm"))]
            yield shop, len(messages), *shares, *(_right_at_precision(*curve) / answerable for curve in curves)

    def match(self) -> Iterator[Row]:
        yield "List", "Rows", "all-MiniLM's wrong first answers", "`match`'s"
        for name, read in LISTS.items():
            _, queries, against = read(current_workspace().resources, self.split)
            numbers = list(against.values())
            firsts = [matches[0].line for matches in find_matches(list(queries), list(against)).matches.values()]
            ours = sum(numbers[line - 1] != number for line, number in zip(firsts, queries.values(), strict=True))
            _, right = _by_cosine("minilm", list(queries.items()), list(against.items()))
            yield name, f"{len(queries):,} in {len(against):,}", int((~right).sum()), ours

    def _lists(self) -> Iterator[tuple[str, Meanings]]:
        for name, read in LISTS.items():
            if (name, self.split) != ("COVID-QA", "dev"):
                yield name, read(current_workspace().resources, self.split).dedupe

    def _errors(self, meanings: Meanings, removed: Mapping[int, int]) -> None:
        texts = list(meanings)
        pairs = [(texts[line - 1], texts[kept - 1]) for line, kept in removed.items()]
        for a, b in [(a, b) for a, b in pairs if meanings[a] != meanings[b]][: SHOWN_ERRORS * self.shows_errors]:
            print(f"    wrongly removed: {a!r} for {b!r}")


def _by_cosine(embedder: str, queries: Labelled, against: Labelled) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Each query's highest cosine, and whether that answer is right."""
    asked, offered = (Embedder(embedder).sentences([text for text, _ in rows]) for rows in (queries, against))
    cosines = asked @ offered.T
    answers = np.array([number for _, number in against])[cosines.argmax(axis=1)]
    return cosines.max(axis=1), answers == np.array([number for _, number in queries])


def _right_at_precision(scores: NDArray[Any], right: NDArray[np.bool_]) -> int:
    accepted = (right[scores >= cut] for cut in np.unique(scores))
    return max((int(some.sum()) for some in accepted if some.mean() >= WANTED_PRECISION), default=0)


def main() -> None:
    tables = "dedupe", "semhash", "faqs", "german", "hint3", "match"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", default=tables, help=", ".join(tables))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--errors", action="store_true", help="also print some wrong removals")
    options = parser.parse_args()
    for table in options.tables:
        print()
        for n, row in enumerate(getattr(Tables(options.split, options.errors), table)()):
            print(
                f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True
            )
            if n == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
