"""run.py's decisions, with the platform faked. No package is installed, and only loopback is contacted."""

import functools
import http.server
import importlib.util
import os
import platform
import sys
import sysconfig
import threading

import pytest

from tests.support import ROOT, free_port

LINUX = {"python_version": "3.12.4", "system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.36")}
MAC = {"system": "Darwin", "machine": "arm64", "mac_ver": ("14.5", (), "")}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A copy of run.py in a folder of its own, on Linux with no GPU. `run.installed` is what pip was asked for."""
    (tmp_path / "run.py").write_bytes((ROOT / "run.py").read_bytes())
    (tmp_path / "requirements.txt").write_text("torch==9.8.7\n")
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.installed = []
    module.pip_install = lambda *arguments: module.installed.append(arguments) is None
    module.CPU_INDEX = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setattr("shutil.which", lambda _: None)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    for name in [name for name in os.environ if name.startswith("PIP_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    return module


@pytest.fixture
def cpu_index(run, tmp_path):
    (tmp_path / "index/torch").mkdir(parents=True)
    (tmp_path / "index/torch/torch-9.8.7+cpu-py3-none-any.whl").touch()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "index")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        run.CPU_INDEX, run.PYTHON = f"http://127.0.0.1:{server.server_port}", sys.executable
        yield run.CPU_INDEX
        server.shutdown()


def pretend(monkeypatch, build="", **answers):
    for name, answer in (LINUX | answers).items():
        monkeypatch.setattr(platform, name, lambda answer=answer: answer)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: build)


@pytest.mark.parametrize(
    "machine",
    [{}, {"python_version": "3.14.1", "machine": "aarch64"}, MAC, {"system": "Windows", "build": "win-amd64"}],
)
def test_a_machine_that_has_the_wheels_is_accepted(run, monkeypatch, machine):
    pretend(monkeypatch, **machine)
    assert run.unsupported() is None


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({"python_version": "3.15.0"}, "CPython 3.15.0"),
        ({"python_version": "3.9.18"}, "CPython 3.9.18"),
        (MAC | {"machine": "x86_64"}, "an Intel Mac"),
        (MAC | {"mac_ver": ("13.6.1", (), "")}, "macOS 13.6.1"),
        ({"system": "Windows", "build": "win-arm64"}, "a Python built for win-arm64"),
        ({"libc_ver": ("", "")}, "Linux without glibc"),
        ({"libc_ver": ("glibc", "2.17")}, "Linux with glibc 2.17"),
    ],
)
def test_any_other_is_named_as_the_cause_and_nothing_is_made(run, monkeypatch, machine, cause):
    pretend(monkeypatch, **machine)
    with pytest.raises(SystemExit, match=rf"This is {cause}.* CPython 3\.11 to 3\.14"):
        run.main([])
    assert not run.VENV.exists()


def test_a_venv_of_an_unsuitable_python_is_replaced_and_a_suitable_one_is_kept(run, monkeypatch):
    run.prepare_venv()
    packages = next(run.VENV.glob("lib/*/site-packages"))
    (packages / "kept.txt").touch()
    with monkeypatch.context() as newer:
        newer.setattr(platform, "python_version", lambda: "3.15.0")
        assert run.prepare_venv() == sys.version.split()[0] and (packages / "kept.txt").exists()
    (packages / "newer.pth").write_text("import platform; platform.python_version = lambda: '3.15.0'")
    run.prepare_venv()
    assert not list(packages.iterdir())


def test_the_checkout_is_installed_once_and_a_failure_is_not_taken_for_success(run, monkeypatch):
    run.VENV.mkdir()
    run.ask, run.prefer_cpu_torch = lambda *_, **__: "3.12.4", lambda: None
    monkeypatch.setattr(os, "execv", lambda *_: sys.exit("ran"))
    monkeypatch.setenv("PYTHONPATH", "")
    with monkeypatch.context() as offline, pytest.raises(SystemExit, match="Set-up failed"):
        offline.setattr(run, "pip_install", lambda *_: False)
        run.main([])
    for _ in range(2):
        with pytest.raises(SystemExit, match="ran"):
            run.main([])
    assert run.installed == [("-r", "requirements.txt", "--editable", ".")]


def test_without_a_gpu_torch_comes_from_the_cpu_index(run, cpu_index, monkeypatch):
    run.prefer_cpu_torch()
    assert run.installed == [("--no-deps", "--index-url", cpu_index, "torch==9.8.7+cpu")]
    monkeypatch.setattr("shutil.which", lambda _: "/usr/bin/nvidia-smi")
    run.prefer_cpu_torch()
    assert len(run.installed) == 1


def test_a_users_own_sources_are_honoured(run, cpu_index, monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    run.prefer_cpu_torch()
    assert not run.installed


def test_a_cpu_index_out_of_reach_is_given_up_with_a_word(run, capsys):
    run.PYTHON = sys.executable
    run.prefer_cpu_torch()
    assert not run.installed and "2.7 GB of CUDA" in capsys.readouterr().err
