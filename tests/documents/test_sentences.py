import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.documents.sentences import LONGEST_SENTENCE, joined, split

PROSE = [
    "Dr. Patel of St. Mary's saw the well-known tenant on 3 Jan. 2025 at 5 p.m. and charged £80.50 for the visit.",
    "The rent, which Acme Inc. collects for J. K. Rowling, has not risen since 2020.",
    "300 others pay approx. 5 euros, e.g. for keys, as sec. 4.2 and Fig. 3 show.",
    "Is it due on Friday?",
    "Do not exceed 2 g.",
    "See www.example.com for the rest.",
]


def texts(document):
    return [sentence.text for sentence in split(document)]


def test_abbreviations_initials_and_decimals_end_no_sentence():
    assert texts(" ".join(PROSE)) == PROSE


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "  \n", "\n> ", "\n    "])
def test_wrapping_at_any_width_changes_no_sentence(line_end):
    for width in range(40, 121):
        assert texts(line_end + line_end.join(textwrap.wrap(" ".join(PROSE), width))) == PROSE, width


@pytest.mark.parametrize(
    "document",
    [
        "# Refunds\nYou will need:\n- A receipt\n- The box\n\nWe pay in 5 days.",
        "Refunds\n=======\n\nYou will need:\n\n1. A **receipt**\n2. The _box_\n\n---\nWe pay in `5` days.\n",
        "\ufeff**Refunds**\r\n\r\nYou will need:\r\n•\tA receipt\r\n•\tThe box\r\n\r\nWe pay  in 5\xa0days.",
        "Refunds\nYou will need:\nA receipt\nThe box\nWe pay in 5 days.",
        "## 1. Refunds\n4.1 You will need:\n  (a) A receipt\n  (b) The\n      box\n4.2 We pay in 5 days.",
        "> Refunds\n>\n> You will need:\n> iv. A receipt\n> v. The box\n```text\nWe pay in 5 days.\n```",
    ],
)
def test_headings_and_items_are_sentences_without_their_marks(document):
    assert texts(document) == ["Refunds", "You will need:", "A receipt", "The box", "We pay in 5 days."]


@pytest.mark.parametrize(
    ("document", "kept"),
    [
        ("The fee that every member owes each year is\n80. It is due in May.", "is 80."),
        ("1.5 GB of data\n1.6 GB of storage", "1.5 GB"),
        ("2.5 Litre engine", "2.5 Litre"),
        ("> 65 years: halve the dose", "> 65"),
        ("-5 degrees is the limit", "-5"),
        ("The area is 2*3*4 and snake_case_name", "2*3*4 and snake_case_name"),
        ("1984. That was the year.", "1984."),
        ("Write to <your manager> today.", "<your manager>"),
        ("Pay now. <!-- unless waived -->", "unless waived"),
        ("| Plan | Price |\n|---|---|\n| Basic | £8 | a month |", "a month"),
        ("Pay now.\n\n[terms]: https://example.com/v2", "https://example.com/v2"),
        ("```sh title=prod.sh\nls\n```", "title=prod.sh"),
        ("Fish &amp; chips \\* 2", "Fish & chips * 2"),
        ("It costs 5 ∯ 3 ♨. That is all.", "5 ∯ 3 ♨."),
    ],
)
def test_what_only_looks_like_layout_is_kept(document, kept):
    assert any(kept in text for text in texts(document))


def test_wrapping_makes_no_list_of_the_numbers_within_a_sentence():
    clause = [
        "The tenant may stay if (a) the rent is paid, (b) the rooms are clean and (c) no notice came under section 7.",
        "(The agent gives any such notice.)",
        "Then the lease runs on.",
    ]
    for width in range(40, 121):
        assert texts(f"{textwrap.fill(' '.join(clause), width)}\n\n8. Go.\n9. Pay.") == [*clause, "Go.", "Pay."], width


def test_a_paragraph_that_is_indented_among_code_is_prose():
    notice = '"Works" means the patent(s) and designs\n    that section 2.1(b) lists, and no others.'
    kinds = [each.kind for each in split(f"Add:\n\n    <name>\n\n    {notice}\n\n    Done here")]
    assert kinds == ["prose", "code", "prose", "code"]


