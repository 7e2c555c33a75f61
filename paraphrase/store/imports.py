"""Adding pairs to a project in bulk, and taking a wrong import back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from paraphrase.core.pair import Pair
from paraphrase.errors import StaleError
from paraphrase.files.names import storable
from paraphrase.store import log
from paraphrase.store.database import Database, chunks
from paraphrase.store.projects import ensure
from paraphrase.store.records import LABELS, Item, Project, answer_for, check_name, project_name
from paraphrase.store.schema import events, import_pairs, imports, now, pairs

Answerer = tuple[str, str]  # a pair's key and an annotator


class NewPair(NamedTuple):
    pair: Pair
    label: int | None = None
    extra: Mapping[str, Any] | None = None  # the file's other columns, as JSON values
    line: int = 0
    annotator: str | None = None  # where the file says who gave the label


class Conflict(NamedTuple):
    """A row whose label differs from an earlier row's, or from the label that the project already had."""

    line: int
    pair: Pair
    label: int
    earlier: int


@dataclass
class Additions:
    import_id: int | None = None  # None when the import changed nothing
    added: int = 0
    duplicates: int = 0
    labels: int = 0
    replaced: int = 0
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
    kept: int  # pairs that stay, because they have been answered since or came in another import too


class Imports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, project: str | Project, rows: Iterable[NewPair], *, source: str, annotator: str, replace: bool = False
    ) -> Additions:
        """Add pairs in one transaction, making the project if it is new. A label without an owner is `annotator`'s.

        Of duplicates the first stays. Only with `replace` does a label displace one that its annotator gave before.
        """
        check_name(project_name(project), "project's name")
        check_name(annotator, "annotator's name")
        source = storable(source)
        done = Additions()
        first, labelled = _distinct(rows, annotator, done)
        with self._database.write() as connection:
            target = ensure(connection, project)
            known = {
                item.key: item
                for keys in chunks(list(first))
                for item in log.items(connection, target, log.with_keys(target, keys))
            }
            new = {key: row for key, row in first.items() if key not in known}
            labels = _new_labels(labelled, known, replace, done)
            done.added, done.labels = len(new), len(labels)
            done.duplicates += len(known)
            if new or labels or not _came_from(connection, target, source, list(known)):
                entry = imports.insert().values(source=source, annotator=annotator, added=len(new), labels=len(labels))
                import_id = connection.execute(entry.values(project_id=target.id).returning(imports.c.id)).scalar_one()
                # A label that another import gave too is written again, so that it outlasts the undoing of that one.
                repeated = _imported_labels(connection, target, list(known))
                labels |= {who: row.label for who, row in labelled.items() if (*who, row.label) in repeated}
                self._insert(connection, target, import_id, new, list(known), labels)
                done.import_id = import_id
        done.conflicts.sort()
        return done

    def all(self, project: str | Project) -> list[Import]:
        """Newest first."""
        query = sa.select(*(imports.c[field.name] for field in fields(Import))).order_by(imports.c.id.desc())
        with self._database.read() as connection:
            rows = connection.execute(query.filter_by(project_id=log.project_named(connection, project).id))
            return [Import(*row) for row in rows]

    def undo(self, project: str | Project, import_id: int) -> Undone:
        """Remove an import's labels, and those of its pairs that have no other label and came in no other import."""
        with self._database.write(erasing=True) as connection:
            target = log.project_named(connection, project)
            if not connection.scalar(sa.select(imports.c.id).filter_by(id=import_id, project_id=target.id)):
                raise StaleError(f"That import is no longer in {target.name!r}. It may already have been undone.")
            connection.execute(events.delete().filter_by(import_id=import_id))
            held = pairs.c.id.in_(sa.select(import_pairs.c.pair_id).filter_by(import_id=import_id))
            others = (import_pairs.c.pair_id == pairs.c.id) & (import_pairs.c.import_id != import_id)
            answered = sa.exists().where(events.c.pair_id == pairs.c.id, log.is_label)
            removed = connection.execute(pairs.delete().where(held, ~answered, ~sa.exists().where(others))).rowcount
            log.recount(connection, target, held)
            next_import = sa.select(sa.func.min(import_pairs.c.import_id)).where(others).scalar_subquery()
            kept = connection.execute(
                pairs.update().filter_by(import_id=import_id).values(import_id=next_import)
            ).rowcount
            connection.execute(imports.delete().filter_by(id=import_id))
            owned = sa.select(sa.func.count()).where(pairs.c.import_id == imports.c.id).scalar_subquery()
            connection.execute(imports.update().filter_by(project_id=target.id).values(added=owned))
        return Undone(removed, kept)

    def _insert(
        self,
        connection: sa.Connection,
        project: Project,
        import_id: int,
        new: Mapping[str, NewPair],
        known: list[str],
        labels: Mapping[Answerer, int | None],
    ) -> None:
        origin = {"project_id": project.id, "import_id": import_id}
        votes = Counter(key for key, _ in labels)
        for keys in chunks(list(new)):
            rows = [
                {"key": key, **new[key].pair._asdict(), "extra": dict(new[key].extra or {}) or None, **origin}
                | {"missing": project.wanted(key) - votes[key]}
                for key in keys
            ]
            connection.execute(pairs.insert(), rows)
        by_answer = defaultdict(list)
        for (key, annotator), label in labels.items():
            by_answer[annotator, answer_for(label or 0)].append(key)
        flags = {"adjudication": False, "held_out": False, "chosen_by_model": False, "created_at": now()}
        for (annotator, answer), answered in by_answer.items():
            values = {"annotator": annotator, "answer": answer, **flags, **origin}
            constants = [sa.literal(value, events.c[name].type) for name, value in values.items()]
            for keys in chunks(answered):
                select = sa.select(pairs.c.id, *constants).where(log.with_keys(project, keys))
                connection.execute(events.insert().from_select(["pair_id", *values], select))
        repeats = [log.with_keys(project, keys) for keys in chunks(known)]
        for which in (pairs.c.import_id == import_id, *repeats):
            held = sa.select(sa.literal(import_id), pairs.c.id).where(which)
            connection.execute(import_pairs.insert().from_select(["import_id", "pair_id"], held))
        for which in repeats:
            log.recount(connection, project, which)
        if not self._database.path and len(new) > 1_000:
            connection.exec_driver_sql("ANALYZE pairs, events")  # or the queue is planned for empty tables


