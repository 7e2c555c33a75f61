"""Store the Compare page's first example afresh, from the shipped models: `python -m benchmarks.example`."""

import os
import sys
import tempfile
from dataclasses import replace

from pydantic import TypeAdapter

from paraphrase.api.example import FILE, PAIR, StoredExample, model_signatures
from paraphrase.api.workspace import Workspace
from paraphrase.comparison.result import Comparison


def live(workspace: Workspace) -> Comparison:
    """As it is stored: without the words' entries, since explaining them takes the lexicon."""
    found = workspace.comparer.compare(PAIR)
    return replace(found, matrices={name: replace(words, entries=None) for name, words in found.matrices.items()})


def to_json(workspace: Workspace, comparison: Comparison) -> bytes:
    return TypeAdapter(StoredExample).dump_json(StoredExample(model_signatures(workspace), comparison)) + b"\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["PARAPHRASE_HOME"] = home
        workspace = Workspace()
        comparison = live(workspace)
        if troubles := [*comparison.notes, *comparison.unavailable.values()]:
            sys.exit(f"Nothing was stored, since the example must need no caution. {' '.join(troubles)}")
        FILE.write_bytes(to_json(workspace, comparison))
    print(", ".join(f"{name} {score:.3f}" for name, score in comparison.scores.items()))


if __name__ == "__main__":
    main()
