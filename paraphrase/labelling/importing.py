"""From a file to a project, with a receipt that accounts for every row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from paraphrase.core.progress import Progress, silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.files.reader import PairFile, Rejection
from paraphrase.resources import Resources
from paraphrase.store import Store
from paraphrase.store.imports import Conflict, NewPair
from paraphrase.store.records import check_name

IMPORTED = "imported"  # whose labels a file's are, unless someone is named
REPORT_EVERY_ROWS = 2_000


@dataclass(frozen=True)
class Receipt:
    project: str
    source: str
    added: int
    duplicates: int
    labels: int
    conflicts: list[Conflict]
    rejected: list[Rejection]

    @property
    def is_clean(self) -> bool:
        return not (self.conflicts or self.rejected)

    def summary(self) -> str:
        counts = [f"{counted(self.added, 'pair')} added"]
        for number, thing, fate in (
            (self.labels, "label", " imported"),
            (self.duplicates, "duplicate", " skipped"),
            (len(self.conflicts), "conflicting label", ""),
            (len(self.rejected), "row", " rejected"),
        ):
            if number:
                counts.append(counted(number, thing) + fate)
        return ", ".join(counts) + "."

    def problems(self) -> list[Rejection]:
        """Each rejected row and conflicting label, by line."""
        words = ("different", "same")
        conflicts = [
            Rejection(line, f'the label is "{words[label]}" but the pair is already labelled "{words[earlier]}"')
            for line, _, label, earlier in self.conflicts
        ]
        return sorted([*self.rejected, *conflicts])

    def as_json(self) -> dict[str, Any]:
        return {
            "project": self.project,
            "added": self.added,
            "duplicates": self.duplicates,
            "labels": self.labels,
            "conflicts": [
                {"line": line, **pair._asdict(), "label": label, "earlier": earlier}
                for line, pair, label, earlier in self.conflicts
            ],
            "rejected": [rejection._asdict() for rejection in self.rejected],
        }


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def import_file(
    store: Store, project: str, file: PairFile, annotator: str = IMPORTED, progress: Progress = silent
) -> Receipt:
    """Add a file's valid rows in one transaction, making the project if it is new."""
    rejected: list[Rejection] = []

    def valid_rows() -> Iterator[NewPair]:
        for n, row in enumerate(file):
            if n % REPORT_EVERY_ROWS == 0:
                progress("Reading rows", n, len(file))
            if row.cause:
                rejected.append(Rejection(row.line, row.cause))
            else:
                yield NewPair(row.pair, row.label, row.extra, row.line)
        progress("Saving")

    return import_pairs(store, project, valid_rows(), file.name, annotator, rejected)


def import_sample(store: Store, project: str, resources: Resources) -> Receipt:
    """Pairs to practise on, without their labels. The sample's test split stays out, so that it can judge a model."""
    rows = [NewPair(item.pair, extra={"topic": item.topic}) for item in CORPORA["sample"].read(resources, "dev")]
    return import_pairs(store, project, rows, "the sample corpus")


def import_pairs(
    store: Store,
    project: str,
    rows: Iterable[NewPair],
    source: str,
    annotator: str = IMPORTED,
    rejected: Iterable[Rejection] = (),
) -> Receipt:
    check_name(project, "project's name")
    done = store.imports.add(project, rows, source=source, annotator=annotator)
    return Receipt(project, source, done.added, done.duplicates, done.labels, done.conflicts, list(rejected))
