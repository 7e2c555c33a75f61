"""The steps between a pair and its verdict. The network is untrained, so each test sets what it will say."""

import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import paraphrase
from paraphrase.api.batching import Batcher, score_batched
from paraphrase.core.pair import Pair
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.scorers.edits import one_sided, small_edits
from paraphrase.scorers.limits import fit_unsure
from paraphrase.scorers.models import FIRST_ACTIVE, RECORD_FILE, SHIPPED, Model
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.transformer.scorer import Transformer
from paraphrase.text.embeddings import Embedder
from tests.documents.fakes import BagOfWords

FEE = Pair("A fee of £80 is due on arrival.", "On arrival, you pay a charge of £180.")
REPORTS = Pair("Acme shares rose 4% to $21.50 in New York.", "Shares of Acme gained 6% to $21.90 on Nasdaq.")
PLAIN = Pair("It is open.", "It is shut.")
GERMAN = Pair("Der Laden ist heute geöffnet.", "Das Geschäft hat heute offen.")
FOOTER = (
    "Thank you for contacting Acme support. Our team answers within two business days, Monday to Friday. Please do not "
    "include card numbers or passwords in your message. This message is confidential and is intended only for the "
    "person to whom it was sent."
)
seeded = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow], max_examples=80)


def logit(chance):
    return math.log(chance / (1 - chance))


@pytest.fixture
def scorer(tiny_model):
    """`scorer(question, says)`: the checks of that question's shipped model, on a network that always says this."""

    def build(question="point", says=0.99, **fields):
        checks = Model.read(SHIPPED[FIRST_ACTIVE[question]]).record.checks
        fields = {"question": question, "checks": checks, "unsure": (0.2, 0.9), "scale": 0.0} | fields
        return NeuralScorer(replace(tiny_model, record=replace(tiny_model.record, offset=logit(says), **fields)))

    return build


@pytest.fixture
def network(monkeypatch):
    """Put a chance for each pair, in the order read, into `answers`. It lists the pairs that it is `asked`."""

    def log_odds(self, pairs):
        log_odds.asked += pairs
        return np.array([logit(log_odds.answers.get(pair, 0.99)) for pair in pairs])

    log_odds.answers, log_odds.asked = {}, []
    monkeypatch.setattr(Transformer, "log_odds", log_odds)
    return log_odds


def verdict(scorer, pair):
    (found,) = scorer.judge([Pair(*pair)])
    return found


@pytest.mark.parametrize(
    ("says", "own", "saved_low", "saved_high", "given"),
    [
        (0.1, "different", "unsure", "different", "different"),
        (0.4, "unsure", "unsure", "unsure", "different"),
        (0.8, "unsure", "unsure", "unsure", "same"),
        (0.93, "same", "same", "unsure", "same"),
        (0.99, "same", "same", "same", "same"),
    ],
)
def test_a_saved_threshold_makes_nothing_sure_and_a_given_one_decides_alone(
    scorer, says, own, saved_low, saved_high, given
):
    changes = [{}, {"saved_threshold": 0.05}, {"saved_threshold": 0.95}, {"given_threshold": 0.6}]
    found = [verdict(replace(scorer(says=says), **change), PLAIN) for change in changes]
    assert [each.outcome for each in found] == [own, saved_low, saved_high, given]
    assert all(bool(each.reasons) != each.sure for each in found)


def test_the_checks_apply_at_a_given_threshold_too(scorer):
    assert verdict(replace(scorer(), given_threshold=0.05), FEE).outcome == "unsure"
    assert verdict(replace(scorer(), given_threshold=0.7), GERMAN).outcome == "unsure"


