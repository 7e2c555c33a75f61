import subprocess
import sys

import pytest

from paraphrase.core.pair import Pair
from paraphrase.text.language import language, language_name, languages, list_language


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "👍",
        "",
        "refund pls",
        "cancel subscription",
        "Samsung Galaxy S24 Ultra 256GB",
        "San Jose del Cabo",
        "omg lebron u gotta be kiddin me lol",
        "kubectl delete pod web --namespace staging",
        "Do you stock a 10 mΩ resistor?",
        "Data is encrypted at rest.",
        "WHERE IS MY ORDER",
    ],
)
def test_short_english_names_and_signs_are_not_taken_for_another_language(text):
    assert language(text) == "en"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Der Preis beträgt 1.500 Euro.", "German"),
        ("Où est ma commande ?", "French"),
        ("¿Dónde está mi pedido?", "Spanish"),
        ("ร้านเปิดกี่โมง", "Thai"),
        ("என் ஆர்டர் எங்கே?", "Tamil"),
        ("iPhone 15 在哪里买？", "Chinese"),
    ],
)
def test_other_languages_are_named(text, name):
    assert language_name(language(text)) == name


@pytest.mark.parametrize(
    "text", ["Recep Tayyip Erdoğan met François Hollande in 2014.", "Jürgen Klopp left Borussia Dortmund in 2015."]
)
def test_english_that_is_mostly_foreign_names_is_english(text):
    assert language(text) == "en"


def test_a_short_text_takes_the_language_of_its_partner_but_english_does_not():
    german = "Ich habe mein Passwort vergessen."
    assert languages(Pair("Passwort vergessen", german)) == ("de", "de")
    assert languages(Pair(german, "I forgot my password.")) == ("de", "en")


def test_a_list_is_english_until_a_tenth_of_it_is_not():
    english, german = ["Where is my order?"], ["Wo ist meine Bestellung?"]
    assert [list_language(rows) for rows in ([], english * 19 + german, english * 4 + german)] == ["en", "en", "de"]


def test_plain_english_loads_no_slow_library():
    program = """
import sys
from paraphrase.core.pair import Pair
from paraphrase.text.differences import differences
from paraphrase.text.findings import findings
assert differences(Pair("Tenants pay rent monthly.", "Lodgers pay rent weekly."))
assert findings(Pair("The dose is 5 mg.", "The dose is 5 g."))
assert not {"py3langid", "babel", "nltk"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
