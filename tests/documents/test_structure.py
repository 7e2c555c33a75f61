"""What a document's structure decides. The scorer here passes every pair, so whatever is raised is raised by rule."""

import pytest

from tests.documents.fakes import SameWords, diff

TABLE = "| Plan | Storage | SSO |\n|---|---|---|\n| Free | 5 GB | No |\n| Team | 100 GB | Yes |\n"
DOSES = "## Adults\n\nTake two tablets.\n\n## Children\n\nTake one tablet.\n"
STEPS = "Upgrade it like this:\n\n1. Back up the data.\n2. Run the migration.\n3. Restart the server.\n"


def raised(a, b, scorer=None):
    result = diff(a, b, scorer or SameWords(otherwise=0.99))
    assert diff(b, a, scorer or SameWords(otherwise=0.99)).outcome == result.outcome
    assert bool(result.differences) != result.same
    return [(piece.status, piece.outcome, *piece.reasons) for piece in result.pieces if not piece.same]


def swapped(text, one, other):
    return other.join(part.replace(other, one) for part in text.split(one))


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("```\nrsync --dry-run a b\n```", "```sh\nrsync --delete a b\n```", "`--dry-run` became `--delete`."),
        ("Run:\n\n    rsync -n a b", "Run:\n\n    rsync a b", "`-n` was dropped."),
        ("Run `git branch -d`.", "Run `git branch -D`.", "`git branch -d` became `git branch -D`."),
        ("Run `rm -r .`", "Run `rm -r`", "`rm -r .` became `rm -r`."),
        ("Copy `a` to `b`.", "Copy `b` to `a`.", "`a` changed places with b."),
        ("See [it](/v2).", "See [it](/v3).", "The link to /v2 became /v3."),
        ("See [it][x].\n\n[x]: /v2", "See [it][x].\n\n[x]: /V2", "The link to /v2 became /V2."),
        ("![](old.png)", "![](new.png)", "The link to old.png became new.png."),
        ("- [x] Encrypted", "- [ ] Encrypted", "A box was unticked."),
        ("Consent: ☐ Yes ☒ No", "Consent: ☐ Yes ☐ No", "A box was unticked."),
        (TABLE, TABLE.replace("Yes", "No"), "Team, SSO: Yes became No."),
        (TABLE.replace("Yes", "✅"), TABLE.replace("Yes", "❌"), "Team, SSO: ✅ became ❌."),
        (TABLE.replace("Yes", "★★"), TABLE.replace("Yes", "★"), "Team, SSO: ★★ became ★."),
    ],
)
def test_a_literal_that_changes_is_a_sure_difference(a, b, reason):
    assert raised(a, b) == [("changed", "different", reason)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Run `make` now.", "Run make *now*."),
        ("See [it](https://Example.com/v2).", "See [it][1].\n\n[1]: https://example.com/v2"),
        ("```sh\nif x:\n    y\n```", "~~~\n  if x:\n\n      y  \n~~~"),
        (TABLE, "SSO|Plan|Storage\n:-:|-|-\nYes|Team|100 GB\nNo|Free|5 GB"),
        (TABLE, TABLE.replace("Yes", "✅").replace("No", "❌")),
        (DOSES, "Children\nTake one tablet.\n\nAdults\nTake two tablets."),
        (DOSES, DOSES.replace("## Children", "### Children")),
        (STEPS, STEPS.replace("2.", "1.").replace("3.", "1.")),
        (STEPS, STEPS.replace("1.", "(a)").replace("2.", "(b)").replace("3.", "(c)")),
        ("Bring:\n- a towel\n- a lock\n  - and its key", "Bring:\n* a lock\n  * and its key\n* a towel"),
        ("Pay now.", "Pay now. ~~Or later.~~"),
    ],
)
def test_layout_is_no_difference_and_needs_no_model(a, b):
    scorer = SameWords()
    assert (raised(a, b, scorer), scorer.asked) == ([], [])


