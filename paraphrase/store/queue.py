"""Dealing pairs to annotators. A dealt pair is leased, so others are not given it until it is abandoned."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sa

from paraphrase.core.pair import Pair
from paraphrase.store import log
from paraphrase.store.database import Database, chunks
from paraphrase.store.records import Project
from paraphrase.store.schema import events, leases, now, pairs, projects, users

LEASE = timedelta(minutes=5)
RANDOM_EVERY = 5  # a holdout needs labels that no model chose
IN_HAND = 3  # so many of a person's next pairs are never taken back: one is on screen, and their card lags a little


class Dealt(NamedTuple):
    key: str
    pair: Pair
    chosen_by_model: bool


class Counts(NamedTuple):
    pairs: int
    finished: int
    answered: int  # by this annotator
    skipped: int


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def deal(self, project: str | Project, annotator: str, size: int) -> list[Dealt]:
        """This person's next pairs: the ones that they hold, renewed, and new ones up to `size`."""
        with self._database.write() as connection:
            target = log.project_named(connection, project)
            here = leases.c.project_id == target.id
            own = here & (leases.c.annotator == annotator)
            connection.execute(leases.update().where(own).values(expires_at=now() + LEASE))
            finished = ~sa.exists().where(pairs.c.id == leases.c.pair_id, log.is_open)
            connection.execute(leases.delete().where(here, (leases.c.expires_at < now()) | finished))
            held = connection.scalars(sa.select(leases.c.position).where(own)).all()
            if not _lease(connection, target, annotator, held, size) and not held:
                _share_out(connection, target, annotator)
                if not _lease(connection, target, annotator, held, size):
                    _release_idle_owners(connection, target)
                    _lease(connection, target, annotator, held, size)
            hand = sa.select(pairs.c.key, pairs.c.a, pairs.c.b, leases.c.chosen_by_model).join_from(leases, pairs)
            rows = connection.execute(hand.where(own).order_by(leases.c.position))
            return [Dealt(key, Pair(a, b), chosen) for key, a, b, chosen in rows]

    def release(self, annotator: str) -> None:
        """Return every pair that this person holds."""
        with self._database.write() as connection:
            connection.execute(leases.delete().filter_by(annotator=annotator))

    def counts(self, project: str | Project, annotator: str) -> Counts:
        with self._database.read() as connection:
            target = log.project_named(connection, project)
            own = sa.select(sa.func.count(), sa.func.count().filter(events.c.answer == "skip"))
            given, skipped = connection.execute(own.where(events.c.project_id == target.id, _by(annotator))).one()
            return Counts(*log.pairs_and_finished(connection, target), given - skipped, skipped)

    def skipped(self, project: str | Project, annotator: str) -> list[str]:
        query = sa.select(pairs.c.key).join_from(events, pairs).where(events.c.answer == "skip", _by(annotator))
        with self._database.read() as connection:
            return list(
                connection.scalars(query.where(events.c.project_id == log.project_named(connection, project).id))
            )

    def unfinished(self, project: str | Project) -> list[Pair]:
        """The pairs that still want labels, in the fixed random order."""
        query = sa.select(pairs.c.a, pairs.c.b).where(log.is_open, ~log.is_withdrawn)
        with self._database.read() as connection:
            query = query.where(pairs.c.project_id == log.project_named(connection, project).id)
            return [Pair(*row) for row in connection.execute(query.order_by(pairs.c.key))]

    def ranked(self, project: str | Project) -> int:
        """How many unfinished pairs have a priority."""
        query = sa.select(sa.func.count()).where(log.is_open, pairs.c.priority.is_not(None))
        with self._database.read() as connection:
            return connection.scalar(query.where(pairs.c.project_id == log.project_named(connection, project).id)) or 0

    def prioritise(self, project: Project, by_pair_key: Mapping[str, float | None]) -> None:
        """Set the priorities of a model-driven order, unless the project's order or question has changed meanwhile."""
        unchanged = sa.select(projects.c.id).filter_by(
            uid=project.uid, queue_order=project.queue_order, question=project.question
        )
        update = pairs.update().filter_by(project_id=project.id, key=sa.bindparam("pair"))
        for keys in chunks(list(by_pair_key)):
            with self._database.write() as connection:
                if connection.scalar(unchanged):
                    connection.execute(update, [{"pair": key, "priority": by_pair_key[key]} for key in keys])
                    _take_back(connection, project)

    def send_to_front(self, project: str | Project, pair_keys: Sequence[str]) -> int:
        """Deal these pairs next, in this order, whatever the project's own. Returns how many still want labels."""
        keys = list(dict.fromkeys(pair_keys))
        if not keys:
            return 0
        with self._database.write() as connection:
            target = log.project_named(connection, project)
            first = sa.select(sa.func.min(pairs.c.front)).filter_by(project_id=target.id)
            start = (connection.scalar(first.where(log.is_open, pairs.c.front.is_not(None))) or 0) - len(keys)
            update = pairs.update().filter_by(project_id=target.id, key=sa.bindparam("pair")).where(log.is_open)
            places = [{"pair": key, "front": place} for place, key in enumerate(keys, start)]
            moved = connection.execute(update, places).rowcount
            _take_back(connection, target)
        return moved


