"""Projects and their settings."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from paraphrase.errors import InputError, Remedy, StaleError
from paraphrase.store import log
from paraphrase.store.database import Database
from paraphrase.store.records import CORRECTIONS, Project, project_name
from paraphrase.store.schema import events, leases, pairs, preferences, projects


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

    def get(self, project: str | Project) -> Project:
        with self._database.read() as connection:
            return log.project_named(connection, project)

    def create(self, name: str) -> Project:
        with self._database.write() as connection:
            _refuse_taken(connection, name)
            return ensure(connection, name)

    def change(self, project: str | Project, /, **settings: Any) -> Project:
        """Set any of question, guideline, queue_order, labels_per_pair, overlap_share and blind."""
        with self._database.write() as connection:
            old = log.project_named(connection, project)
            if replace(old, **settings) == old:
                return old
            if isinstance(project, Project) and project.version != old.version:
                cause = "The settings were changed elsewhere after you opened them, so yours were not saved."
                raise StaleError(cause, Remedy("check them and save again"))
            new = replace(old, id=old.id, uid=old.uid, name=old.name, version=old.version + 1, **settings)
            connection.execute(projects.update().filter_by(id=old.id).values(asdict(new)))
            if (new.labels_per_pair, new.overlap_share) != (old.labels_per_pair, old.overlap_share):
                log.recount(connection, new, pairs.c.project_id == new.id)
            if (new.queue_order, new.question) != (old.queue_order, old.question):
                ranked = pairs.update().filter_by(project_id=old.id).where(pairs.c.priority.is_not(None))
                connection.execute(ranked.values(priority=None))
                connection.execute(leases.delete().filter_by(project_id=old.id))
        return new

    def rename(self, project: str | Project, name: str) -> Project:
        _refuse_built_in(project_name(project), "renamed")
        with self._database.write() as connection:
            renamed = replace(log.project_named(connection, project), name=name)
            if name != project_name(project):
                _refuse_taken(connection, name)
            connection.execute(projects.update().filter_by(id=renamed.id).values(name=name))
        return renamed

    def delete(self, project: str | Project, holding: Totals | None = None) -> None:
        """Remove a project with its pairs, labels and preferences, for good, unless its totals are not `holding`."""
        _refuse_built_in(project_name(project), "deleted")
        with self._database.write(erasing=True) as connection:
            target = log.project_named(connection, project)
            if holding and holding != _totals(connection, target):
                cause = f"The pairs or labels in {target.name!r} have changed since you looked, so it was not deleted."
                raise StaleError(cause, Remedy("check the new counts"))
            connection.execute(projects.delete().filter_by(id=target.id))
            connection.execute(preferences.delete().where(preferences.c.key.startswith(f"project/{target.id}/")))

    def totals(self, project: str | Project) -> Totals:
        with self._database.read() as connection:
            return _totals(connection, log.project_named(connection, project))


def ensure(connection: sa.Connection, project: str | Project) -> Project:
    """A name that is new makes a project. One that was seen earlier is never made again."""
    if isinstance(project, str):
        settings = asdict(Project(0, project))
        del settings["id"]
        if not connection.scalar(sa.select(projects.c.id).filter_by(name=project)):
            connection.execute(projects.insert().values(settings))
    return log.project_named(connection, project)


def _totals(connection: sa.Connection, project: Project) -> Totals:
    given = sa.select(sa.func.count(), sa.func.count(events.c.annotator.distinct()))
    labels, people = connection.execute(given.where(events.c.project_id == project.id, log.is_label)).one()
    return Totals(*log.pairs_and_finished(connection, project), labels, people)


def _refuse_taken(connection: sa.Connection, name: str) -> None:
    if name in connection.scalars(sa.select(projects.c.name)).all():
        raise InputError(f"There is already a project named {name!r}. Choose another name.")


def _refuse_built_in(name: str, action: str) -> None:
    if name == CORRECTIONS:
        raise InputError(f"The project {name!r} is built in and cannot be {action}. Change its labels on Review.")
