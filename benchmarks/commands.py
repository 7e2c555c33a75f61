"""What a whole command costs, start-up included."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import IO


def measure(home: Path, *arguments: object, log: IO[str] | int = subprocess.DEVNULL) -> str:
    environment = os.environ | {"PARAPHRASE_HOME": str(home), "PARAPHRASE_DATABASE_URL": ""}
    command, start = [sys.executable, "-m", "paraphrase", *map(str, arguments)], time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=log)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    seconds, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({busy:.1f} s busy), {usage.ru_maxrss >> 10} MB"
