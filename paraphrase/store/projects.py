"""Projects and their settings."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from paraphrase.errors import InputError
from paraphrase.store import log
from paraphrase.store.database import Database
from paraphrase.store.records import CORRECTIONS, Project
from paraphrase.store.schema import events, leases, pairs, projects


@dataclass(frozen=True, slots=True)
class Totals:
    pairs: int
    finished: int  # pairs that have all the labels the project asks for
    labels: int  # answers and adjudications that stand
    annotators: int


class Projects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Project]:
        """Newest first, so the built-in `corrections` comes last."""
        with self._database.read() as connection:
            rows = connection.execute(sa.select(*log.PROJECT_COLUMNS).order_by(projects.c.id.desc()))
            return [Project(*row) for row in rows]

    def get(self, name: str) -> Project:
        with self._database.read() as connection:
            return log.project_named(connection, name)

    def create(self, name: str) -> Project:
        with self._database.write() as connection:
            _refuse_taken(connection, name)
            return ensure(connection, name)

    def change(self, name: str, /, **settings: Any) -> Project:
        """Set any of guideline, queue_order, labels_per_pair, overlap_share and blind."""
        with self._database.write() as connection:
            old = log.project_named(connection, name)
            new = replace(old, id=old.id, name=old.name, **settings)
            connection.execute(projects.update().filter_by(id=old.id).values(asdict(new)))
            if (new.labels_per_pair, new.overlap_share) != (old.labels_per_pair, old.overlap_share):
                log.recount(connection, new, pairs.c.project_id == new.id)
            if new.queue_order != old.queue_order:
                ranked = pairs.update().filter_by(project_id=old.id).where(pairs.c.priority.is_not(None))
                connection.execute(ranked.values(priority=None))
                connection.execute(leases.delete().filter_by(project_id=old.id))
        return new

    def rename(self, name: str, new_name: str) -> Project:
        _refuse_built_in(name, "renamed")
        with self._database.write() as connection:
            project = replace(log.project_named(connection, name), name=new_name)
            if new_name != name:
                _refuse_taken(connection, new_name)
            connection.execute(projects.update().filter_by(id=project.id).values(name=new_name))
        return project

    def delete(self, name: str) -> None:
        """Remove a project with its pairs and labels, for good."""
        _refuse_built_in(name, "deleted")
        with self._database.write() as connection:
            connection.execute(projects.delete().filter_by(id=log.project_named(connection, name).id))

    def totals(self, name: str) -> Totals:
        with self._database.read() as connection:
            project = log.project_named(connection, name)
            size = sa.select(sa.func.count()).select_from(pairs).filter_by(project_id=project.id)
            total, unfinished = (connection.scalar(query) or 0 for query in (size, size.where(log.is_open)))
            given = sa.select(sa.func.count(), sa.func.count(events.c.annotator.distinct()))
            labels, people = connection.execute(given.where(events.c.project_id == project.id, log.is_label)).one()
        return Totals(total, total - unfinished, labels, people)


def ensure(connection: sa.Connection, name: str) -> Project:
    """The project of this name, made if it is new."""
    settings = asdict(Project(0, name))
    del settings["id"]
    if not connection.scalar(sa.select(projects.c.id).filter_by(name=name)):
        connection.execute(projects.insert().values(settings))
    return log.project_named(connection, name)


def _refuse_taken(connection: sa.Connection, name: str) -> None:
    if name in connection.scalars(sa.select(projects.c.name)).all():
        raise InputError(f"There is already a project named {name!r}. Choose another name.")


def _refuse_built_in(name: str, action: str) -> None:
    if name == CORRECTIONS:
        raise InputError(f"The project {name!r} is built in and cannot be {action}. Change its labels on Review.")
