"""Measure a scorer on a corpus or on a table of labelled pairs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np
from pydantic import Field

from paraphrase.api.frames import is_polars, to_frame, warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, Remedy
from paraphrase.evaluation import papers, report
from paraphrase.evaluation.metrics import AS_OBJECT, TITLES, shown
from paraphrase.evaluation.report import Evaluation, as_html
from paraphrase.evaluation.significance import PairedTest, paired_test
from paraphrase.evaluation.slices import SliceErrors, error_rates
from paraphrase.evaluation.traits import by_trait
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.files.columns import Choice
from paraphrase.files.reader import PairFile, Rejection, left_out, read_pairs
from paraphrase.files.table import TableSource
from paraphrase.scorers import Judge, ScoreFunction, Scores

KEPT_SPLITS = 16
LISTED_TOPICS = 25

Grid = list[list[str]]  # a header, then rows


class Misjudged(NamedTuple):
    a: str
    b: str
    label: int
    score: float
    id: str  # the pair's own, or else its line
    topic: str


ERROR_COLUMNS = get_type_hints(Misjudged)


@dataclass(frozen=True)
class ScorerFigures(Evaluation):
    stored: int  # how many of the pairs had a shipped or cached score, and were not scored again
    published: papers.Published | None


@dataclass(frozen=True, repr=False)
class Measurement(ScorerFigures):
    """A scorer's figures, such as `.f1` and `.accuracy`, with their `.intervals`, and its `.errors`."""

    headline: str  # the figure by which results on these pairs are usually given
    slices: list[SliceErrors]
    rejected: list[Annotated[Rejection, AS_OBJECT]]
    against: ScorerFigures | None
    paired: PairedTest | None  # this scorer minus the other
    misjudged: Annotated[list[Misjudged], Field(exclude=True)]
    as_polars: Annotated[bool, Field(exclude=True)] = False

    @property
    def errors(self) -> Any:
        """The misjudged pairs as a frame, the farthest from the threshold first."""
        return to_frame(ERROR_COLUMNS, self.misjudged, polars=self.as_polars)

    @property
    def evaluations(self) -> list[ScorerFigures]:
        return [self, self.against] if self.against else [self]

    def caption(self) -> str:
        return (
            f"{self.pairs:,} pairs, {self.positives:,} with the same meaning. Brackets hold 95% intervals. "
            f"{TITLES[self.headline]} is the headline figure."
        )

    def figure_grid(self) -> Grid:
        """A column for each scorer, with its paper's beside it, and one for calling every pair a paraphrase."""
        columns = [["", *TITLES.values(), "Pearson's r", "Threshold"]]
        for one in self.evaluations:
            columns.append([one.scorer, *map(one.shown, TITLES), shown(one.pearson), f"{one.threshold:g}"])
            if paper := one.published:
                figures = [shown(paper.figures[metric]) if metric in paper.figures else "" for metric in TITLES]
                columns.append([paper.name, *figures, "", ""])
        columns.append(["always yes", *(shown(getattr(self.always_yes, metric)) for metric in TITLES), "", ""])
        rows = [list(row) for row in zip(*columns, strict=True)]
        return [row for row in rows if row[0] != "Pearson's r" or self.pearson is not None]

    def notes(self, fresh: str = "fresh=True") -> list[str]:
        """Where the scores came from, and how our set-up differs from a paper's. `fresh` is that option's spelling."""
        both = self.evaluations
        stored = [
            f"{one.scorer}: stored predictions were used for {one.stored:,} of {one.pairs:,} pairs. "
            f"Score them again with {fresh}."
            for one in both
            if one.stored
        ]
        caveats = [caveat for one in both if one.published for caveat in one.published.caveats]
        return list(dict.fromkeys(stored + caveats))

    def slice_grids(self) -> list[Grid]:
        """Slices, then topics: of very many, those with most errors."""
        heading, topics = "Topic", self.topics
        if len(topics) > LISTED_TOPICS:
            heading = f"Topic (the {LISTED_TOPICS} of {len(topics):,} with most errors)"
            topics = sorted(topics, key=lambda row: -row.errors)[:LISTED_TOPICS]
        return [
            [[title, "Pairs", "Errors", "Error rate"]]
            + [[row.name, f"{row.pairs:,}", f"{row.errors:,}", shown(row.error_rate, row.interval)] for row in rows]
            for title, rows in (("Slice", self.slices), (heading, topics))
            if rows
        ]

    def conclusion(self) -> list[str]:
        """The paired test in words, if there is one."""
        if not (self.against and (test := self.paired)):
            return []
        first, second = self.scorer, self.against.scorer
        return [
            f"{first} minus {second}: accuracy {shown(test.difference, test.interval)}, "
            f"balanced accuracy {shown(test.balanced_difference, test.balanced_interval)}, "
            f"F1 {shown(test.f1_difference, test.f1_interval)}.",
            f"Only {first} is right on {test.fixed:,} pairs, and only {second} on {test.broken:,}: "
            f"{'more than' if test.significant else 'within'} noise (McNemar's p = {test.p:.2g}).",
        ]

    def __repr__(self) -> str:
        figures = ", ".join(f"{metric}={self.shown(metric)}" for metric in ("accuracy", "balanced_accuracy", "f1"))
        return f"Measurement({self.scorer} on {self.pairs:,} pairs: {figures})"

    def _repr_html_(self) -> str:
        return as_html([self.caption(), *self.notes(), *self.conclusion()], self.figure_grid(), *self.slice_grids())