@pytest.mark.parametrize(
    ("pair", "point", "facts"),
    [
        (FEE, "different", "different"),
        (REPORTS, "unsure", "different"),
        (("It opens on Monday at 9 am.", "It opens on Tuesday at 10 am."), "different", "different"),
        (("The mayor announced the plan on Monday.", "The mayor unveiled the plan on Tuesday."), "unsure", "different"),
        (("It weighs 1.5 kg.", "It weighs 1,500 grams."), "same", "same"),
    ],
)
def test_a_conflict_decides_except_between_two_reports_of_one_point(scorer, pair, point, facts):
    outcomes = [verdict(scorer(question), pair).outcome for question in ("point", "facts", "request")]
    assert outcomes == [point, facts, facts]


def test_a_conflict_is_sure_even_where_its_cap_is_an_unsure_score(scorer):
    found = verdict(scorer(unsure=(0.01, 0.9)), FEE)
    assert (found.score, found.outcome, found.reasons) == (0.1, "different", ("£80 conflicts with £180.",))


def test_only_identical_texts_score_one(scorer):
    certain = scorer(says=1 - 1e-12)
    assert verdict(certain, ("caf\u00e9  open", "cafe\u0301 open")).score == 1
    assert verdict(certain, ("Due 2025-03-04.", "Due 4 March 2025.")).score < 1


def test_two_spellings_of_a_value_are_read_as_one(scorer):
    assert scorer().read(Pair("It weighs 1.5 kg.", "Its weight is 1,500 grams.")).a == "It weighs 1,500 grams."


def test_a_model_with_no_checks_keeps_its_own_scores(scorer):
    assert verdict(scorer(checks=None, unsure=None, says=0.6), REPORTS).outcome == "same"


@pytest.mark.parametrize("says", [0.01, 0.99])
def test_an_english_model_is_never_sure_of_another_language(scorer, says):
    found = verdict(scorer(says=says), GERMAN)
    assert not found.sure and "German" in found.reasons[0]


@pytest.mark.parametrize("pair", [("The sign reads 𓀀 here.", "The sign reads 𓀁 here."), ("👍", "👍👍"), ("?", "!")])
def test_what_a_model_cannot_read_is_never_surely_the_same(scorer, pair):
    assert verdict(scorer("request"), pair).outcome == "unsure"


@pytest.mark.parametrize("between", [" ", "\n", "\n\n-- \n"])
@pytest.mark.parametrize("requests", [("Cancel my account.", "Where is my refund?"), ("cancel it", "refund pls")])
def test_a_shared_footer_is_set_aside_under_intent(scorer, requests, between):
    read = scorer("request").read(Pair(*(request + between + FOOTER for request in requests)))
    assert all(text.startswith(request) and len(text) < 70 for text, request in zip(read, requests, strict=True))


def test_a_short_shared_sentence_stays_under_intent(scorer):
    pair = Pair("I was charged twice. Can you help?", "I was charged twice. Please look into it.")
    assert scorer("request").read(pair) == pair


def test_a_ticket_is_not_surely_the_same_as_its_bare_footer(scorer):
    found = verdict(scorer("request"), (FOOTER, f"Close my account. {FOOTER}"))
    assert (found.outcome, found.reasons) == ("unsure", ("Only one text has “Close my account.”.",))


@pytest.mark.parametrize(
    ("whole", "window", "outcome", "reasons"),
    [
        (0.99, 0.99, "same", ()),
        (0.99, 0.1, "unsure", ("“purchase” may not mean “use”.",)),
        (0.4, 0.3, "unsure", ("“purchase” may not mean “use”.",)),
        (0.4, 0.01, "different", ("“purchase” differs from “use”.",)),
    ],
)
def test_a_small_edit_is_judged_in_a_window_and_in_its_sentence(scorer, network, whole, window, outcome, reasons):
    pair = Pair(*(f"These terms apply when you {verb} the service from a reseller." for verb in ("purchase", "use")))
    network.answers.update({pair: whole, Pair("when you purchase the service", "when you use the service"): window})
    found = verdict(scorer("facts", says=0.5, scale=1.0, orders="least"), pair)
    assert (found.outcome, found.reasons) == (outcome, reasons)


