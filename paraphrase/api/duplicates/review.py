"""Review the groups of a de-duplicated table. Each decision is stored as labels in a project, which bind later runs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from paraphrase.api.duplicates.dedupe import Deduped, decisions, keepers_key
from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.grouping import DuplicateGroup
from paraphrase.errors import InputError
from paraphrase.store.records import Event, Item, Project, answer_for, check_name

SHOWN_TEXTS = 30  # of one group at a time, since accepting it labels all that were shown


class GroupRow(NamedTuple):
    line: int
    text: str
    copies: int  # rows with this very text
    score: float | None  # against the keeper; None for the keeper, and where a label put it there


class ShownGroup(NamedTuple):
    rows: list[GroupRow]  # the keeper, then the least sure first
    size: int  # in rows of the table
    more: int  # texts that are not shown


def by_need(current: Deduped, first_seen: Deduped) -> tuple[list[DuplicateGroup], list[DuplicateGroup]]:
    """The groups that rest on a score, and those that labels or exact repeats have settled.

    The largest and least sure come first, as they were when `first_seen`, so that no decision makes a group jump.
    """
    order = sorted(first_seen.grouping.groups, key=lambda group: (-first_seen.size(group), _least_score(group)))
    places = {rank: place for place, group in enumerate(order) for rank in (group.keeper, *group.members)}
    groups = sorted(current.grouping.groups, key=lambda group: places.get(group.keeper, len(order)))
    return [group for group in groups if not _is_settled(group)], list(filter(_is_settled, groups))


def shown(deduped: Deduped, group: DuplicateGroup) -> ShownGroup:
    found = deduped.shortlist
    members = sorted(group.members.items(), key=lambda member: (member[1] is None, member[1], member[0]))
    rows = [
        GroupRow(found.lines(rank)[0], found.text(rank), len(found.lines(rank)), score)
        for rank, score in [(group.keeper, None), *members][:SHOWN_TEXTS]
    ]
    return ShownGroup(rows, deduped.size(group), 1 + len(members) - len(rows))


def _least_score(group: DuplicateGroup) -> float:
    return min((score for score in group.members.values() if score is not None), default=1.0)


def _is_settled(group: DuplicateGroup) -> bool:
    return all(score is None for score in group.members.values())


@dataclass(frozen=True)
class Reversal:
    """What takes one decision back."""

    events: list[Event]
    texts: Sequence[str] = ()  # whose standing as chosen keepers it changed
    chosen: Sequence[str] = ()  # those of them that were chosen before


class Review:
    """Decisions in one project. A new project is made by the first of them, so that a mere look leaves none behind."""

    def __init__(self, workspace: Workspace, project: str | Project) -> None:
        if isinstance(project, str):
            check_name(project, "project's name")
        self._workspace, self._project = workspace, project
        self.name = project if isinstance(project, str) else project.name

    @property
    def project(self) -> Project | None:
        """None until it has been made. From then on, a rename or a deletion makes its use a StaleError."""
        if isinstance(self._project, str):
            with suppress(InputError):
                self._project = self._workspace.store.projects.get(self._project)
        return None if isinstance(self._project, str) else self._project

    def decisions(self) -> Decisions:
        return decisions(self._workspace, self.project)

    def accept(self, annotator: str, keeper: str, others: Sequence[str]) -> Reversal:
        """Label each of the `others` the same as the keeper."""
        return Reversal([self._label(annotator, Pair(keeper, text), 1) for text in others])

    def keep(self, annotator: str, keeper: str, others: Sequence[str]) -> Reversal:
        """Accept the group, with a keeper of the person's own choice."""
        texts = [keeper, *others]
        chosen = [text for text in self.decisions().keepers if text in texts]
        reversal = self.accept(annotator, keeper, others)
        self._choose([keeper], among=texts)
        return replace(reversal, texts=texts, chosen=chosen)

    def take_out(self, annotator: str, text: str, keeper: str, others: Sequence[str]) -> Reversal:
        """Label the text different from the keeper, and from any of the `others` that a label ties it to."""
        keys = [Pair(text, other).key() for other in others if other != keeper]
        tied = [item.pair for item in self._workspace.store.labels.items(self._made(), keys) if item.label]
        return Reversal([self._label(annotator, pair, 0) for pair in (Pair(keeper, text), *tied)])

    def undo(self, reversal: Reversal) -> None:
        self._workspace.store.labels.record(self._made(), reversal.events)
        if reversal.texts:
            self._choose(reversal.chosen, among=reversal.texts)

    def _label(self, annotator: str, pair: Pair, label: int) -> Event:
        """Returns the event that takes it back. Where others have answered it is a ruling, so that it binds."""
        project, labels = self._made(), self._workspace.store.labels
        item = labels.item(project, pair.key()) or Item(pair.key(), pair)
        is_ruling = bool(item.ruling) or any(vote.annotator != annotator for vote in item.votes)
        event = Event(item.key, annotator, answer_for(label), adjudication=is_ruling, chosen_by_model=True)
        labels.record(project, [event], adding=pair)
        before = item.ruling if is_ruling else item.vote_of(annotator)
        return replace(before, annotator=annotator, token=None) if before else replace(event, answer="undo")

    def _choose(self, keepers: Sequence[str], among: Sequence[str]) -> None:
        self._workspace.store.preferences.update(
            keepers_key(self._made()), lambda chosen: [*keepers, *(text for text in chosen or () if text not in among)]
        )

    def _made(self) -> Project:
        projects = self._workspace.store.projects
        self._project = self.project or projects.change(projects.create(self.name), question="request")
        return self._project
