import json

import pytest

from paraphrase import users
from paraphrase.api.users import choose_name, chosen_name
from paraphrase.errors import InputError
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
    add(cli, "Ada")
    old = add(cli, "Ben")
    assert "already has a link. Replace it with `paraphrase users link" in cli("users", "add", "Ben").err
    assert cli("users", "remove", "Ben").code == 0
    assert all("no user named" in cli("users", verb, "Ben").err for verb in ("remove", "link"))
    new = add(cli, "Ben")
    assert (store.users.with_key(key(old)), store.users.with_key(key(new))) == (None, ("Ben", "annotator"))


def test_an_owner_who_replaces_a_lost_link_is_still_an_owner(store, cli):
    old, _ = add(cli, "Ada"), add(cli, "Ben")
    new = json.loads(cli("users", "link", "Ada", "--json").out)
    assert (store.users.with_key(key(old)), store.users.with_key(key(new))) == (None, ("Ada", "owner"))


def test_the_last_owner_is_neither_removed_nor_made_an_annotator(store, cli):
    ada, ben = add(cli, "Ada"), add(cli, "Ben")
    for arguments in ["remove", "Ada"], ["role", "Ada", "annotator"]:
        refused = cli("users", *arguments)
        assert (refused.code, "only owner" in refused.err, "users link" in refused.err) == (2, True, True)
        assert store.users.with_key(key(ada)) == ("Ada", "owner")
    assert [cli("users", "role", "Ben", "owner").code, cli("users", "remove", "Ada").code] == [0, 0]
    assert store.users.active() == [store.users.with_key(key(ben))] == [("Ben", "owner")]


def test_python_does_what_the_commands_do(workspace):
    for name in "Ada", "Ben":
        users.add(name)
    link = users.replace_link("Ben", port=9000).link
    assert users.change_role("Ben", "owner") == workspace.store.users.with_key(link.partition(":9000/?key=")[2])
    users.remove("Ada")
    with pytest.raises(InputError, match="no role 'admin'"):
        users.add("Cy", "admin")
    assert users.active() == [("Ben", "owner")]


def test_standard_output_is_the_link_at_the_public_address(cli, monkeypatch):
    monkeypatch.setenv("PARAPHRASE_PUBLIC_URL", "https://Paraphrase.example.org/")
    (line,) = cli("users", "add", "Ada").out.splitlines()
    assert line.startswith("https://paraphrase.example.org/?key=")


@pytest.mark.parametrize("name", ["", " Ada", "two\nlines", "x" * 1_000])
def test_a_bad_name_is_refused(cli, name):
    assert cli("users", "add", name).code == 2


def test_only_the_first_browser_goes_by_the_accounts_name(workspace, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    names = [chosen_name(workspace, browser) for browser in ("first", "second", "first")]
    choose_name(workspace, "second", " Ben ")
    assert [*names, chosen_name(workspace, "second")] == ["ada", None, "ada", "Ben"]
