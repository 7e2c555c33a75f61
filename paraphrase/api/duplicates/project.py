"""What a project holds about a table: labels, the rows that were chosen, how it was last cleaned, and what it held."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.workspace import current_workspace
from paraphrase.core.pair import Pair
from paraphrase.core.sentences import identity
from paraphrase.duplicates.decisions import ChosenRow, Decisions
from paraphrase.errors import InputError
from paraphrase.store.records import CORRECTIONS, Event, Item, Project, answer_for, check_name
from paraphrase.text.repeats import repeat_key

Keep = Literal["central", "first"]


class Settings(NamedTuple):
    keep: Keep | None = None
    keep_highest: str | None = None
    threshold: float | None = None  # only one that was raised: merging more freely is for one run


class TableProject:
    """It follows its project through a rename. A new one is made by the first decision, and not by a mere look."""

    def __init__(self, project: str | Project) -> None:
        self._store = current_workspace().store
        self._name = project if isinstance(project, str) else project.name
        self._uid = None if isinstance(project, str) else project.uid
        check_name(self._name, "project's name")

    @classmethod
    def existing(cls, name: str) -> "TableProject":
        return cls(current_workspace().store.projects.get(name))

    @property
    def found(self) -> Project | None:
        """None until it has been made, and again once it is deleted."""
        project = next((one for one in self._store.projects.all() if one.uid == self._uid), None)
        if project is None:
            with suppress(InputError):
                project = self._store.projects.get(self._name)
        if project:
            self._name, self._uid = project.name, project.uid
        return project

    @property
    def name(self) -> str:
        project = self.found
        return project.name if project else self._name

    def decisions(self) -> Decisions:
        project = self.found
        items = self._store.labels.items(project, answered=True) if project else ()
        labels = [(item.pair, item.label) for item in items if item.label is not None]
        return Decisions(labels, list(map(_chosen_row, self._get("keepers") or ())))

    def settings(self) -> Settings:
        return Settings(**self._get("dedupe") or {})

    def new_lines(self, listing: Listing) -> set[int]:
        """The rows whose texts were in no table that has been reviewed here. None at the first review."""
        seen = set(self._get("texts") or ())
        return {line for line in listing.texts if digest(listing.text(line)) not in seen} if seen else set()

    def remember(self, listing: Listing, settings: Settings) -> None:
        texts = {digest(listing.text(line)) for line in listing.texts}
        self._store.preferences.update(self._key("texts"), lambda seen: sorted(texts.union(seen or ())))
        self._store.preferences.set(self._key("dedupe"), settings._asdict())

    def label(self, annotator: str, pair: Pair, label: int) -> Event:
        """Returns the event that takes it back. Where others have answered it is a ruling, so that it binds."""
        project, labels = self._made(), self._store.labels
        item = labels.item(project, pair.key()) or Item(pair.key(), pair)
        is_ruling = bool(item.ruling) or any(vote.annotator != annotator for vote in item.votes)
        event = Event(item.key, annotator, answer_for(label), adjudication=is_ruling, chosen_by_model=True)
        labels.record(project, [event], adding=pair)
        before = item.ruling if is_ruling else item.vote_of(annotator)
        return replace(before, annotator=annotator, token=None) if before else replace(event, answer="undo")

    def record(self, events: Sequence[Event]) -> None:
        self._store.labels.record(self._made(), events)

    def choose(self, rows: Sequence[ChosenRow], instead_of: Collection[ChosenRow]) -> None:
        def chosen(stored: list[Any] | None) -> list[ChosenRow]:
            return [*rows, *(row for row in map(_chosen_row, stored or ()) if row not in instead_of)]

        self._store.preferences.update(self._key("keepers"), chosen)

    def _get(self, name: str) -> Any:
        return self._store.preferences.get(self._key(name)) if self.found else None

    def _key(self, name: str) -> str:
        return f"project/{self._made().id}/{name}"

    def _made(self) -> Project:
        projects = self._store.projects
        project = self.found or projects.change(projects.create(self._name), question="request")
        self._uid = project.uid
        return project


def projects_with_decisions(listings: Iterable[Listing]) -> dict[str, int]:
    """The names of the projects that hold decisions on these tables' rows, with how many. The most come first."""
    texts = {repeat_key(listing.text(line)) for listing in listings for line in listing.texts}
    counts = {}
    for project in current_workspace().store.projects.all():
        if project.question == "request" and project.name != CORRECTIONS:
            labels, chosen = TableProject(project).decisions()
            labelled = sum(texts.issuperset(map(repeat_key, pair)) for pair, _ in labels)
            counts[project.name] = labelled or sum(repeat_key(row.text) in texts for row in chosen)
    return {name: count for name, count in sorted(counts.items(), key=lambda item: -item[1]) if count}


def digest(text: str) -> str:
    return hashlib.blake2b(identity(text).encode(errors="replace"), digest_size=6).hexdigest()


def _chosen_row(stored: str | list[Any]) -> ChosenRow:
    """The second release stored a keeper's text alone."""
    if isinstance(stored, str):
        return ChosenRow(stored)
    text, cells, alone = stored
    return ChosenRow(text, tuple(cells), alone)