def test_other_scripts_have_their_own_stops():
    assert texts("今日は雨です。明日は晴れ！本当？") == ["今日は雨です。", "明日は晴れ！", "本当？"]


def test_an_unclosed_citation_takes_no_time():
    assert texts("It was shown.[" + "111 " * 100 + "and so on. The end.")[-1] == "The end."


def test_an_edit_to_text_without_stops_moves_no_distant_cut():
    words = [f"word{n}" for n in range(1500)]
    before, after = texts(" ".join(words)), texts(" ".join([*words[:40], "not", *words[40:]]))
    assert max(map(len, before)) <= LONGEST_SENTENCE and " ".join(before).split() == words
    assert len(before) > 10 and len({*before} - {*after}) <= 2


def test_quotes_and_a_last_stop_do_not_change_a_wording():
    assert {sentence.wording for sentence in split('It’s “on”.\n\n- It\'s "on"')} == {'It\'s "on"'}


def test_joined_items_read_as_running_text():
    assert joined(split("# Refunds\nBring:\n- a receipt\n- the box")).text == "Refunds. Bring: a receipt, the box"


def test_a_lone_bullet_belongs_to_the_line_below():
    assert texts("The plan includes:\n•\nfree delivery") == ["The plan includes:", "free delivery"]


def test_blanks_and_leaders_have_one_length_and_end_their_lines():
    form = "Name: {0}\nstreet: {0} Town: {0}\n\nRefunds {1} 4\nreturns{1}12"
    expected = ["Name: ___", "street: ___ Town: ___", "Refunds … 4", "returns … 12"]
    assert texts(form.format("_" * 60, "." * 70)) == texts(form.format("_" * 9, ". " * 8)) == expected


@pytest.mark.parametrize("struck", ["~~not~~", "<del>not</del>", "<s>not `x` [at all](https://example.com)</s>"])
def test_struck_text_is_left_out(struck):
    (sentence,) = split(f"It is {struck} free.")
    assert (sentence.text, sentence.verbatims) == ("It is free.", [])


@pytest.mark.parametrize(
    "document",
    [
        "Read it. Run `ls -l` as [the guide](https://example.com/v2) says. Stop.",
        "Read it. Run `ls -l` as [the guide][1] says. Stop.\n\n[1]: https://example.com/v2",
        'Read it. Run `ls -l` as <a class="x" href="https://example.com/v2">the guide</a> says. Stop.',
    ],
)
def test_code_and_targets_stay_with_their_sentence(document):
    assert [(each.text, [found.text for found in each.verbatims]) for each in split(document)] == [
        ("Read it.", []),
        ("Run ls -l as the guide says.", ["ls -l", "https://example.com/v2"]),
        ("Stop.", []),
    ]


@pytest.mark.parametrize(
    ("indented", "kind"),
    [
        ("git push origin main", "code"),
        ("SELECT name FROM users;", "code"),
        ("The tenant shall pay the rent.", "prose"),
        ("(a) the tenant pays;", "prose"),
    ],
)
def test_an_indented_block_is_code_unless_it_reads_as_prose(indented, kind):
    assert split(f"Then:\n\n    {indented}")[-1].kind == kind


MARKS = [*'\n\n\n\r\t .!?*_-#>|`[]()<\\"\x1c\u200b。…•', "2. ", "- ", ". ", "```", "](", "]: ", "\n|-|-|\n", "    "]


@given(st.lists(st.sampled_from([*MARKS, *[None] * 8]), max_size=60))
def test_no_word_is_lost_and_each_is_at_its_own_offset(parts):
    document = "".join(part or f"Wörd{n}ß" for n, part in enumerate(parts))
    sentences = split(document)
    found = [pair for each in sentences for pair in zip(each.text, each.words.places, strict=True)]
    assert all(document[place] == character for character, place in found if character in "Wöß")
    kept = " ".join(each.text for sentence in sentences for each in (sentence, *sentence.verbatims))
    unfenced = re.sub(r"``` *[\w+-]*", "", document)
    assert set(re.findall(r"Wörd\d+ß", unfenced)) <= set(re.findall(r"Wörd\d+ß", kept))


@pytest.mark.parametrize("text", ['It has "no chance of escape. " .', "He wrote that it worked . ''"])
def test_closing_marks_after_a_space_are_no_sentence(text):
    assert texts(text) == [text]
