"""Decide whether two texts mean the same.

The names in `__all__` are the public API. Every module beneath them is internal and may change.
"""

from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.library import users
from paraphrase.library.backup import backup, restore
from paraphrase.library.compare import compare, downloads, fetch, wiki_counts, wiki_index, wiki_remove
from paraphrase.library.evaluate import evaluate
from paraphrase.library.mine import mine
from paraphrase.library.projects import export, import_pairs
from paraphrase.library.score import score

__all__ = [
    "InputError",
    "ParaphraseError",
    "UnavailableError",
    "backup",
    "compare",
    "downloads",
    "evaluate",
    "export",
    "fetch",
    "import_pairs",
    "mine",
    "restore",
    "score",
    "users",
    "wiki_counts",
    "wiki_index",
    "wiki_remove",
]
