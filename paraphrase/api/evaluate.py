"""Measure a scorer on a corpus or on a table of labelled pairs."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from paraphrase.api.workspace import Workspace
from paraphrase.core.decision import is_same
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import InputError, Remedy
from paraphrase.evaluation.metrics import AS_OBJECT, TITLES, shown
from paraphrase.evaluation.report import Evaluation, as_html, as_json, evaluate
from paraphrase.evaluation.significance import PairedTest, paired_test
from paraphrase.evaluation.slices import SliceErrors, error_rates
from paraphrase.evaluation.traits import by_trait
from paraphrase.evaluation.verdicts import Mask, PairSet
from paraphrase.files.columns import Choice
from paraphrase.files.reader import PairFile, Rejection, read_pairs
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

    def to_json(self) -> dict[str, Any]:
        """What `paraphrase evaluate --json` prints."""
        return {key: value for key, value in as_json(self).items() if self.against or key not in ("against", "paired")}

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
        reports.append(replace(evaluate(one, items, scores), unlabelled=len(pairs.unlabelled)))
        same.append(is_same(scores[: len(pairs.items)], one.threshold))
    return Measurement(
        **vars(reports[0]),
        headline=pairs.headline,
        slices=error_rates(by_trait(pairs.texts, workspace.analyser.wordnet, progress), same[0] != pairs.labels),
        rejected=pairs.rejected,
        against=None if against is None else reports[1],
        paired=None if against is None else paired_test(pairs.labels, before=same[1], after=same[0]),
    )
