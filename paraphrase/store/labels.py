"""Writing to the label log, and reading what stands in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

import sqlalchemy as sa

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.store import log
from paraphrase.store.database import Database, chunks
from paraphrase.store.records import Event, Item, Project
from paraphrase.store.schema import events, leases, now, pairs

_events_with_pairs = events.join(pairs, events.c.pair_id == pairs.c.id)


class Labels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        project: str | Project,
        entries: Sequence[Event],
        *,
        adding: Pair | None = None,
        check: Callable[[Item], None] | None = None,
    ) -> list[Event]:
        """Commit events in order, first `adding` a pair if the project lacks it.

        `check` is shown each pair as it stands inside the transaction, and may raise to refuse them all. An event
        that was only sent again is not checked.

        Returns the events that could not be recorded, because their pair has left the project.
        """
        for entry in entries:
            entry.check()
        with self._database.write() as connection:
            target = log.project_named(connection, project)
            if adding:
                row = {"project_id": target.id, "key": adding.checked().key(), "missing": 1, **adding._asdict()}
                connection.execute(self._database.insert(pairs).on_conflict_do_nothing(), row)
            if check:
                tokens = [entry.token for entry in entries if entry.token]
                recorded = set(connection.scalars(sa.select(events.c.token).where(events.c.token.in_(tokens))))
                keys = [entry.pair_key for entry in entries if entry.token not in recorded]
                for item in list(log.items(connection, target, log.with_keys(target, keys))):
                    check(item)
            return [lost for some in chunks(entries) for lost in self._append(connection, target, some)]

    def items(
        self, project: str | Project, pair_keys: Sequence[str] | None = None, *, answered: bool = False
    ) -> Iterator[Item]:
        """Pairs with their other columns, votes and final label, streamed in import order."""
        conditions = [~log.is_withdrawn]
        if answered:
            conditions.append(pairs.c.id.in_(sa.select(events.alias().c.pair_id)))
        with self._database.read() as connection:
            target = log.project_named(connection, project)
            if pair_keys is None:
                yield from log.items(connection, target, *conditions)
            for keys in chunks(pair_keys or ()):
                yield from log.items(connection, target, log.with_keys(target, keys), *conditions)

    def item(self, project: str | Project, pair_key: str) -> Item | None:
        found = list(self.items(project, [pair_key]))
        return found[0] if found else None

    def events(self, project: str | Project) -> Iterator[tuple[Pair, Event]]:
        """The whole log, streamed oldest first."""
        query = sa.select(pairs.c.a, pairs.c.b, *log.EVENT_COLUMNS).select_from(_events_with_pairs)
        with self._database.read() as connection:
            query = query.where(events.c.project_id == log.project_named(connection, project).id)
            with log.stream(connection, query.order_by(events.c.id)) as rows:
                for a, b, *event in rows:
                    yield Pair(a, b), Event(*event)

    def history(
        self, project: str | Project, annotator: str, limit: int, *, containing: str = ""
    ) -> list[tuple[Pair, Event]]:
        """One person's answers and skips that stand, newest first."""
        query = sa.select(pairs.c.a, pairs.c.b, *log.EVENT_COLUMNS).select_from(_events_with_pairs)
        query = query.where(events.c.annotator == annotator, ~events.c.adjudication, log.stands)
        if containing:
            texts = (pairs.c.a, pairs.c.b, events.c.note)
            query = query.where(sa.or_(*(text.icontains(containing, autoescape=True) for text in texts)))
        with self._database.read() as connection:
            query = query.where(events.c.project_id == log.project_named(connection, project).id)
            rows = connection.execute(query.order_by(events.c.id.desc()).limit(limit))
            return [(Pair(a, b), Event(*event)) for a, b, *event in rows]

    def steps(self, project: str | Project, annotator: str, pair_keys: Sequence[str]) -> dict[str, list[Event]]:
        """By pair key, the answers by which this person came to their present one, less those that they undid."""
        query = sa.select(*log.EVENT_COLUMNS).select_from(_events_with_pairs).order_by(events.c.id)
        query = query.where(events.c.annotator == annotator, ~events.c.adjudication)
        steps: defaultdict[str, list[Event]] = defaultdict(list)
        with self._database.read() as connection:
            target = log.project_named(connection, project)
            for keys in chunks(pair_keys):
                for row in connection.execute(query.where(log.with_keys(target, keys))):
                    event, given = Event(*row), steps[row.key]
                    if event.answer == "undo":
                        given.clear()
                    elif len(given) > 1 and event.restores(given[-2]):
                        given.pop()
                    else:
                        given.append(event)
        return steps

    def final(self, project: str | Project) -> list[LabelledPair]:
        """Every pair in import order, with its key as id. The label is None when unlabelled, tied or unsure."""
        return [LabelledPair(item.pair, item.label, item.key) for item in self.items(project)]

    def trainable(self, project: str | Project) -> list[LabelledPair]:
        """The decided labels, without the pairs that were ever marked as held out in any project."""
        held_out = self._keys(events.c.held_out)
        decided = (item for item in self.items(project, answered=True) if item.label is not None)
        return [LabelledPair(item.pair, item.label, item.key) for item in decided if item.key not in held_out]

    def chosen_by_model(self, project: str | Project) -> set[str]:
        """The keys of pairs that a model-driven order put before an annotator: a biased sample."""
        with self._database.read() as connection:
            target = log.project_named(connection, project)
        return self._keys(events.c.chosen_by_model & (events.c.project_id == target.id))

    def log_version(self, project: str | Project) -> tuple[object, ...]:
        """Changes whenever the project's log does: a key for whatever is worked out from its labels."""
        query = sa.select(sa.func.count(), sa.func.max(events.c.created_at))
        with self._database.read() as connection:
            target = log.project_named(connection, project)
            return (target.id, *connection.execute(query.where(events.c.project_id == target.id)).one())

    def _keys(self, condition: sa.ColumnElement[bool]) -> set[str]:
        with self._database.read() as connection:
            return set(connection.scalars(sa.select(pairs.c.key).select_from(_events_with_pairs).where(condition)))

    def _append(self, connection: sa.Connection, project: Project, entries: Sequence[Event]) -> list[Event]:
        found = sa.select(pairs.c.key, pairs.c.id).where(log.with_keys(project, [e.pair_key for e in entries]))
        ids = {row.key: row.id for row in connection.execute(found)}
        rows = [asdict(entry) | {"created_at": now()} for entry in entries if entry.pair_key in ids]
        for row in rows:
            row.update(pair_id=ids[row.pop("pair_key")], project_id=project.id)
        if rows:
            connection.execute(self._database.insert(events).on_conflict_do_nothing(), rows)
            release = leases.delete().filter_by(pair_id=sa.bindparam("pair"), annotator=sa.bindparam("who"))
            connection.execute(release, [{"pair": row["pair_id"], "who": row["annotator"]} for row in rows])
            log.recount(connection, project, pairs.c.id.in_(ids.values()))
        return [entry for entry in entries if entry.pair_key not in ids]
