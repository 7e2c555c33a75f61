"""Compare two texts or two names, and fetch what that takes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase.library.current import workspace

if TYPE_CHECKING:
    from paraphrase.services.compare import Comparison
    from paraphrase.services.downloads import Download
    from paraphrase.services.wikipedia import BuiltIndex, Relatedness


def compare(a: str, b: str, scorer: str = "neural") -> Comparison:
    """The verdict on two texts, with all the evidence.

    `scorer` gives the verdict: a name such as "hybrid", or "hf:NAME" for a Hugging Face model.
    """
    from paraphrase.services import compare as service

    return service.compare(workspace(), a, b, scorer)


def wiki_counts(a: str, b: str) -> Relatedness:
    """How related two names are: `similarity`, the rule in `basis`, and the Wikipedia article `counts`."""
    from paraphrase.services import wikipedia

    return wikipedia.relate(workspace(), a, b)


def wiki_index(dump: str | Path) -> BuiltIndex:
    """Index "simple", "en", or an XML or Parquet dump of your own. Article counts come from it from then on."""
    from paraphrase.services import wikipedia

    return wikipedia.build_index(workspace(), dump)


def wiki_remove() -> bool:
    """Delete the local index, and say whether there was one."""
    from paraphrase.services import wikipedia

    return wikipedia.remove_index(workspace())


def downloads() -> list[Download]:
    """Every download, with its size, its licence and whether it is here."""
    from paraphrase.services import downloads as service

    return service.listed(workspace())


def fetch(*names: str) -> list[Download]:
    """Download now what would otherwise be downloaded on first use: these of `downloads()`, or the usual ones."""
    from paraphrase.services import downloads as service

    return service.fetch(workspace(), names)
