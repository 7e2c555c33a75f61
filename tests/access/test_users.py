import json

import pytest

from paraphrase.store import schema


def add(cli, *arguments):
    return json.loads(cli("users", "add", *arguments, "--json").out)


def key(user):
    return user["link"].partition("/?key=")[2]


def test_the_first_user_is_an_owner_and_later_ones_annotators(store, cli):
    for arguments in ["Ada"], ["Ben"], ["Cy", "--role", "owner"]:
        add(cli, *arguments)
    listed = json.loads(cli("users", "list", "--json").out)
    assert [(user["name"], user["role"]) for user in listed] == [
        ("Ada", "owner"),
        ("Ben", "annotator"),
        ("Cy", "owner"),
    ]


def test_a_key_is_stored_only_as_a_hash_which_is_no_key(store, cli):
    ada = add(cli, "Ada")
    with store.database.read() as connection:
        row = connection.execute(schema.users.select()).one()
    assert len(key(ada)) >= 43
    assert key(ada) not in str(row)
    assert store.users.with_key(key(ada)) == ("Ada", "owner")
    assert [store.users.with_key(guess) for guess in (row.key_hash, "", "\0\udcff")] == [None] * 3


def test_a_removed_key_stays_dead_when_the_person_is_added_again(store, cli):
    old = add(cli, "Ada")
    assert "already has a link" in cli("users", "add", "Ada").err
    assert cli("users", "remove", "Ada").code == 0
    assert "no user named" in cli("users", "remove", "Ada").err
    new = add(cli, "Ada")
    assert (store.users.with_key(key(old)), store.users.with_key(key(new))) == (None, ("Ada", "owner"))


def test_standard_output_is_the_link_at_the_public_address(cli, monkeypatch):
    monkeypatch.setenv("PARAPHRASE_PUBLIC_URL", "https://Paraphrase.example.org/")
    (line,) = cli("users", "add", "Ada").out.splitlines()
    assert line.startswith("https://paraphrase.example.org/?key=")


@pytest.mark.parametrize("name", ["", " Ada", "two\nlines", "x" * 1_000])
def test_a_bad_name_is_refused(cli, name):
    assert cli("users", "add", name).code == 2
