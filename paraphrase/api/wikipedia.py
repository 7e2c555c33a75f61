"""Relate two names, and choose where their article counts come from."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from paraphrase.api.workspace import Workspace, current_workspace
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


def wiki_counts(a: str, b: str) -> Relatedness:
    """How related two names are: `similarity`, the rule in `basis`, and the Wikipedia article `counts`."""
    wikipedia = current_workspace().wikipedia
    related = wikipedia.relate(*Pair.of((a, b)))
    if related.counts or (source := wikipedia.source) is None:
        return related
    return replace(related, counts=source.counts(as_searched(a), as_searched(b)))  # though the spelling decided


def wiki_index(dump: str | Path, *, progress: Progress = silent) -> BuiltIndex:
    """Index "simple", "en", or an XML or Parquet dump of your own. Article counts come from it from then on."""
    name = str(dump.absolute()) if isinstance(dump, Path) else dump
    index = current_workspace().wikipedia.build_index(name, progress)
    return BuiltIndex(index.name, index.articles)


def index_upload(name: str, content: BinaryIO, progress: Progress) -> BuiltIndex:
    with TemporaryDirectory() as folder:
        dump = Path(folder, Path(name).name)
        content.seek(0)
        with dump.open("wb") as file:
            shutil.copyfileobj(content, file)
        return wiki_index(dump, progress=progress)


def wiki_remove() -> bool:
    """Delete the local index, and say whether there was one."""
    path = current_workspace().wikipedia.index_path
    existed = path.exists()
    path.unlink(missing_ok=True)
    return existed


def setup(workspace: Workspace) -> CountSetup:
    wikipedia = workspace.wikipedia
    return CountSetup(wikipedia.names_alone, wikipedia.index_path.exists(), bool(wikipedia.contact))
