"""One module for each thing that a person does: functions from a workspace and plain values to typed results.

`api.backup` imports its module on first use, so that `--help` and `import paraphrase` wait for none.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import backup, compare, downloads, evaluate, exports, imports, mine, models  # noqa: F401, I001
    from . import score, sources, train, users, wikipedia, workspace  # noqa: F401
else:

    def __getattr__(name):
        if not find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
