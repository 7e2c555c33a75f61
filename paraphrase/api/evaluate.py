"""Measure a scorer on a corpus or on a table of labelled pairs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from paraphrase.api.frames import warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, Remedy
from paraphrase.evaluation import report
from paraphrase.evaluation.metrics import AS_OBJECT, TITLES, shown
from paraphrase.evaluation.report import Evaluation, as_html
from paraphrase.evaluation.significance import PairedTest, paired_test
from paraphrase.evaluation.slices import SliceErrors, error_rates
from paraphrase.evaluation.traits import by_trait
from paraphrase.evaluation.verdicts import Mask, PairSet
from paraphrase.files.columns import Choice
from paraphrase.files.reader import PairFile, Rejection, left_out, read_pairs
from paraphrase.files.table import TableSource
from paraphrase.scorers.function import ScoreFunction

KEPT_SPLITS = 16
LISTED_TOPICS = 25

Grid = list[list[str]]  # a header, then rows


@dataclass(frozen=True, repr=False)
class Measurement(Evaluation):
    """A scorer's figures, such as `.f1` and `.accuracy`, with their `.intervals` and its errors by slice."""

    headline: str  # the figure by which results on these pairs are usually given
    slices: list[SliceErrors]
    rejected: list[Annotated[Rejection, AS_OBJECT]]
    against: Evaluation | None
    paired: PairedTest | None  # this scorer minus the other

    @property
    def evaluations(self) -> list[Evaluation]:
        return [self, self.against] if self.against else [self]

    def caption(self) -> str:
        return (
            f"{self.pairs:,} pairs, {self.positives:,} with the same meaning. Brackets hold 95% intervals. "
            f"{TITLES[self.headline]} is the headline figure."
        )

    def figure_grid(self) -> Grid:
        both = self.evaluations
        return [
            ["", *(one.scorer for one in both), "always yes"],
            *([TITLES[m], *(one.shown(m) for one in both), shown(getattr(self.always_yes, m))] for m in TITLES),
            *([] if self.pearson is None else [["Pearson's r", *(shown(one.pearson) for one in both), ""]]),
            ["Threshold", *(f"{one.threshold:g}" for one in both), ""],
        ]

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
        return as_html([self.caption(), *self.conclusion()], self.figure_grid(), *self.slice_grids())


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
    labelled = load(workspace, pairs, split, Choice(a, b, label, positive_from, sheet, header).with_same(same))
    warn([*labelled.notes, *left_out(labelled.rejected)])
    return measure(workspace, labelled, scorer, against=against, threshold=threshold, fresh=fresh, progress=progress)


def load(workspace: Workspace, source: TableSource, split: str | None = None, choice: Choice | None = None) -> PairSet:
    """The pairs of a corpus, by its name, or of any table."""
    if isinstance(source, str) and source in CORPORA:
        if choice not in (None, Choice()):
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


def measure(
    workspace: Workspace,
    pairs: PairSet,
    scorer: str | ScoreFunction = "neural",
    *,
    against: str | ScoreFunction | None = None,
    threshold: float | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Measurement:
    """`threshold` is for `scorer` alone. With `fresh`, no committed or cached score is used."""
    if threshold is not None and not 0 <= threshold <= 1:
        remedy = Remedy("give a number from 0 to 1", ("threshold",))
        raise InputError(f"The threshold {threshold} is out of range.", remedy)
    scorers = [workspace.scorers.get(scorer, threshold=threshold)]
    if against is not None:
        scorers.append(workspace.scorers.get(against))
    items = pairs.items + [item for item in pairs.unlabelled if item.grade is not None]  # Pearson's r uses these too
    reports: list[Evaluation] = []
    same: list[Mask] = []
    for one in scorers:
        scores = workspace.predictions.complete(one, [item.pair for item in items], progress, fresh=fresh)
        reports.append(replace(report.evaluate(one, items, scores), unlabelled=len(pairs.unlabelled)))
        same.append(is_same(scores[: len(pairs.items)], one.threshold))
    return Measurement(
        **vars(reports[0]),
        headline=pairs.headline,
        slices=error_rates(by_trait(pairs.texts, workspace.analyser.wordnet, progress), same[0] != pairs.labels),
        rejected=pairs.rejected,
        against=None if against is None else reports[1],
        paired=None if against is None else paired_test(pairs.labels, before=same[1], after=same[0]),
    )
