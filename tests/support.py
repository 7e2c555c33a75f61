"""What tests of every part share."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
MIRROR = Path(os.environ["PARAPHRASE_MIRROR"]) if os.environ.get("PARAPHRASE_MIRROR") else None


def require(present, what):
    """Skip when something outside the project is missing; in CI, which installs it all, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def command(*arguments):
    return [sys.executable, "-m", "paraphrase", *map(str, arguments)]


def run_process(*arguments, **options):
    """The command line in a process of its own. The `cli` fixture is much quicker."""
    return subprocess.run(command(*arguments), capture_output=True, text=True, cwd=ROOT, **options)