def test_a_disputed_label_passes_nothing_and_excuses_no_difference():
    result = diff("Run `ls`. Dogs are welcome.", "Run `rm`. The dogs are welcome.")
    disputed = result.settled({piece.pair.key(): None for piece in result.pieces})
    assert [piece.outcome for piece in disputed.pieces] == ["different", "unsure"]


def test_an_emptied_cell_counts():
    assert raised(TABLE, TABLE.replace("Yes", "")) == [("dropped", "different", "Team, SSO: Yes was dropped.")]


def test_a_cell_is_judged_with_its_row_and_column():
    scorer = SameWords()
    result = diff(TABLE, TABLE.replace("100", "200"), scorer)
    assert scorer.asked == [("Team, Storage: 100 GB", "Team, Storage: 200 GB")]
    assert [piece.reasons for piece in result.worst_first] == [("Team, Storage: 100 GB became 200 GB.",)]


def test_two_columns_that_change_names_change_every_row():
    table = "| Feature | Free | Paid |\n|-|-|-|\n| Backups | No | Yes |\n"
    assert [reason for *_, reason in raised(table, swapped(table, "Free", "Paid"))] == [
        "Backups, Free: No became Yes.",
        "Backups, Paid: Yes became No.",
    ]


@pytest.mark.parametrize(("document", "name"), [(TABLE, "Storage"), (DOSES + "Drink water.", "Children")])
def test_a_renamed_heading_or_column_is_judged_once(document, name):
    scorer = SameWords()
    result = diff(document, document.replace(name, "Other"), scorer)
    assert len(scorer.asked) == 1 and [piece.status for piece in result.worst_first] == ["changed"]


@pytest.mark.parametrize(
    "document",
    [
        DOSES,
        DOSES.replace("## ", ""),
        DOSES.replace("## Adults", "**Adults**").replace("## Children", "**Children**"),
        DOSES.replace("## Adults", "1. Adults").replace("## Children", "2. Children"),
        DOSES.replace("## Adults", "1. Adults.").replace("## Children", "2. Children."),
        "1. Adults\n1.1 Take two tablets.\n2. Children\n2.1 Take one tablet.",
        "Adults\nTake two tablets.\nDrink a full glass of water with them.\nChildren\nTake one tablet.",
        "- Adults\n  - Take two tablets.\n- Children\n  - Take one tablet.",
        "<h2>Adults</h2><p>Take two tablets.</p><h2>Children</h2><p>Take one tablet.</p>",
    ],
)
def test_a_sentence_belongs_to_its_heading(document):
    assert raised(document, swapped(document, "two tablets", "one tablet")) == [
        ("moved", "different", "It stood under “Adults” and now stands under “Children”."),
        ("moved", "different", "It stood under “Children” and now stands under “Adults”."),
    ]


def test_an_item_belongs_to_what_introduces_its_list():
    rules = "You may:\n- park\n- smoke\n\nYou must not:\n- litter\n"
    assert raised(rules, rules.replace("- smoke\n", "") + "- smoke") == [
        ("moved", "different", "It stood under “You may:” and now stands under “You must not:”.")
    ]


def test_a_section_that_moves_is_reported_once():
    part = "### Driving\n\nDo not drive. Rest for an hour.\n\n"
    (found,) = raised(DOSES.replace("## Children", part + "## Children"), DOSES + part)
    assert found == ("moved", "different", "It stood under “Adults” and now stands under “Children”.")


def test_a_long_sentence_that_took_a_headings_place_is_no_heading():
    a = "Pay weekly.\n\n## Adults\n\nRest well. Take two tablets."
    b = "Pay weekly. Take two tablets. Adults who work at night may find that it is hard to sleep by day. Rest well."
    assert not any("Adults who work" in reason for _, _, *reasons in raised(a, b) for reason in reasons)


