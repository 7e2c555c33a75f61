"""The one way to import transformers, whose lazy modules break when two threads first touch them together."""

import threading
from functools import cache
from typing import Any

_importing = threading.Lock()


def import_models() -> Any:
    """The transformers package, quiet, with everything that loading a model imports already in place."""
    with _importing:
        return _transformers()


@cache
def _transformers() -> Any:
    import transformers
    import transformers.modeling_utils
    import transformers.models.auto.modeling_auto
    import transformers.models.auto.tokenization_auto

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