@pytest.mark.parametrize(
    ("a", "b", "window", "outcome"),
    [
        ("usage", "reasonable usage", 0.3, "different"),
        ("usage", "reasonable usage", 0.99, "unsure"),
        ("ability", "disability", 0.99, "unsure"),
        ("alpha builds", "preview builds", 0.3, "unsure"),
        ("buying", "purchasing", 0.8, "same"),
        ("projectws", "projects", 0.1, "same"),
    ],
)
def test_the_only_edit_to_a_sentence_is_held_to_a_higher_standard(scorer, network, a, b, window, outcome):
    pair = Pair(*(f"The rules on {words} in this policy apply to every member of the team." for words in (a, b)))
    network.answers.update({edit.window: window for edit in small_edits(pair)})
    assert verdict(scorer("facts", says=0.5, scale=1.0, orders="least"), pair).outcome == outcome


def test_a_word_that_stands_for_a_sign_is_not_the_only_edit():
    (edit,) = small_edits(Pair("Blood pressure was 120/80 at rest.", "Blood pressure was 120 over 80 at rest."))
    assert not edit.is_lone


def test_initials_stand_for_a_name_that_another_follows():
    assert one_sided(Pair("He taught in the U.S. and Zurich.", "He taught in the United States and Zurich.")) == []


def test_case_that_counts_is_never_surely_the_same(scorer):
    (verdict,) = scorer().judge([Pair("Add 1 t of salt.", "Add 1 T of salt.")])
    assert (verdict.sure, verdict.reasons) == (False, ("“t” may not mean “T”.",))


def test_rates_over_two_periods_are_not_surely_different(scorer):
    (verdict,) = scorer("facts", says=0.01).judge([Pair("The plan costs $10/mo.", "The plan costs $120/yr.")])
    assert not verdict.sure


def test_an_edit_beside_a_reordering_is_not_the_only_one():
    names = "Toronto Maple Leafs baseball team", "baseball club of Toronto Maple Leafs"
    pair = Pair(*(f"In the spring of that year he became one of the three owners of the {name}." for name in names))
    assert [edit.is_lone for edit in small_edits(pair)] in ([False], [False, False])


@pytest.mark.parametrize(
    "pair",
    [
        ("We keep your Personal Data, and logs.", "We keep your personal data and logs"),
        ("Send an e-mail to the owner today.", "Send email to an owner today."),
        ("On Monday the firm opened a new shop in town.", "The firm opened a new shop in town on Monday."),
        ("The dog barked all night.", "Nobody slept, because of the noise."),
    ],
)
def test_case_punctuation_moves_and_rewordings_are_not_small_edits(pair):
    assert small_edits(Pair(*pair)) == []


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("We do not sell to Cuba, Iran, Syria or Sudan.", "We do not sell to Cuba, Iran or Sudan.", ["Syria"]),
        ("Sales to Cuba, Syria and Iran are banned.", "We cannot sell to Iran or Cuba.", ["Syria"]),
        ("Bring a towel, a padlock and shoes.", "You need shoes and a towel.", ["padlock"]),
        (
            "Refunds are paid.",
            "Refunds are paid, provided the seal remains intact.",
            ["provided the seal remains intact"],
        ),
        ("The World Health Organization agreed.", "The WHO agreed.", []),
        ("Ada bought a car.", "Ada purchased an automobile.", []),
    ],
)
def test_a_name_an_item_or_a_clause_on_one_side_is_named_and_never_surely_the_same(scorer, a, b, words):
    assert one_sided(Pair(a, b)) == one_sided(Pair(b, a)) == words
    found = verdict(scorer("facts"), (a, b))
    assert found.outcome == ("unsure" if words else "same")
    assert all(f"“{each}”" in found.reasons[0] for each in words)


