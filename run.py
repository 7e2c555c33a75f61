#!/usr/bin/env python3
"""Set up, then run. Needs only the standard library.

python3 run.py          serve the app
python3 run.py test     run the linters and the tests; further arguments go to pytest alone
python3 run.py ARGS     run `paraphrase ARGS`
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"]]

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
PROBE_SECONDS = 4
SUPPORTED = (
    "The pinned PyTorch needs CPython 3.11 to 3.14, on Linux (x86-64 or arm64, with glibc 2.28 or newer), "
    "macOS 14 or newer on Apple silicon, or Windows on x86-64."
)


def unsupported() -> "str | None":
    """What this Python or machine is, if the pinned wheels do not exist for it."""
    version, implementation = platform.python_version(), platform.python_implementation()
    system, processor = platform.system(), platform.machine()
    if implementation != "CPython" or not (3, 11) <= release(version) <= (3, 14):
        return f"{implementation} {version}"
    if system == "Darwin":
        if processor != "arm64":
            return "an Intel Mac, or an Intel Python under Rosetta"
        return None if release(platform.mac_ver()[0]) >= (14,) else f"macOS {platform.mac_ver()[0]}"
    if system == "Windows":
        build = sysconfig.get_platform()  # Python's own: an x86-64 Python also runs on an arm64 machine
        return None if build == "win-amd64" else f"a Python built for {build}"
    if system != "Linux" or processor not in ("x86_64", "aarch64"):
        return f"{system} on {processor}"
    library, version = platform.libc_ver()
    if library != "glibc":
        return "Linux without glibc"
    return None if release(version) >= (2, 28) else f"Linux with glibc {version}"


def release(version: str) -> "tuple[int, ...]":
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def ask(*arguments: str, seconds: float = 60) -> str:
    """What .venv's Python prints, or nothing if it fails."""
    try:
        answer = subprocess.run([PYTHON, *arguments], cwd=ROOT, capture_output=True, timeout=seconds)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.stdout.decode(errors="replace") if answer.returncode == 0 else ""


def pip_install(*arguments: str) -> bool:
    return subprocess.call([PYTHON, "-m", "pip", "install", *arguments], cwd=ROOT, stdout=sys.stderr) == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def prepare_venv() -> str:
    """Keep a .venv whose Python is suitable, and replace any other. Returns that Python's version."""
    check = "import platform, run; assert not run.unsupported(); print(platform.python_version(), end='')"
    if version := ask("-B", "-c", check):
        return version
    if what := unsupported():
        sys.exit(f"This is {what}. {SUPPORTED}")
    if VENV.exists():
        say("Replacing .venv, whose Python is unsuitable or no longer runs.")
    venv.create(VENV, clear=True)
    return platform.python_version()


def prefer_cpu_torch() -> None:
    """On Linux, PyPI's torch brings 2.7 GB of CUDA libraries, which only an NVIDIA GPU can use."""
    if platform.system() != "Linux" or shutil.which("nvidia-smi"):
        return
    version = re.findall(r"^torch==(\S+)", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)[0]
    if ask("-c", "from importlib.metadata import version; print(version('torch'))").strip().split("+")[0] == version:
        return
    if re.search(r"\.(index-url|find-links|no-index)=", ask("-m", "pip", "config", "list")):
        say("pip is set to use sources of your own, so PyTorch comes from those.")
        return
    index, once = ["--index-url", CPU_INDEX], ["--retries", "0", "--timeout", str(PROBE_SECONDS)]
    offered = ask("-m", "pip", "index", "versions", "torch", *index, *once, seconds=4 * PROBE_SECONDS)
    if not (f"{version}+cpu" in offered and pip_install("--no-deps", *index, f"torch=={version}+cpu")):
        say("PyTorch's CPU build is out of reach. PyPI's comes instead, with 2.7 GB of CUDA libraries.")


def install(requirements: str, *also: str) -> None:
    """Install into .venv, unless this very list is already there, for this Python and this folder."""
    stamp = VENV / requirements
    wanted = ascii([prepare_venv(), str(ROOT), also, (ROOT / requirements).read_bytes()])
    if stamp.exists() and stamp.read_bytes() == wanted.encode():
        return
    say(f"Installing {requirements} into .venv. The first time takes a few minutes.")
    if not (ask("-m", "pip", "--version") or ask("-m", "ensurepip", "--default-pip", seconds=300)):
        sys.exit("This Python cannot put pip into .venv. On Debian and Ubuntu, install python3-venv.")
    prefer_cpu_torch()
    if not pip_install("-r", requirements, *also):
        sys.exit("Set-up failed; pip's cause is above. It needs a package index and 2 GB of disk, or 7 GB with CUDA.")
    stamp.write_bytes(wanted.encode())


def test(arguments: "list[str]") -> int:
    install("requirements-dev.txt")
    checks = [] if arguments else [[str(BIN / tool), *rest] for tool, *rest in CHECKS]
    commands = [*checks, [PYTHON, "-m", "pytest", *(arguments or ["--numprocesses=2", "--dist=worksteal"])]]
    return max(abs(subprocess.call(command, cwd=ROOT)) for command in commands)


def main(arguments: "list[str]") -> int:
    install("requirements.txt", "--editable", ".")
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
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
