"""Adding pairs to a project in bulk, and taking a wrong import back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.store import log
from paraphrase.store.database import Database, chunks
from paraphrase.store.projects import ensure
from paraphrase.store.records import LABELS, Item, Project, answer_for, check_name
from paraphrase.store.schema import events, imports, now, pairs


class NewPair(NamedTuple):
    pair: Pair
    label: int | None = None
    extra: Mapping[str, Any] | None = None  # the file's other columns, as JSON values
    line: int = 0


class Conflict(NamedTuple):
    """A row whose label differs from an earlier row's, or from the label that the project already had."""

    line: int
    pair: Pair
    label: int
    earlier: int


@dataclass
class Receipt:
    import_id: int | None = None  # None when the import changed nothing
    added: int = 0
    duplicates: int = 0
    labels: int = 0
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Import:
    id: int
    source: str
    annotator: str
    added: int
    labels: int
    created_at: datetime


class Undone(NamedTuple):
    removed: int
    kept: int  # pairs that stay, because they have been answered since


class Imports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, project: str, rows: Iterable[NewPair], *, source: str, annotator: str) -> Receipt:
        """Add pairs in one transaction, making the project if it is new. Their labels count as `annotator`'s.

        Of duplicates the first stays. A label never replaces one that this annotator has already given.
        """
        check_name(annotator, "annotator's name")
        receipt = Receipt()
        first, labelled = _distinct(rows, receipt)
        with self._database.write() as connection:
            target = ensure(connection, project)
            known = {
                item.key: item
                for keys in chunks(list(first))
                for item in log.items(connection, target, log.with_keys(target, keys))
            }
            new = {key: row for key, row in first.items() if key not in known}
            labels = _unsaid(labelled, known, annotator, receipt)
            receipt.added, receipt.labels = len(new), len(labels)
            receipt.duplicates += len(known)
            if new or labels:
                source = source.replace("\0", "").encode(errors="replace").decode()
                entry = imports.insert().values(source=source, annotator=annotator, added=len(new), labels=len(labels))
                import_id = connection.execute(entry.values(project_id=target.id).returning(imports.c.id)).scalar_one()
                self._insert(connection, target, import_id, new, labels, annotator)
                receipt.import_id = import_id
        receipt.conflicts.sort()
        return receipt

    def all(self, project: str) -> list[Import]:
        """Newest first."""
        query = sa.select(*(imports.c[field.name] for field in fields(Import))).order_by(imports.c.id.desc())
        with self._database.read() as connection:
            rows = connection.execute(query.filter_by(project_id=log.project_named(connection, project).id))
            return [Import(*row) for row in rows]

    def undo(self, project: str, import_id: int) -> Undone:
        """Remove the labels that an import brought, and those of its pairs that nobody has answered since."""
        with self._database.write() as connection:
            target = log.project_named(connection, project)
            if not connection.scalar(sa.select(imports.c.id).filter_by(id=import_id, project_id=target.id)):
                raise InputError(f"That import is no longer in {project!r}. It may already have been undone.")
            touched = connection.scalars(
                events.delete().filter_by(import_id=import_id).returning(events.c.pair_id)
            ).all()
            answered = sa.exists().where(events.c.pair_id == pairs.c.id)
            removed = connection.execute(pairs.delete().filter_by(import_id=import_id).where(~answered)).rowcount
            kept = connection.execute(pairs.update().filter_by(import_id=import_id).values(import_id=None)).rowcount
            connection.execute(imports.delete().filter_by(id=import_id))
            for ids in chunks(touched):
                log.recount(connection, target, pairs.c.id.in_(ids))
        return Undone(removed, kept)

    def _insert(
        self,
        connection: sa.Connection,
        project: Project,
        import_id: int,
        new: Mapping[str, NewPair],
        labels: Mapping[str, int],
        annotator: str,
    ) -> None:
        origin = {"project_id": project.id, "import_id": import_id}
        for keys in chunks(list(new)):
            rows = [
                {"key": key, **new[key].pair._asdict(), "extra": dict(new[key].extra or {}) or None, **origin}
                | {"missing": project.wanted(key) - (key in labels)}
                for key in keys
            ]
            connection.execute(pairs.insert(), rows)
        same_for_all = {"annotator": annotator, "adjudication": False, "held_out": False, "chosen_by_model": False}
        same_for_all |= origin | {"created_at": now()}
        names = ["pair_id", "answer", *same_for_all]
        constants = [sa.literal(value, events.c[name].type) for name, value in same_for_all.items()]
        for keys in chunks(list(labels)):
            for label in LABELS.values():
                chosen = log.with_keys(project, [key for key in keys if labels[key] == label])
                select = sa.select(pairs.c.id, sa.literal(answer_for(label)), *constants).where(chosen)
                connection.execute(events.insert().from_select(names, select))
            log.recount(connection, project, log.with_keys(project, [key for key in keys if key not in new]))
        if not self._database.path and len(new) > 1_000:
            connection.exec_driver_sql("ANALYZE pairs, events")  # or the queue is planned for empty tables


def _distinct(rows: Iterable[NewPair], receipt: Receipt) -> tuple[dict[str, NewPair], dict[str, NewPair]]:
    """Each pair's first row, and its first row with a label."""
    first: dict[str, NewPair] = {}
    labelled: dict[str, NewPair] = {}
    for row in rows:
        key = row.pair.checked().key()
        receipt.duplicates += key in first
        first.setdefault(key, row)
        if row.label is not None and labelled.setdefault(key, row).label != row.label:
            receipt.conflicts.append(Conflict(row.line, row.pair, row.label, 1 - row.label))
    return first, labelled


def _unsaid(
    labelled: Mapping[str, NewPair], known: Mapping[str, Item], annotator: str, receipt: Receipt
) -> dict[str, int]:
    """The labels on pairs that this annotator has not answered yet."""
    labels = {}
    for key, row in labelled.items():
        label, item = int(row.label or 0), known.get(key)
        own = next((vote for vote in item.votes if vote.annotator == annotator), None) if item else None
        if item and 1 - label in (item.label, own and LABELS.get(own.answer)):
            receipt.conflicts.append(Conflict(row.line, row.pair, label, 1 - label))
        if not own:
            labels[key] = label
    return labels
