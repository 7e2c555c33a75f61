"""What the append-only log means, as queries that the rest of the store shares."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, Remedy, StaleError
from paraphrase.store.records import MAX_NAME, VOTES, Event, Item, Project, check_text
from paraphrase.store.schema import events, import_pairs, pairs, projects

# A literal, because SQLite uses a partial index only when the query repeats its condition.
is_open = pairs.c.missing > sa.literal_column("0")

_later = events.alias("later")
stands = sa.and_(
    events.c.answer != "undo",
    ~sa.exists().where(
        _later.c.pair_id == events.c.pair_id,
        _later.c.id > events.c.id,
        _later.c.adjudication == events.c.adjudication,
        _later.c.adjudication | (_later.c.annotator == events.c.annotator),
    ),
)
is_label = stands & events.c.answer.in_([sa.literal_column(f"'{vote}'") for vote in VOTES])

# A pair that came in with a label, and in no import, leaves its project when its labels are undone. Its events stay.
is_withdrawn = sa.and_(
    pairs.c.import_id.is_(None),
    sa.exists().where(events.c.pair_id == pairs.c.id, events.c.answer == "undo").correlate(pairs),
    ~sa.exists().where(events.c.pair_id == pairs.c.id, is_label).correlate(pairs),
    ~sa.exists().where(import_pairs.c.pair_id == pairs.c.id).correlate(pairs),
)

EVENT_COLUMNS = [pairs.c.key, *(events.c[field.name] for field in fields(Event)[1:])]
PROJECT_COLUMNS = [projects.c[field.name] for field in fields(Project)]


def project_named(connection: sa.Connection, project: str | Project) -> Project:
    """The project as it is now. One that was seen earlier must still exist, and under the name that it had."""
    query = sa.select(*PROJECT_COLUMNS)
    if isinstance(project, Project):
        row = connection.execute(query.filter_by(uid=project.uid)).first()
        if not row or row.name != project.name:
            fate = f"renamed to {row.name!r}" if row else "deleted"
            raise StaleError(f"The project {project.name!r} has been {fate}.", Remedy("choose a project again"))
        return Project(*row)
    check_text(project, "project's name", MAX_NAME)
    if not (row := connection.execute(query.filter_by(name=project)).first()):
        names = ", ".join(connection.scalars(sa.select(projects.c.name).order_by(projects.c.name).limit(20)))
        raise InputError(f"There is no project named {project!r}.", Remedy(f"choose one of: {names}"))
    return Project(*row)


def with_keys(project: Project, keys: Sequence[str]) -> sa.ColumnElement[bool]:
    """These pairs. As a subquery, so that SQLite seeks the keys and does not walk the project in import order."""
    named = pairs.alias("named")
    return pairs.c.id.in_(sa.select(named.c.id).where(named.c.project_id == project.id, named.c.key.in_(keys)))


def items(connection: sa.Connection, project: Project, *conditions: sa.ColumnElement[bool]) -> Iterator[Item]:
    """A project's pairs with the labels that stand, streamed in import order."""
    query = (
        sa.select(pairs.c.a, pairs.c.b, pairs.c.extra, *EVENT_COLUMNS)
        .select_from(pairs.outerjoin(events, (events.c.pair_id == pairs.c.id) & is_label))
        .where(pairs.c.project_id == project.id, *conditions)
        .order_by(pairs.c.id, events.c.id)
    )
    with stream(connection, query) as result:
        for key, group in groupby(result, lambda row: row[3]):
            rows = list(group)
            standing = [Event(*row[3:]) for row in rows if row.annotator is not None]
            votes = tuple(event for event in standing if not event.adjudication)
            ruling = next((event for event in standing if event.adjudication), None)
            a, b, extra = rows[0][:3]
            yield Item(key, Pair(a, b), extra or {}, votes, ruling)


def pairs_and_finished(connection: sa.Connection, project: Project) -> tuple[int, int]:
    size = sa.select(sa.func.count()).select_from(pairs).where(pairs.c.project_id == project.id)
    total, unfinished = (connection.scalar(query) or 0 for query in (size, size.where(is_open)))
    # Sought among the few pairs of no import, so that the counts above need only their indexes.
    withdrawn = connection.scalars(sa.select(pairs.c.project_id).where(is_withdrawn)).all().count(project.id)
    return total - withdrawn, total - unfinished


def stream(connection: sa.Connection, query: sa.Executable) -> sa.CursorResult[*tuple[Any, ...]]:
    return connection.execute(query, execution_options={"yield_per": 2_000})


def recount(connection: sa.Connection, project: Project, which: sa.ColumnElement[bool]) -> None:
    """Work out afresh how many more labels some of a project's pairs want."""
    wanted: Any = project.labels_per_pair
    if wanted == 1 and project.overlap_share:
        wanted = sa.case((sa.func.substr(pairs.c.key, 29) <= project.overlap_bound, 2), else_=1)
    labels = sa.select(sa.func.count()).where(events.c.pair_id == pairs.c.id, is_label)
    ruled = labels.where(events.c.adjudication).scalar_subquery() > 0
    connection.execute(
        pairs.update().where(which).values(missing=sa.case((ruled, 0), else_=wanted - labels.scalar_subquery()))
    )