@pytest.mark.parametrize(("first", "orders_read", "score"), [(0.02, 1, 0.02), (0.5, 2, 0.3), (0.99, 2, 0.3)])
def test_the_second_order_is_read_only_if_the_first_leaves_it_open(scorer, network, first, orders_read, score):
    network.answers.update({PLAIN: first, PLAIN.swapped(): 0.3})
    least = scorer(says=0.5, scale=1.0, orders="least", both_orders=(0.05, 1.0))
    assert least.score([PLAIN, PLAIN.swapped()]) == pytest.approx([score, score])
    assert len(set(network.asked)) == orders_read


def test_a_low_cosine_settles_a_pair_without_the_network(scorer, network):
    vectors = {"x": [1, 0], "between": [0.6, 0.8], "far": [0, 1]}
    fields = {"cosine_weight": 2.0, "network_from": 0.3, "typical_log_odds": -4.0, "orders": "one"}
    network.answers[Pair("between", "x")] = 0.5
    pairs = [Pair("x", text) for text in ("between", "far")]
    scores = scorer("request", 0.5, scale=1.0, **fields).score(pairs, {k: np.array(v) for k, v in vectors.items()})
    assert list(map(logit, scores)) == pytest.approx([2 * 0.6, -4])
    assert network.asked == [("between", "x")]


@pytest.mark.parametrize("format", [1, 2])
def test_an_old_record_takes_the_checks_and_limits_of_its_questions_shipped_model(tiny_model, format):
    fields = {"format": format, "kind": "transformer", "created": "", "seed": 0, "base": "base"}
    (tiny_model.folder / RECORD_FILE).write_text(json.dumps(fields | ({"question": "facts"} if format == 2 else {})))
    old = Model.read(tiny_model.folder).record
    shipped = Model.read(SHIPPED["general-strict" if format == 2 else "general"]).record
    assert (old.checks, old.unsure, old.embedder) == (shipped.checks, shipped.unsure, "minilm")
    assert old.checks and old.unsure


def test_the_limits_keep_each_kind_of_sure_mistake_within_its_share():
    different, same = np.linspace(0, 0.98, 99), np.linspace(0.02, 1, 99)
    scores, labels = [*different, *same], [0] * 99 + [1] * 99
    assert fit_unsure(scores, labels, passed=0.05, refused=0.1) == (0.11, 0.9401)
    assert fit_unsure(labels, labels) == (0.5, 0.5)


def test_a_few_labels_can_widen_the_limits_but_not_narrow_them():
    assert fit_unsure([0.4, 0.6], [0, 1], start=(0.2, 0.9)) == (0.2, 0.9)
    assert fit_unsure([0.95, 0.1], [0, 1], start=(0.2, 0.9)) == (0.1, 0.9501)


def test_every_face_of_score_gives_the_reasons(tiny_model, workspace, cli, tmp_path, caplog):
    replace(tiny_model.record, scale=0.0, offset=5.0).write(tiny_model.folder)
    pairs, reason = [PLAIN, FEE, REPORTS], "£80 conflicts with £180."
    frame = paraphrase.judge(pairs)
    assert frame[["paraphrase", "sure"]].to_numpy().tolist() == [[True, True], [False, True], [True, False]]
    assert frame["reasons"].tolist()[:2] == [[], [reason]]
    assert paraphrase.score(pairs).tolist() == frame["score"].tolist()
    assert caplog.messages[-1].startswith(f"A difference capped 2 scores. pairs[1]: {reason} pairs[2]: ")

    (file := tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, ["ab", *pairs])), encoding="utf-8")
    result = cli("score", file, "--json")
    rows = list(map(json.loads, result.out.splitlines()))
    served = score_batched(workspace, Batcher(), pairs)
    for key in ("sure", "reasons"):
        assert [row[key] for row in rows] == getattr(served, key) == frame[key].tolist()
    assert f"line 3: {reason}" in result.err and "1 of 3 verdicts are unsure" in result.err
    assert served.warnings[0] == f"pairs[1]: {reason}"
    assert cli("score", file).out.splitlines()[2].endswith(f",1,{reason}")