def _distinct(
    rows: Iterable[NewPair], annotator: str, done: Additions
) -> tuple[dict[str, NewPair], dict[Answerer, NewPair]]:
    """Each pair's first row, and each annotator's first label on it."""
    first: dict[str, NewPair] = {}
    labelled: dict[Answerer, NewPair] = {}
    for row in rows:
        key = row.pair.checked().key()
        who = key, row.annotator or annotator
        done.duplicates += key in first and (row.annotator is None or who in labelled)
        first.setdefault(key, row)
        if row.label is not None and labelled.setdefault(who, row).label != row.label:
            done.conflicts.append(Conflict(row.line, row.pair, row.label, 1 - row.label))
    return first, labelled


def _new_labels(
    labelled: Mapping[Answerer, NewPair], known: Mapping[str, Item], replace: bool, done: Additions
) -> dict[Answerer, int | None]:
    """The labels that their annotators have not given yet or, with `replace`, gave otherwise."""
    labels = {}
    for (key, annotator), row in labelled.items():
        label, item = int(row.label or 0), known.get(key)
        own = next((vote.answer for vote in item.votes if vote.annotator == annotator), None) if item else None
        if own == answer_for(label):
            continue
        if own and replace:
            done.replaced += 1
        elif item and 1 - label in (item.label, LABELS.get(own or "")):
            done.conflicts.append(Conflict(row.line, row.pair, label, 1 - label))
        if replace or not own:
            labels[key, annotator] = row.label
    return labels


def _came_from(connection: sa.Connection, project: Project, source: str, keys: list[str]) -> bool:
    """Whether imports of this name hold all these pairs already."""
    held = sa.exists().where(
        import_pairs.c.pair_id == pairs.c.id, import_pairs.c.import_id == imports.c.id, imports.c.source == source
    )
    others = (sa.select(pairs.c.id).where(log.with_keys(project, some), ~held).limit(1) for some in chunks(keys))
    return not any(map(connection.scalar, others))


def _imported_labels(connection: sa.Connection, project: Project, keys: list[str]) -> set[tuple[str, str, int | None]]:
    query = sa.select(pairs.c.key, events.c.annotator, events.c.answer).join_from(pairs, events)
    query = query.where(events.c.import_id.is_not(None), log.is_label)
    rows = (row for some in chunks(keys) for row in connection.execute(query.where(log.with_keys(project, some))))
    return {(key, annotator, LABELS.get(answer)) for key, annotator, answer in rows}
