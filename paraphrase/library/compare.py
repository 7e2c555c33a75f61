"""Compare two texts or two names, and fetch what that takes."""

from __future__ import annotations

from pathlib import Path

from paraphrase import api
from paraphrase.comparison import Comparison
from paraphrase.library.current import workspace
from paraphrase.wikipedia.source import Relatedness


def compare(a: str, b: str, scorer: str = "neural") -> Comparison:
    """The verdict on two texts, with all the evidence.

    `scorer` gives the verdict: a name such as "hybrid", or "hf:NAME" for a Hugging Face model.
    """
    return api.compare.compare(workspace(), a, b, scorer)


def wiki_counts(a: str, b: str) -> Relatedness:
    """How related two names are: `similarity`, the rule in `basis`, and the Wikipedia article `counts`."""
    return api.wikipedia.relate(workspace(), a, b)


def wiki_index(dump: str | Path) -> api.wikipedia.BuiltIndex:
    """Index "simple", "en", or an XML or Parquet dump of your own. Article counts come from it from then on."""
    return api.wikipedia.build_index(workspace(), dump)


def wiki_remove() -> bool:
    """Delete the local index, and say whether there was one."""
    return api.wikipedia.remove_index(workspace())


def downloads() -> list[api.downloads.Download]:
    """Every download, with its size, its licence and whether it is here."""
    return api.downloads.listed(workspace())


def fetch(*names: str) -> list[api.downloads.Download]:
    """Download now what would otherwise be downloaded on first use: these of `downloads()`, or all of them."""
    return api.downloads.fetch(workspace(), names)
