import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.documents.sentences import split
from tests.documents.fakes import BagOfWords, SameWords, diff

ORIGINAL = "Rent costs £80 weekly. Pets need consent. Keys stay downstairs. Boilers get serviced yearly."
REWORDED = "Weekly rent costs £80. Consent pets need. Downstairs keys stay. Yearly boilers get serviced."


def rows(result):
    return [(piece.status, [each.text for each in piece.a], [each.text for each in piece.b]) for piece in result.pieces]


def test_sentences_are_matched_when_merged_split_and_moved():
    a = "Rent costs £80. Pets need consent, and keys stay downstairs. Boilers get serviced. Bins go out. Guests sign."
    b = "Guests sign. Keys stay downstairs. Bins go out and rent costs £80. Serviced boilers get. Pets need consent."
    assert rows(diff(a, b)) == [
        ("reworded", ["Rent costs £80.", "Bins go out."], ["Bins go out and rent costs £80."]),
        ("reworded", ["Pets need consent, and keys stay downstairs."], ["Keys stay downstairs.", "Pets need consent."]),
        ("reworded", ["Boilers get serviced."], ["Serviced boilers get."]),
        ("identical", ["Guests sign."], ["Guests sign."]),
    ]


def test_what_only_one_side_has_is_added_or_dropped_where_it_stands():
    result = diff(ORIGINAL, "Smoking ends tenancies. Rent costs £80 weekly. Pets need consent. Keys stay downstairs.")
    assert [piece.status for piece in result.pieces] == ["added", "identical", "identical", "identical", "dropped"]
    assert [(each.kind, each.a, each.b, each.a_span, each.b_span) for each in result.differences] == [
        ("added", None, "Smoking ends tenancies.", None, (0, 23)),
        ("dropped", "Boilers get serviced yearly.", None, (64, 92), None),
    ]


def test_a_change_is_placed_in_the_document_as_it_was_saved():
    b = "\r\n- Consent pets need 😀\r\n- Rent\r\n  costs **£180** weekly\r\n- Keys stay downstairs\r\n"
    (found,) = diff(ORIGINAL, b + "- Boilers get serviced yearly").differences
    assert found.kind == "number" and "80" in found.a and "180" in found.b
    assert (ORIGINAL[slice(*found.a_span)], b[slice(*found.b_span)]) == (found.a, found.b)


def test_edits_are_marked_word_for_word_and_only_a_lone_one_is_blamed():
    (piece,) = diff("Keys stay downstairs by day.", "Keys stay upstairs\nby day.").pieces
    assert piece.b[0].cut_at(dict.fromkeys(piece.changed_words[1], "new"))[1:] == [
        ("upstairs", "new"),
        (" by day.", ""),
    ]
    assert piece.explanations == ("“downstairs” became “upstairs”.",)
    (piece,) = diff("Keys stay downstairs by day.", "Cards stay upstairs by night.").pieces
    assert piece.explanations == ("The model gives this rewording a score of 0.01.",)


def test_a_sentence_replaced_by_an_unlike_one_is_one_change():
    result = diff(ORIGINAL, ORIGINAL.replace("Pets need consent.", "Animals forbidden."))
    assert rows(result)[1] == ("changed", ["Pets need consent."], ["Animals forbidden."])
    assert len(result.pieces) == 4


def test_a_detail_that_moves_to_the_next_sentence_is_a_doubt_and_one_that_vanishes_a_difference():
    a = "Boats leave from Dover hourly. Tickets cost eight pounds."
    assert diff(a, "Boats leave hourly. From Dover, tickets cost eight pounds.").outcome == "unsure"
    assert diff(a, "Boats leave hourly. Tickets cost eight pounds, from there.").outcome == "different"


def test_a_pronoun_is_read_with_all_that_stands_between_it_and_the_name():
    scorer = SameWords(otherwise=0.7)
    diff(
        "Ada insures goods. Eve mends roofs. Ada pays tax.",
        "Goods get insured by Ada. Roofs get mended by Eve. She pays tax.",
        scorer,
    )
    (in_context,) = (pair for pair in scorer.asked if "She" in pair.b and "Ada" in pair.b)
    assert "Eve" in in_context.b


def test_a_pronoun_that_may_stand_for_the_missing_word_is_a_doubt_and_excuses_nothing_else():
    (piece,) = diff("Keep bleach cool. Never drink bleach.", "Keep bleach cool. Never drink it.").worst_first
    assert (piece.outcome, piece.reasons) == ("unsure", ("“it” may stand for “bleach”.",))
    assert diff("Never drink bleach.", "Always drink it.").outcome == "different"


def test_a_short_sentence_is_read_with_the_long_one_that_took_it_in():
    result = diff("Rent costs £80 weekly. It is due. Pets need consent.", "Rent due costs £80. Pets need consent.")
    assert rows(result)[0][1:] == (["Rent costs £80 weekly.", "It is due."], ["Rent due costs £80."])


def test_a_distant_new_sentence_on_the_same_subject_is_added_and_not_merged():
    rest, new = " ".join(clauses(8)), "Owners walking dogs outdoors carry bags."
    result = diff(f"Owners keep dogs leashed indoors near children and food. {rest}", f"Leash dogs. {rest} {new}")
    assert rows(result)[-1] == ("added", [], [new])


def test_a_small_edit_is_not_made_good_by_its_neighbour():
    a = "We ship goods by sea to Peru, Chile and Cuba each week. Chile levies duty."
    assert diff(a, a.replace(", Chile", "").replace("Chile levies duty", "Duty Chile levies")).outcome == "different"


@pytest.mark.parametrize("others", [ORIGINAL, REWORDED], ids=["alone", "among rewordings"])
def test_a_close_call_keeps_its_own_score(others):
    result = diff(ORIGINAL, others.replace("onsent", "ash"), SameWords(0.4))
    assert (result.outcome, result.score) == ("unsure", pytest.approx(0.4))


def clauses(count):
    return [f"Clause c{n}x binds p{n}y to t{n}z." for n in range(count)]


def test_identical_sentences_cost_nothing_wherever_they_stand():
    model, embed, a = SameWords(), BagOfWords(), clauses(300)
    assert diff(" ".join(a), "\n".join(random.Random(0).sample(a, 300)), model, embed).same
    assert (model.asked, embed.embedded) == ([], [])
    assert not diff(" ".join(a), " ".join(a).replace("t150z", "nothing"), model, embed).same
    assert (len(model.asked), embed.embedded) == (1, [])


def test_the_model_reads_each_reworded_sentence_once():
    model, a = SameWords(), clauses(200)
    assert diff(" ".join(a), " ".join(random.Random(0).sample(a, 200)).replace("Clause", "The clause"), model).same
    assert len(model.asked) == 200


SENTENCES = st.lists(st.sampled_from([s.text for s in split(f"{ORIGINAL} {REWORDED} No. Rent rises. ?")]), min_size=1)


@given(SENTENCES, SENTENCES)
def test_each_sentence_is_in_one_piece_and_a_verdict_of_different_has_a_reason(a, b):
    a, b = "\n\n".join(a), "\n\n".join(b)
    result = diff(a, b)
    for side, document in (("a", a), ("b", b)):
        spans = sorted((each.start, each.end) for piece in result.pieces for each in getattr(piece, side))
        assert spans == [sentence.span for sentence in split(document)]
    assert result.same == (not result.differences)
    assert diff(b, a).outcome == result.outcome
