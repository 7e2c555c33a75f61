"""From a table to a project, with a receipt that accounts for every row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from paraphrase.api.frames import warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.messages import counted
from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.files.columns import Choice
from paraphrase.files.reader import PairFile, Rejection, read_pairs
from paraphrase.files.table import TableSource
from paraphrase.store.imports import Additions, NewPair
from paraphrase.store.records import MAX_NAME, Project, project_name

IMPORTED = "imported"  # whose labels a file's are, unless someone is named
REPORT_EVERY_ROWS = 2_000


@dataclass(kw_only=True, repr=False)
class Receipt(Additions):
    project: str
    source: str
    rejected: Sequence[Rejection] = ()

    def __repr__(self) -> str:
        problems = (f"Line {line}: {cause}." for line, cause in self.problems())
        return "\n".join([f"{self.project}: {self.summary()}", *problems])

    def summary(self) -> str:
        counts = (
            (self.labels, "label", " imported"),
            (self.replaced, "earlier label", " replaced"),
            (self.duplicates, "duplicate", " skipped"),
            (len(self.conflicts), "conflicting label", ""),
            (len(self.rejected), "row", " rejected"),
        )
        others = [counted(number, thing) + fate for number, thing, fate in counts if number]
        return ", ".join([f"{counted(self.added, 'pair')} added", *others]) + "."

    def problems(self) -> list[Rejection]:
        """Each rejected row and conflicting label, by line."""
        words = ("different", "same")
        conflicts = [
            Rejection(line, f'the label is "{words[label]}" but the pair is already labelled "{words[earlier]}"')
            for line, _, label, earlier in self.conflicts
        ]
        return sorted([*self.rejected, *conflicts])


def import_pairs(
    pairs: TableSource,
    project: str,
    *,
    annotator: str | None = None,
    replace: bool = False,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    same: str | float | Iterable[str | float] | None = None,
    positive_from: float | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Receipt:
    """Add pairs and their labels to a project, which is made if it is new.

    The receipt has `added`, `labels`, `replaced`, `duplicates`, `conflicts` and `rejected`.

    Args:
        pairs: A list of `(a, b)`, `(a, b, label)` or dictionaries, a pandas or Polars frame, or a file's path.
        annotator: Whose labels they are. By default, whose the table says, or else `imported`.
        replace: Let a label take the place of the one that its annotator gave before.
        a: The first sentence's column, by name or number, where it is not found by itself.
        b: The second sentence's column.
        label: The labels' column, or `none` to ignore them.
        same: A label that means the same, such as `entailment`, or several. The others then mean different.
        positive_from: The lowest grade that means the same.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    file = read_pairs(pairs, Choice(a, b, label, positive_from, sheet, header).with_same(same))
    warn(file.notes)
    return import_file(current_workspace(), project, file, annotator, replace=replace, progress=progress)


def import_file(
    workspace: Workspace,
    project: str | Project,
    file: PairFile,
    annotator: str | None = None,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> Receipt:
    """Add a file's valid rows in one transaction. Its labels are `annotator`'s, or else whose the file says."""
    rejected: list[Rejection] = []

    def valid_rows() -> Iterator[NewPair]:
        for n, row in enumerate(file):
            if n % REPORT_EVERY_ROWS == 0:
                progress("Reading rows", n, len(file))
            who = row.annotator if annotator is None else None
            if row.cause or len(who or "") > MAX_NAME:
                rejected.append(Rejection(row.line, row.cause or "the annotator's name is too long"))
            else:
                yield NewPair(row.pair, row.label, row.extra, row.line, who)
        progress("Saving")

    owner = IMPORTED if annotator is None else annotator
    done = workspace.store.imports.add(project, valid_rows(), source=file.name, annotator=owner, replace=replace)
    return Receipt(**vars(done), project=project_name(project), source=file.name, rejected=rejected)


def import_rows(workspace: Workspace, project: str | Project, rows: Iterable[NewPair], source: str) -> Receipt:
    done = workspace.store.imports.add(project, rows, source=source, annotator=IMPORTED)
    return Receipt(**vars(done), project=project_name(project), source=source)


def import_sample(workspace: Workspace, project: str) -> Receipt:
    """Pairs to practise on, without their labels. The sample's test split stays out, so that it can judge a model."""
    items = CORPORA["sample"].read(workspace.resources, "dev")
    rows = [NewPair(item.pair, extra={"topic": item.topic}) for item in items]
    return import_rows(workspace, project, rows, "the sample corpus")
