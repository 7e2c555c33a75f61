"""Store the Compare page's first example afresh, from the shipped models: `python -m benchmarks.example`."""

import os
import sys
import tempfile

from paraphrase.api import example
from paraphrase.api.workspace import Workspace


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["PARAPHRASE_HOME"] = home
        workspace = Workspace()
        comparison = example.live(workspace)
        if troubles := [*comparison.notes, *comparison.unavailable.values()]:
            sys.exit(f"Nothing was stored, since the example must need no caution. {' '.join(troubles)}")
        example.FILE.write_bytes(example.to_json(workspace, comparison))
    print(", ".join(f"{name} {score:.3f}" for name, score in comparison.scores.items()))


if __name__ == "__main__":
    main()
