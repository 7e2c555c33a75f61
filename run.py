#!/usr/bin/env python3
"""Set up, then run. Needs only the standard library.

python3 run.py          serve the app
python3 run.py test     run the linters and the tests; further arguments go to pytest alone
python3 run.py ARGS     run `paraphrase ARGS`
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"]]


def install(requirements: str) -> None:
    """Install into .venv, unless this very list is already there."""
    wanted, stamp = (ROOT / requirements).read_bytes(), VENV / requirements
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into .venv. The first time takes a few minutes.", file=sys.stderr)
    try:
        if not any(BIN.glob("pip*")):
            venv.create(VENV, with_pip=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "-qr", requirements], cwd=ROOT, stdout=sys.stderr, check=True)
    except subprocess.CalledProcessError:
        sys.exit("Set-up failed; the cause is above. It needs the network, 3 GB of disk and Python's venv module.")
    stamp.write_bytes(wanted)


def test(arguments: "list[str]") -> int:
    install("requirements-dev.txt")
    checks = [] if arguments else [[str(BIN / tool), *rest] for tool, *rest in CHECKS]
    commands = [*checks, [PYTHON, "-m", "pytest", *arguments]]
    return max(abs(subprocess.call(command, cwd=ROOT)) for command in commands)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is what an older Python runs first)
        sys.exit("Python 3.11 or newer is needed.")
    install("requirements.txt")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    mirror = ROOT.parent / "shared" / "data"
    if mirror.is_dir():
        os.environ.setdefault("PARAPHRASE_MIRROR", str(mirror))
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    command = [PYTHON, "-P", "-m", "paraphrase", *(arguments or ["serve"])]
    if os.name == "posix":
        os.execv(PYTHON, command)  # so that signals reach the command itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
