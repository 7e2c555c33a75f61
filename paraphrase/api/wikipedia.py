"""Relate two names, and choose where their article counts come from."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.wikipedia.names import as_searched
from paraphrase.wikipedia.source import Relatedness


@dataclass(frozen=True)
class BuiltIndex:
    source: str
    articles: int


@dataclass(frozen=True)
class CountSetup:
    """What decides the source. It can be read even when the index cannot."""

    names_alone: bool
    has_index: bool
    is_live: bool


def relate(workspace: Workspace, a: str, b: str) -> Relatedness:
    """The names' similarity, with their counts even where the spelling decided."""
    Pair.of((a, b))
    related, source = workspace.wikipedia.relate(a, b), workspace.wikipedia.source
    if related.counts or source is None:
        return related
    return replace(related, counts=source.counts(as_searched(a), as_searched(b)))


def build_index(workspace: Workspace, dump: str | Path, progress: Progress = silent) -> BuiltIndex:
    """Index "simple", "en" or the dump at a path. It is the source from then on, unless counts are off."""
    index = workspace.wikipedia.build_index(str(dump.absolute()) if isinstance(dump, Path) else dump, progress)
    return BuiltIndex(index.name, index.articles)


def build_index_of_upload(workspace: Workspace, name: str, content: BinaryIO, progress: Progress) -> BuiltIndex:
    with TemporaryDirectory() as folder:
        dump = Path(folder, Path(name).name)
        content.seek(0)
        with dump.open("wb") as file:
            shutil.copyfileobj(content, file)
        return build_index(workspace, dump, progress)


def remove_index(workspace: Workspace) -> bool:
    """Whether there was one."""
    existed = workspace.wikipedia.index_path.exists()
    workspace.wikipedia.index_path.unlink(missing_ok=True)
    return existed


def setup(workspace: Workspace) -> CountSetup:
    wikipedia = workspace.wikipedia
    return CountSetup(wikipedia.names_alone, wikipedia.index_path.exists(), bool(wikipedia.contact))
