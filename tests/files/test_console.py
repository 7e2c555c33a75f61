import io
import os
import subprocess
import sys

import pytest

from tests.support import ROOT, command

ESCAPE = "\x1b]0;title\x07\x1b[2J\x9b31m"


def test_escapes_in_users_text_never_reach_a_terminal_but_a_pipe_gets_them_as_typed(cli, tmp_path, monkeypatch):
    (path := tmp_path / "pairs.csv").write_text(f"a,b,label\nOne {ESCAPE},Two,1\n", encoding="utf-8")
    shown = [cli("import", path, "--project", f"p{ESCAPE}"), cli("import", path, "--project", "p", "--a", ESCAPE)]
    assert ESCAPE in cli("export", "--project", f"p{ESCAPE}").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    shown += [cli("export", "--project", f"p{ESCAPE}"), cli("score", path, "--scorer", "tfidf")]
    for result in shown:
        assert r"\x1b[2J\x9b31m" in result.out + result.err
        assert not {"\x1b", "\x07", "\x9b"} & {*result.out, *result.err}


def test_a_dash_is_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a,b\nOne,Two\n")))
    assert cli("import", "-", "--project", "p").out == "p: 1 pair added.\n"


@pytest.mark.slow
def test_output_survives_a_narrow_code_page_and_a_reader_that_leaves(tmp_path):
    (path := tmp_path / "pairs.csv").write_text("a,b\n" + "".join(f"{'x' * 200} {n},y\n" for n in range(2_000)))
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "cwd": ROOT, "stdout": subprocess.PIPE}
    imported = subprocess.run(command("import", path, "--project", "Wałęsa"), **options)
    assert (imported.returncode, imported.stdout.decode().strip()) == (0, "Wałęsa: 2,000 pairs added.")
    with subprocess.Popen(command("export", "--project", "Wałęsa"), stderr=subprocess.PIPE, **options) as export:
        assert export.stdout.readline() == b"a,b,label\r\n"
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)
