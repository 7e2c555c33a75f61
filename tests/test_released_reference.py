"""What the manuals of the releases so far made public: their options, keys and examples."""

import doctest
import json
import shlex
import shutil

import pandas as pd
import pytest
import typer

import paraphrase
from paraphrase.cli import application
from tests.support import CASES, ROOT

READING = "--a --b --label --positive-from --sheet --header --no-header"
OPTIONS = {
    "serve": "--host --port",
    "compare": "--scorer --json",
    "diff": "--scorer --threshold --json",
    "dedupe": "--scorer --threshold --output --kept-only --keep --keep-highest --candidates --min-cosine --project "
    "--cluster --json --column --sheet --header --no-header",
    "match": "--against --top --scorer --threshold --output --candidates --cluster --json --column --against-column "
    "--sheet --against-sheet --header --no-header --against-header",
    "score": "--scorer --output --cluster --json --a --b --sheet --header --no-header",
    "evaluate": f"--scorer --split --threshold --against --fresh --same --json {READING}",
    "mine": "--top --groups --project --judge --scorer --json --column --sheet --header --no-header",
    "import": f"--project --annotator --same --replace --json {READING}",
    "export": "--project --format --output --events --json",
    "train": "--project --recipe --resume --base --from-base --seed --vectors --json",
    "models export": "--json",
    "models rollback": "--question --json",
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


@pytest.mark.slow
def test_the_released_python_examples_give_what_they_showed():
    failed, attempted = doctest.testfile(str(ROOT / "tests" / "released_examples.txt"), False, encoding="utf-8")
    assert attempted and not failed


RELEASED_COMMANDS = """
compare "Ada founded the firm." "The firm was founded by Ada." --json
diff draft.md draft.md
score pairs.csv --scorer tfidf --output scores.csv
score pairs.xlsx --output more-scores.csv
dedupe faq.xlsx --kept-only --output clean.xlsx
dedupe pairs.csv --column 1 --kept-only --output clean.csv
match faq.csv --against faq.csv --column text --output overlap.csv
match pairs.csv --column 1 --against pairs.csv --against-column 2
evaluate pairs.csv --against hybrid --json
import pairs.csv --project tickets
export --project tickets --format parquet --output tickets.parquet
mine questions.txt --groups
mine pairs.csv --column 1 --groups
wiki counts "Joseph Chamberlain" Birmingham --json
models list
users add Ada
backup today.zip
restore today.zip
"""


@pytest.mark.slow
def test_the_released_commands_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "clean.csv", "pairs.csv")
    pd.read_csv("pairs.csv").to_excel("pairs.xlsx", index=False)
    faq = pd.DataFrame({"text": ["Where is my order?", "Do you ship abroad?", "where is my order?"]})
    faq.to_excel("faq.xlsx", index=False)
    faq.to_csv("faq.csv", index=False)
    faq.to_csv("questions.txt", index=False, header=False)
    (tmp_path / "draft.md").write_text("Entry is £8.", encoding="utf-8")
    (tmp_path / "rewrite.md").write_text("It costs £18 to get in.", encoding="utf-8")
    for line in RELEASED_COMMANDS.strip().splitlines():
        result = cli(*shlex.split(line))
        assert result.code == 0, (line, result.err)
    assert cli("diff", "draft.md", "rewrite.md").code == 1
    assert (len(pd.read_excel("clean.xlsx", engine="openpyxl")), len(pd.read_parquet("tickets.parquet"))) == (2, 3)
