"""How long `train --project` takes on 500 news-length pairs, from an empty home to the finished report.

python -m benchmarks.retraining_time
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from paraphrase.api.workspace import Workspace
from paraphrase.training.examples import development_pairs


def main() -> None:
    rows = development_pairs(Workspace().resources, "paws")[-500:]
    with tempfile.TemporaryDirectory() as home:
        file = Path(home, "pairs.jsonl")
        file.write_text("".join(json.dumps(row.pair._asdict() | {"label": row.label}) + "\n" for row in rows))
        command, environment = [sys.executable, "-m", "paraphrase"], dict(os.environ, PARAPHRASE_HOME=home)
        subprocess.run([*command, "import", str(file), "--project", "timed"], env=environment, check=True)
        began = time.perf_counter()
        subprocess.run([*command, "train", "--project", "timed"], env=environment, check=True)
        print(f"{len(rows)} pairs: {time.perf_counter() - began:.0f} s on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