def test_judge_keeps_a_frames_index_and_kind():
    import pandas as pd
    import polars as pl

    columns = {"a": ["A dog barks.", "Rain."], "b": ["A dog barks!", None]}
    frame = paraphrase.judge(pd.DataFrame(columns, index=[7, 3]), "tfidf", bad_rows="nan")
    assert frame["sure"].to_dict() == {7: True, 3: False} and math.isnan(frame["score"][3])
    assert paraphrase.judge(pl.DataFrame(columns), "tfidf", bad_rows="nan")["sure"].to_list() == [True, False]


def test_with_no_scorer_named_another_language_goes_to_multilingual(tiny_model, workspace, monkeypatch, caplog):
    monkeypatch.setitem(SHIPPED, "multilingual", tiny_model.folder.with_name("tiny-strict"))
    reasons = paraphrase.judge([PLAIN, GERMAN])["reasons"].tolist()
    assert "multilingual" not in " ".join(reasons[0])
    assert re.fullmatch(r"This looks like German, so multilingual judged it.*non-commercial.*", reasons[1][-1])
    assert paraphrase.score([PLAIN, GERMAN])[1] == paraphrase.score([GERMAN], "multilingual")[0]
    assert any("multilingual judged it" in message for message in caplog.messages)
    assert "multilingual" not in " ".join(paraphrase.judge([GERMAN], "neural")["reasons"][0])


PARTS = "the fee is not due . , ? ! \n • - – 5 3.10 1,500 £ % °C kg mW 10^-6 1/2 03/04/2025 pm Ada Syria and or -d <= "
PARTS += 'a@b.co https://x.io/A `x` | # * ( ) [ ] " _ 👍 ไทย 猫 ß İ \u200b \u0301 about million Monday Mr.'
texts = st.one_of(
    st.lists(
        st.tuples(st.sampled_from(PARTS.split(" ")), st.sampled_from([" ", " ", ""])).map("".join), max_size=25
    ).map("".join),
    st.text(max_size=60),
)
FIGURES = [
    "The fee is £# a month.",
    "It needs Python #.# or later.",
    "About # people came, and # left early.",
    "Call # # before #:# on the day.",
    "Order AB-# holds #,# parts of #.# kg.",
    "See section #(b), table # and https://example.org/v#/a#.",
    "It was built in # and holds #% of the water at # °C.",
    "The #th run ended #-# after # minutes. It cost $#m.",
    "x#y# is #/# of it",
]


@seeded
@given(texts, texts, st.sampled_from(["point", "facts", "request"]))
def test_no_text_within_the_limits_raises_and_swapping_keeps_the_verdict(scorer, monkeypatch, a, b, question):
    monkeypatch.setattr(Embedder, "sentences", BagOfWords())
    assume(not Pair(a, b).fault())
    judge = scorer(question, says=0.8, scale=1.0, both_orders=(0.3, 0.9))
    for pair in (Pair(a, b), Pair(a, a + " " + b)):
        (here,), (there,) = judge_pairs(judge, [pair]), judge_pairs(judge, [pair.swapped()])
        assert (here.score, here.same, here.sure) == (there.score, there.same, there.sure)
        assert 0 <= here.score <= 1 and (here.sure or here.reasons)


@seeded
@given(st.sampled_from(FIGURES), st.data())
def test_changing_one_digit_never_leaves_a_sure_same_under_strict(scorer, monkeypatch, template, data):
    monkeypatch.setattr(Embedder, "sentences", BagOfWords())
    a = re.sub("#", lambda _: data.draw(st.text("0123456789", min_size=1, max_size=4)), template)
    place = data.draw(st.sampled_from([found.start() for found in re.finditer(r"\d", a)]))
    b = a[:place] + data.draw(st.sampled_from(sorted(set("0123456789") - {a[place]}))) + a[place + 1 :]
    assert judge_pairs(scorer("facts"), [Pair(a, b)])[0].outcome != "same"