def test_a_move_names_the_heading_right_above_even_if_it_is_new():
    *_, (_, _, reason) = raised(DOSES + "Rest well.", DOSES.replace("## Ch", "## Driving\n\nRest well.\n\n## Ch"))
    assert reason == "It stood under “Children” and now stands under “Driving”."


def test_a_new_heading_moves_nothing():
    assert raised(DOSES + "Drink water.", DOSES + "## Also\nDrink water.") == [("added", "different")]


def test_steps_out_of_order_are_unsure():
    moved = "Upgrade it like this:\n\n1. Run the migration.\n2. Restart the server.\n3. Back up the data.\n"
    assert raised(STEPS, moved) == [("moved", "unsure", "Step 1 became step 3.")]


def test_the_last_step_is_no_heading_of_what_follows():
    steps = STEPS.replace(".\n", "\n") + "\nIt takes an hour."
    assert "different" not in [
        each[1] for each in raised(steps, swapped(steps, "Run the migration", "Restart the server"))
    ]


def test_a_new_step_renumbers_nothing():
    assert raised(STEPS, STEPS.replace("3.", "3. Wait a while.\n4.")) == [("added", "different")]


def test_clauses_with_new_numbers_are_unsure_once():
    clauses = "4.1 Rent is due weekly.\n4.2 Pets need consent.\n"
    assert raised(clauses, clauses.replace("4.", "5.")) == [("moved", "unsure", "Its number was 4.1 and is now 5.1.")]


def test_lines_of_code_keep_their_order_and_their_indentation():
    assert raised("```\ncd tmp\nrm *\n```", "```\nrm *\ncd tmp\n```")[0][:2] == ("moved", "different")
    assert raised("```\nif x:\n  a\n  b\n```", "```\nif x:\n  a\nb\n```")[0][:2] == ("unsure", "unsure")


def test_a_link_that_comes_or_goes_is_unsure():
    assert raised("See the terms.", "See [the terms](/t).") == [("unsure", "unsure", "The link to /t was added.")]


@pytest.mark.parametrize(
    ("document", "one", "other"),
    [
        ("Can I cancel? Yes. Can I get a refund? No.", "Yes", "No"),
        ("Ada runs the shop. She has a key. Eve does the books. She works alone.", "has a key", "works alone"),
        ("Ada runs the shop. The yearly pay is £5. Eve does the books. The yearly pay is £3.", "£5", "£3"),
        ("Returns are free. Except in May. Delivery is free. Bags cost £1.", "Except in May", "Bags cost £1"),
        ("Returns are free. This offer ends. Delivery is free. Bags cost £1.", "This offer ends", "Bags cost £1"),
        ("Warning:\nThe lid is hot.\n\nGrip it firmly.", "The lid is hot", "Grip it firmly"),
        ("Buyer\nAda Lovelace\nSeller\nEve Online", "Ada Lovelace", "Eve Online"),
    ],
)
def test_sentences_that_lean_on_their_neighbours_cannot_change_places(document, one, other):
    assert {found[:2] for found in raised(document, swapped(document, one, other))} == {("moved", "unsure")}


@pytest.mark.parametrize(
    ("a", "b", "other_b"),
    [
        ("See [it](/v2).", "See [it](/v3).", "See [it](/v4)."),
        ("Pay now.", "Pay now. Thank you.", "Pay now. Or else."),
        (TABLE, TABLE.replace("Yes", "No"), TABLE.replace("No", "Yes")),
        (
            STEPS,
            swapped(STEPS, "Back up the data", "Run the migration"),
            swapped(STEPS, "Back up the data", "Restart the server"),
        ),
    ],
)
def test_a_label_settles_its_own_piece_and_no_other(a, b, other_b):
    labels = {piece.pair.checked().key(): 1 for piece in diff(a, b).worst_first}
    assert not diff(a, b).same and diff(a, b).settled(labels).same
    assert not diff(a, other_b).settled(labels).same
