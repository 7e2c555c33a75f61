"""The shipped and trained models, and which of them is active for each question.

Work in progress lives in dot-folders beside the trained ones.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, StaleError, UnavailableError
from paraphrase.scorers.models import FIRST_ACTIVE, SHIPPED, Model, damaged

if TYPE_CHECKING:
    from paraphrase.store import Store


class Models:
    def __init__(self, folder: Path, store: "Store") -> None:
        self.folder = folder
        self._store = store

    def trained(self) -> list[str]:
        """The models trained here, from the oldest."""
        names = [path.name for path in self.folder.glob("[!.]*") if path.is_dir()]
        return sorted(names, key=lambda name: (_number(name), name))

    def names(self) -> list[str]:
        """The shipped models, then the trained ones."""
        return [*SHIPPED, *self.trained()]

    def intact(self) -> list[str]:
        """The names whose record can be read, so that one damaged folder does not stop work with the others."""
        names = []
        for name in self.names():
            with suppress(UnavailableError):
                names.append(self.get(name).name)
        return names

    def get(self, name: str) -> Model:
        if name not in self.names():
            raise InputError(f"There is no model named {name!r}. Choose from {', '.join(self.names())}.")
        return Model.read(SHIPPED.get(name, self.folder / name))

    def next_name(self, title: str) -> str:
        """Such as tickets-3, for the third model trained here."""
        stem = re.sub(r"[^a-z0-9]+", "-", title.lower())[:40].strip("-") or "model"
        return f"{stem}-{max(map(_number, self.names())) + 1}"

    def add(self, draft: Path, name: str) -> Model:
        """Give a finished folder its name, in one step that a crash cannot split."""
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        return Model.read(draft.rename(self.folder / name))

    def promotions(self, question: Question = "point") -> list[str]:
        """The models that a rollback would return through, ending with the active one."""
        return [FIRST_ACTIVE[question], *(self._store.preferences.get(_promotions_key(question)) or [])]

    def active(self, question: Question = "point") -> Model:
        name = self.promotions(question)[-1]
        if name not in self.names():
            raise damaged(name, "its folder is missing")
        return self.get(name)

    def promote(self, name: str, *, replacing: str | None = None) -> None:
        """Make a model active for its own question. `replacing` is the model that the person saw active."""
        record = self.get(name).verified().record
        if record.kind == "deep":
            raise InputError(f"{name} is one of paper 2's networks, so it cannot give the verdict. Use it as a scorer.")

        def push(names: list[str] | None) -> list[str]:
            active = _expect_active(record.question, names, replacing)
            return [*(names or []), *([] if name == active else [name])]

        self._store.preferences.update(_promotions_key(record.question), push)

    def rollback(self, question: Question = "point", *, replacing: str | None = None) -> None:
        def pop(names: list[str] | None) -> list[str]:
            _expect_active(question, names, replacing)
            if not names:
                raise InputError("There is nothing to roll back: the shipped model is active.")
            return names[:-1]

        self._store.preferences.update(_promotions_key(question), pop)

    def lineage(self, name: str) -> list[str]:
        """A model and those of its ancestors that are still here, newest first."""
        parent = self.get(name).record.parent
        return [name, *(self.lineage(parent) if parent and parent != name and parent in self.intact() else [])]

    def trained_on(self, name: str) -> set[str]:
        """The keys of users' pairs that shaped this model or an ancestor."""
        rows = (row for ancestor in self.lineage(name) for row in self.get(ancestor).labels())
        return {Pair(row["a"], row["b"]).key() for row in rows if row["part"] != "holdout"}


def _promotions_key(question: Question) -> str:
    return "promotions" if question == "point" else f"promotions/{question}"


def _expect_active(question: Question, promoted: list[str] | None, seen: str | None) -> str:
    active = promoted[-1] if promoted else FIRST_ACTIVE[question]
    if seen not in (None, active):
        raise StaleError(f"{seen} is no longer the active model: {active} is. Nothing was changed.")
    return active


def _number(name: str) -> int:
    ending = re.search(r"-(\d+)$", name)
    return int(ending[1]) if ending else 0