def evaluate(
    pairs: TableSource,
    scorer: str | ScoreFunction = "neural",
    *,
    against: str | ScoreFunction | None = None,
    split: str | None = None,
    threshold: float | None = None,
    fresh: bool = False,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    same: str | float | Iterable[str | float] | None = None,
    positive_from: float | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Measurement:
    """Measure a scorer on labelled pairs: `evaluate("msrpc").accuracy`, `evaluate(frame, my_function).f1`.

    The result has an attribute for each key of `paraphrase evaluate --json`. An undefined figure is None.
    Its `.errors` is a frame of the misjudged pairs, with label and score.

    Args:
        pairs: A corpus's name, a file's path, a list of `(a, b, label)`, or a pandas or Polars frame.
        scorer: A scorer's name, or hf:NAME. In Python, also any function from a list of pairs to scores from 0 to 1.
        against: A second scorer, for a paired test. It keeps its own threshold.
        split: A corpus's `test` (the default), `dev` or `train` split.
        threshold: From 0 to 1, in place of the scorer's own. A function's own is 0.5.
        fresh: Compute every score, reusing none.
        a: The first sentence's column, by name or number, where it is not found by itself.
        b: The second sentence's column.
        label: The labels' column, or `none` to ignore them.
        same: A label that means the same, such as `entailment`, or several. The others then mean different.
        positive_from: The lowest grade that means the same.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    workspace = current_workspace()
    labelled = _load(workspace, pairs, split, Choice(a, b, label, positive_from, sheet, header).with_same(same))
    warn([*labelled.notes, *left_out(labelled.rejected)])
    judge = workspace.scorers.get(scorer, threshold=threshold)
    other = None if against is None else workspace.scorers.get(against)
    figures, scores = _figures(workspace, labelled, judge, fresh, progress)
    verdicts = is_same(scores, judge.threshold)
    other_figures, paired = None, None
    if other:
        other_figures, other_scores = _figures(workspace, labelled, other, fresh, progress)
        paired = paired_test(labelled.labels, before=is_same(other_scores, other.threshold), after=verdicts)
    misjudged = [
        Misjudged(item.pair.a, item.pair.b, int(label), float(score), item.id, item.topic)
        for item, label, verdict, score in zip(labelled.items, labelled.labels, verdicts, scores, strict=True)
        if verdict != label
    ]
    return Measurement(
        **vars(figures),
        headline=labelled.headline,
        slices=error_rates(by_trait(labelled.texts, workspace.analyser.wordnet, progress), verdicts != labelled.labels),
        rejected=labelled.rejected,
        against=other_figures,
        paired=paired,
        as_polars=is_polars(pairs),
        misjudged=sorted(misjudged, key=lambda row: -abs(row.score - judge.threshold)),
    )


def _load(workspace: Workspace, source: TableSource, split: str | None, choice: Choice) -> PairSet:
    """The pairs of a corpus, by its name, or of any table."""
    if isinstance(source, str) and source in CORPORA:
        if choice != Choice():
            raise InputError(f"{source} is a corpus, so it has no columns to choose. For a file, give ./{source}.")
        return of_corpus(workspace, source, "test" if split is None else split)
    if isinstance(source, str) and not Path(source).exists():
        raise InputError(f"{source} is neither a file nor a corpus. Check the path, or use {', '.join(CORPORA)}.")
    if split is not None:
        raise InputError("Only a corpus has splits, and this is a table of your own. Leave out the split.")
    return of_file(read_pairs(source, choice))


@lru_cache(KEPT_SPLITS)
def of_corpus(workspace: Workspace, name: str, split: str) -> PairSet:
    corpus = CORPORA[name]
    return PairSet(f"{corpus.title} {split}", corpus.read(workspace.resources, split), corpus=corpus, split=split)


def of_file(file: PairFile) -> PairSet:
    items, rejected = file.labelled()
    pairs = PairSet(file.name, items, rejected=rejected, notes=file.notes)
    if not pairs.items:
        example = f" Line {rejected[0].line} was left out, as {rejected[0].cause}." if rejected else ""
        raise InputError(f"{file.name} has no labelled pairs.{example}", Remedy("name the labels' column", ("label",)))
    return pairs


def _figures(
    workspace: Workspace, pairs: PairSet, scorer: Judge, fresh: bool, progress: Progress
) -> tuple[ScorerFigures, Scores]:
    """One scorer's figures, and its scores for the labelled pairs."""
    stored = 0 if fresh else int(np.isfinite(workspace.predictions.by_key(scorer.signature, pairs.keys)).sum())
    items = pairs.items + [item for item in pairs.unlabelled if item.grade is not None]  # Pearson's r uses these too
    scores = workspace.predictions.complete(scorer, [item.pair for item in items], progress, fresh=fresh)
    evaluation = replace(report.evaluate(scorer, items, scores), unlabelled=len(pairs.unlabelled))
    figures = ScorerFigures(**vars(evaluation), stored=stored, published=_published(workspace, pairs, scorer))
    return figures, scores[: len(pairs.items)]


def _published(workspace: Workspace, pairs: PairSet, scorer: Judge) -> papers.Published | None:
    """A function has no signature, and is no paper's scorer whatever its name."""
    if not (pairs.corpus and pairs.is_test_split and scorer.signature):
        return None
    is_trained = scorer.name in workspace.models.trained()
    recipe = workspace.models.get(scorer.name).record.recipe if is_trained else None
    return papers.published(pairs.corpus.name, scorer.name, recipe)
