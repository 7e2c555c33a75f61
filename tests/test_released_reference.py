"""What the first release's docs/reference.md made public. The options and keys are those that its code gave."""

import json
import shlex
import shutil

import pytest
import typer

import paraphrase
from paraphrase.cli import application
from tests.support import CASES

READING = "--a --b --label --positive-from --sheet --header --no-header"
OPTIONS = {
    "serve": "--host --port",
    "compare": "--json",
    "score": "--scorer --output --cluster --json --a --b --sheet --header --no-header",
    "evaluate": f"--scorer --split --threshold --against --fresh --json {READING}",
    "mine": "--top --groups --project --judge --scorer --json --column --sheet --header --no-header",
    "import": f"--project --annotator --json {READING}",
    "export": "--project --format --output --events --json",
    "train": "--project --recipe --resume --from-base --seed --vectors --json",
    "models export": "--json",
    "models rollback": "--json",
    "wiki remove": "",
    "users add": "--role --port --json",
}
KEYS = {  # in an order in which they can be run
    "score pairs.csv --scorer tfidf": "a b score paraphrase cause line label",
    "evaluate pairs.csv --scorer tfidf --against tfidf": "scorer signature pairs positives threshold accuracy "
    "precision recall f1 auc calibration_error intervals confusion pearson unlabelled always_yes topics rejected "
    "slices against paired",
    "import pairs.csv --project tickets": "project added duplicates labels conflicts rejected",
    "export --project tickets": "a b label",
    "export --project tickets --events": "a b annotator answer adjudication note reason seconds model probability "
    "held_out chosen_by_model created_at",
    "models list": "name active kind created seed base parent project recipe non_commercial scale offset threshold "
    "digest accuracy",
    "models promote general": "active",
    "data list": "name title bytes licence present",
    "wiki index dump.xml": "source articles",
    "wiki counts Paris Rome": "source articles a b both distance similarity basis",
    "users add Ada": "name role link",
    "users add Bo": "name role link",
    "users list": "name role",
    "users remove Bo": "name role",
    "backup today.zip": "file bytes",
    "restore today.zip": "file replaced",
}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_command_keeps_its_options(name):
    command = typer.main.get_command(application(name.split()[0]))
    for word in name.split():
        command = command.commands[word]
    assert set(OPTIONS[name].split()) <= {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}


def test_json_is_all_of_standard_output_and_keeps_its_keys(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "clean.csv", "pairs.csv")
    page = "<page><title>Cities</title><revision><text>Paris and Rome</text></revision></page>"
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{page}</mediawiki>", encoding="utf-8")
    for line, keys in KEYS.items():
        result = cli(*shlex.split(line), "--json")
        assert result.code == 0, (line, result.err)
        first, *_ = [json.loads(row) for row in result.out.splitlines()]
        assert set(keys.split()) <= set(first[0] if isinstance(first, list) else first), line


def test_the_python_calls_keep_their_answer_and_their_message():
    pairs = [("The shop is open.", "The shop is open!"), ("The shop is open.", "Rain fell.")]
    assert paraphrase.score(pairs, scorer="tfidf").round(2).tolist() == [1.0, 0.0]
    with pytest.raises(paraphrase.errors.InputError) as refusal:
        paraphrase.score([("Only one side", "")])
    assert str(refusal.value) == "pairs[0]: The second sentence is empty. Give two texts of 1 to 2,000 characters each."


@pytest.mark.parametrize("command", ["users list", "serve"])
def test_a_wrong_setting_exits_2_with_one_message(cli, monkeypatch, command):
    monkeypatch.setenv("PARAPHRASE_PRECISION", "int4")
    result = cli(*command.split())
    assert (result.code, result.out) == (2, "")
    assert result.err == "PARAPHRASE_PRECISION cannot be 'int4'. Input should be 'int8' or 'fp32'.\n"
