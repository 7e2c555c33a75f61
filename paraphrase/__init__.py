"""Decide whether two texts mean the same.

The names in `__all__` are the public API. Every module beneath them is internal and may change.
"""

from paraphrase.errors import InputError, ParaphraseError, UnavailableError
from paraphrase.library import users
from paraphrase.library.backup import backup, restore
from paraphrase.library.compare import compare, downloads, fetch, wiki_counts, wiki_index, wiki_remove
from paraphrase.library.diff import diff
from paraphrase.library.duplicates import dedupe, match
from paraphrase.library.evaluate import evaluate
from paraphrase.library.mine import mine
from paraphrase.library.models import export_model, models, promote, rollback, train
from paraphrase.library.projects import export, import_pairs
from paraphrase.library.score import score

__all__ = [
    "InputError",
    "ParaphraseError",
    "UnavailableError",
    "backup",
    "compare",
    "dedupe",
    "diff",
    "downloads",
    "evaluate",
    "export",
    "export_model",
    "fetch",
    "import_pairs",
    "match",
    "mine",
    "models",
    "promote",
    "restore",
    "rollback",
    "score",
    "train",
    "users",
    "wiki_counts",
    "wiki_index",
    "wiki_remove",
]