def _by(annotator: str) -> sa.ColumnElement[bool]:
    """This person's answers and skips that stand."""
    return (events.c.annotator == annotator) & ~events.c.adjudication & log.stands


def _lease(connection: sa.Connection, project: Project, annotator: str, held: Sequence[int], size: int) -> int:
    """Fill a hand that holds these positions. Returns how many pairs were added."""
    count = size - len(held)
    others = sa.select(sa.func.count()).where(leases.c.pair_id == pairs.c.id)
    free = sa.select(pairs.c.id).where(
        pairs.c.project_id == project.id,
        log.is_open,
        ~log.is_withdrawn,
        ~sa.exists().where(events.c.pair_id == pairs.c.id, _by(annotator)),
        others.where(leases.c.annotator == annotator).scalar_subquery() == 0,
        others.scalar_subquery() < pairs.c.missing,
    )
    taken: set[int] = set()

    def in_order(column: sa.Column[Any], *, descending: bool = False, chosen: bool) -> Iterator[tuple[int, bool]]:
        query = free.where(column.is_not(None)).order_by(column.desc() if descending else column).limit(count)
        yield from ((pair_id, chosen) for pair_id in connection.scalars(query).all() if pair_id not in taken)

    plain = in_order(pairs.c.id if project.queue_order == "file" else pairs.c.key, chosen=False)
    picked = in_order(pairs.c.front, chosen=True)
    if project.queue_order not in ("file", "random"):
        picked = chain(picked, in_order(pairs.c.priority, descending=True, chosen=True))
    dealt = connection.execute(sa.select(projects.c.handed_out).filter_by(id=project.id)).scalar_one()
    start = max(held) + 1 if held else dealt
    rows = []
    for position in range(start, start + count):
        at_random = project.queue_order != "file" and (position + 1) % RANDOM_EVERY == 0
        found = (None if at_random else next(picked, None)) or next(plain, None)
        if found is None:
            break
        taken.add(found[0])
        rows.append({"pair_id": found[0], "chosen_by_model": found[1], "position": position})
    if rows:
        connection.execute(
            leases.insert().values(project_id=project.id, annotator=annotator, expires_at=now() + LEASE), rows
        )
        connection.execute(projects.update().filter_by(id=project.id).values(handed_out=dealt + len(rows)))
    return len(rows)


def _hands(connection: sa.Connection, project: Project, *conditions: sa.ColumnElement[bool]) -> dict[str, list[int]]:
    hands: dict[str, list[int]] = {}
    query = sa.select(leases.c.annotator, leases.c.position).filter_by(project_id=project.id).where(*conditions)
    for annotator, position in connection.execute(query.order_by(leases.c.position)):
        hands.setdefault(annotator, []).append(position)
    return hands


def _release(connection: sa.Connection, project: Project, annotator: str, positions: Sequence[int]) -> None:
    connection.execute(
        leases.delete().filter_by(project_id=project.id, annotator=annotator).where(leases.c.position.in_(positions))
    )


def _take_back(connection: sa.Connection, project: Project) -> None:
    """Let a new order take effect at once, and not only after the pairs already dealt."""
    for annotator, positions in _hands(connection, project).items():
        _release(connection, project, annotator, positions[IN_HAND:])


def _share_out(connection: sa.Connection, project: Project, idle: str) -> None:
    """Near the end, whoever has nothing to do takes the last half of the longest queue."""
    hands = _hands(connection, project, ~sa.exists().where(events.c.pair_id == leases.c.pair_id, _by(idle)))
    if hands:
        busiest = max(hands, key=lambda annotator: len(hands[annotator]))
        _release(connection, project, busiest, hands[busiest][max(IN_HAND, len(hands[busiest]) // 2) :])


def _release_idle_owners(connection: sa.Connection, project: Project) -> None:
    """An owner who has Label open but is not answering must not keep the last pairs from someone who wants them."""
    annotators = sa.select(users.c.name).filter_by(role="annotator", revoked_at=None)
    last_answered = (
        sa.select(events.c.created_at)
        .where(events.c.project_id == project.id, events.c.annotator == leases.c.annotator)
        .order_by(events.c.id.desc())
        .limit(1)
        .scalar_subquery()
    )
    is_idle = last_answered.is_(None) | (last_answered < now() - LEASE)
    connection.execute(
        leases.delete().where(leases.c.project_id == project.id, leases.c.annotator.not_in(annotators), is_idle)
    )
