"""A use case declares its options once, and every face takes them from there."""

import json
from pathlib import Path
from typing import Literal

import pytest
import typer
from typer.testing import CliRunner

import paraphrase
from paraphrase.api import diff
from paraphrase.cli import COMMANDS, application, options
from paraphrase.core.progress import Progress, silent
from paraphrase.http import bodies
from paraphrase.http.api import create_api


def use_case(
    table: str,
    column: str | list[str] | None = None,
    *,
    top: int = 3,
    keep: Literal["first", "last"] = "first",
    header: bool | None = None,
    errors: str | Path | None = None,
    progress: Progress = silent,
):
    """Does nothing.

    Args:
        top: How many to give,
            at most.
    """


def test_a_command_takes_its_use_cases_options():
    app, calls = typer.Typer(), []

    @app.command()
    @options.with_options(use_case, without=["keep"])
    def command(file: str, **given):
        calls.append(given)

    CliRunner().invoke(app, ["file"])
    CliRunner().invoke(app, ["file", "--column", "a", "--column", "b", "--top", "5", "--no-header", "--errors", "e"])
    assert calls == [
        {"column": None, "top": 3, "header": None, "errors": None},
        {"column": ["a", "b"], "top": 5, "header": False, "errors": Path("e")},
    ]
    assert "How many to give, at most." in CliRunner().invoke(app, ["--help"]).output


def test_a_body_takes_the_options_that_it_names_and_no_others():
    @bodies.with_options(use_case, "column", "top")
    class Body(bodies.Body):
        rows: list[str]

    assert Body(rows=[], column=["a", "b"]).options == {"column": ["a", "b"], "top": 3}
    assert Body.model_json_schema()["properties"]["top"]["description"] == "How many to give, at most."
    with pytest.raises(ValueError, match="errors"):
        Body(rows=[], errors="file")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_exists_and_explains_its_options(name):
    command = typer.main.get_command(application(name)).commands[name]
    for each in getattr(command, "commands", {name: command}).values():
        assert [one.name for one in each.params if one.param_type_name == "option" and not one.help] == []


def test_the_package_exports_the_use_cases_themselves():
    assert paraphrase.diff is diff.diff
    assert all(getattr(paraphrase, name).__doc__ for name in paraphrase.__all__)
    assert paraphrase.dedupe.__name__ == "dedupe" and "kept_only:" in paraphrase.dedupe.__doc__


def test_every_route_describes_its_answer_and_none_names_a_place_to_connect_to():
    described = create_api().openapi()
    for route in (route for path in described["paths"].values() for route in path.values()):
        if "204" not in route["responses"]:
            assert "$ref" in route["responses"]["200"]["content"]["application/json"]["schema"]
    assert '"cluster"' not in json.dumps(described)


def test_a_crash_exits_2(cli, monkeypatch):
    monkeypatch.setattr(diff, "current_workspace", lambda: 1 / 0)
    result = cli("diff", __file__, __file__)
    assert (result.code, "unexpected" in result.err) == (2, True)
