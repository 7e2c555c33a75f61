"""Decide whether two texts mean the same.

The names here are the public API. Each is imported on first use, and every module beneath them is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paraphrase.errors import InputError as InputError
from paraphrase.errors import InputWarning as InputWarning
from paraphrase.errors import ParaphraseError as ParaphraseError
from paraphrase.errors import UnavailableError as UnavailableError

_FUNCTIONS = {
    "compare": "compare",
    "diff": "diff",
    "score": "score",
    "judge": "score",
    "dedupe": "duplicates.dedupe",
    "match": "duplicates.match",
    "mine": "mine",
    "evaluate": "evaluate",
    "import_pairs": "imports",
    "export": "exports",
    "train": "train",
    **dict.fromkeys(["models", "promote", "rollback", "export_model"], "models"),
    **dict.fromkeys(["downloads", "fetch"], "downloads"),
    **dict.fromkeys(["wiki_counts", "wiki_index", "wiki_remove"], "wikipedia"),
    **dict.fromkeys(["backup", "restore"], "backup"),
}

if TYPE_CHECKING:
    from paraphrase.api import users as users
    from paraphrase.api.backup import backup as backup
    from paraphrase.api.backup import restore as restore
    from paraphrase.api.compare import compare as compare
    from paraphrase.api.diff import diff as diff
    from paraphrase.api.downloads import downloads as downloads
    from paraphrase.api.downloads import fetch as fetch
    from paraphrase.api.duplicates.dedupe import dedupe as dedupe
    from paraphrase.api.duplicates.match import match as match
    from paraphrase.api.evaluate import evaluate as evaluate
    from paraphrase.api.exports import export as export
    from paraphrase.api.imports import import_pairs as import_pairs
    from paraphrase.api.mine import mine as mine
    from paraphrase.api.models import export_model as export_model
    from paraphrase.api.models import models as models
    from paraphrase.api.models import promote as promote
    from paraphrase.api.models import rollback as rollback
    from paraphrase.api.score import judge as judge
    from paraphrase.api.score import score as score
    from paraphrase.api.train import train as train
    from paraphrase.api.wikipedia import wiki_counts as wiki_counts
    from paraphrase.api.wikipedia import wiki_index as wiki_index
    from paraphrase.api.wikipedia import wiki_remove as wiki_remove
else:
    __all__ = ["InputError", "InputWarning", "ParaphraseError", "UnavailableError", "users", *_FUNCTIONS]

    def __getattr__(name):
        if name == "users":
            return import_module("paraphrase.api.users")
        if name not in _FUNCTIONS:
            raise AttributeError(f"module 'paraphrase' has no attribute {name!r}")
        return getattr(import_module(f"paraphrase.api.{_FUNCTIONS[name]}"), name)

    def __dir__():
        return [*__all__, "__doc__", "__name__"]
